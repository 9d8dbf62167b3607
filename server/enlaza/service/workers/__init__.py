"""The processes that run the pipeline for a server."""
