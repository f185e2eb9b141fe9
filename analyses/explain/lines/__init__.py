"""What is known at one source line, in words."""
