"""Scoring a server, or stored predictions, against gold documents."""
