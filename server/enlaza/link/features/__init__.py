"""Describing each candidate by numbers that a ranker can read."""
