"""The knowledge base: its record, its compiled index and its sources."""
