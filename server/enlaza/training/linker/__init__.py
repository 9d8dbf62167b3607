"""Fitting the linker's ranker and classifiers."""
