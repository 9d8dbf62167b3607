"""Training the name translator."""
