"""Languages, sentences, name keys and offset units."""
