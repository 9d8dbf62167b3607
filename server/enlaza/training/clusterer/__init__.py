"""Fitting the clusterer's pair classifier."""
