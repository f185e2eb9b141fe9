"""The makers' compilers, which turn GLSL, HLSL and Slang into SPIR-V."""
