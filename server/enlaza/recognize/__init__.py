"""Finding names and nominals in text."""
