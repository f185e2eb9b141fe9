"""The readable views, one a file, each named after its view."""
