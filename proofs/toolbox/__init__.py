"""Standard lemmas, which the prover applies without being told to."""
