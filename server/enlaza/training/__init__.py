"""Fitting the shipped models from their recipes."""
