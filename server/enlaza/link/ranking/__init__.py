"""Scoring candidates from their features."""
