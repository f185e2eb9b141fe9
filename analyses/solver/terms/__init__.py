"""Terms over bit vectors: how they are built, what they mean, and whether they can hold."""
