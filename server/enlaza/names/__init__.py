"""Names apart from any text or KB: their keys, script, variants, sounds and similarity."""
