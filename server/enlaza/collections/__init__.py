"""Stored clusters, whose ids last from call to call."""
