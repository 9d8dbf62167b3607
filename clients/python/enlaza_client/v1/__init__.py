"""The stubs that `make protos` generates."""
