"""A certified counterexample as plain data."""

from verify import certifier, results


def shown(found: certifier.Counterexample) -> results.Counterexample:
    return results.Counterexample(found.dimension, found.values, found.relation, found.left, found.right)
