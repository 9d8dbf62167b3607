"""The gRPC service. Protobuf goes no further into Enlaza than this package."""
