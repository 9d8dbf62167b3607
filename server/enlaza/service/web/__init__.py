"""The same service over HTTP and JSON, and the web page that uses it."""
