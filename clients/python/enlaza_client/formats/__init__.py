"""Reading documents and labels from files, and writing results."""
