"""The service, over gRPC and HTTP. Protobuf goes no further into Enlaza than this package."""
