"""Training the tagger."""
