"""The weights that we trained, each in a folder with its card and its recipe."""
