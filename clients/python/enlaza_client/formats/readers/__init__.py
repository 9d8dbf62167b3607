"""A reader for each kind of file that holds documents. Each is imported when it is needed."""
