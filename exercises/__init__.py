"""Exercises as ordinary documents, with a file of the same name in `solutions`. They install as `verify.exercises`."""
