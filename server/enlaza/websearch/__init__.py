"""Asking a wiki about the names that the KB leaves NIL (Monahan et al. 2011, section 4.1)."""
