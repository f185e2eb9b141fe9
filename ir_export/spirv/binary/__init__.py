"""SPIR-V's words, read and written by Khronos's grammar."""
