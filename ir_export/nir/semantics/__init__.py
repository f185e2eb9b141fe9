"""What NIR's opcodes, types and intrinsics mean, where its text does not say."""
