"""Linking through English: translators, the translated path and the vote."""
