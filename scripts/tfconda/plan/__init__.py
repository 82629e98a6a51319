"""What there is to build: the matrix's variants, their sources, and the runs of conda-build."""
