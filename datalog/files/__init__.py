"""Soufflé's `.facts` and `.csv` files."""
