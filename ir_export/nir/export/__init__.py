"""A NIR shader as facts."""
