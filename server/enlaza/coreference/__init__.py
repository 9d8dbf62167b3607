"""Finding the mentions of one entity within one document."""
