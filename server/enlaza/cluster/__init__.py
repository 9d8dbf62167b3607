"""Grouping the mentions of one entity across documents and languages."""
