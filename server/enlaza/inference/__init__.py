"""Finding, assembling and running models."""
