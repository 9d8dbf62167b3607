"""The RPCs: reading requests, running them, and writing replies."""
