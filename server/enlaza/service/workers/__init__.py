"""The processes that run the pipeline for a server, the command line or the library."""
