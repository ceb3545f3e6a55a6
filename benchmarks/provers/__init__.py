"""Our prover and its peers, on the same goals."""
