"""The rules about loops."""
