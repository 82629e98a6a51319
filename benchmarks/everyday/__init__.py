"""Times everyday programs on our package, the official wheel and JAX."""
