"""Linking mentions to a knowledge base, in whichever language they are given."""
