"""The pointer-generator network with coverage (See et al., 2017), which both papers train."""
