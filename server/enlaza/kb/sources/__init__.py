"""Everything that yields entity records for the compiler."""
