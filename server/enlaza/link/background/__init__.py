"""What the linker knows whichever KB is in use: the well known, countries and categories."""
