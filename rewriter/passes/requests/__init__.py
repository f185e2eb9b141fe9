"""The edits that users' rules ask for."""
