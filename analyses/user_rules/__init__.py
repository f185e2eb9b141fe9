"""Users' own rules: checking them, running them, and keeping their tables current."""
