"""Does one task on many inputs, in processes that can be limited and lost."""
