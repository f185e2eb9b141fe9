"""One module as an HTML page."""
