"""Every small change to a real certificate is rejected."""

import subprocess
import sys
from dataclasses import replace

from verify.engine import library
from verify.kernel import Citation, Combination, Inference, Rejected, check, premises_of
from verify.prover import Prover
from verify.terms.build import FALSE


def nodes(proof, seen):
    if proof not in seen:
        seen[proof] = None
        for premise in premises_of(proof):
            nodes(premise, seen)
    return list(seen)


def with_node(proof, old, new, done):
    """The certificate with one node replaced."""

    def each(proofs):
        return tuple(with_node(part, old, new, done) for part in proofs)

    if proof is old or isinstance(proof, Citation):
        return new if proof is old else proof
    if proof not in done and isinstance(proof, Inference):
        done[proof] = replace(proof, premises=each(proof.premises), using=each(proof.using))
    elif proof not in done:
        products = tuple(replace(product, facts=each(product.facts)) for product in proof.products)
        multiples = tuple(replace(m, equation=each([m.equation])[0]) for m in proof.multiples)
        done[proof] = Combination(products, multiples, each(proof.using))
    return done[proof]


def alterations(node):
    if not isinstance(node, Combination):
        if node.conclusion is not FALSE:
            yield replace(node, conclusion=FALSE)
        return
    first, *others = node.products
    yield replace(node, products=tuple(others))
    yield replace(node, products=(replace(first, weight=-first.weight), *others))
    if len(others) > 1:
        yield replace(node, products=(first, replace(others[0], weight=others[0].weight * 1001 / 1000), *others[1:]))


def count_rejections():
    """Raises if an altered certificate is accepted, without relying on `assert`."""
    lemma = next(lemma for lemma in library() if lemma.id == "prop17")
    prover, rejected = Prover(library()), 0
    for step in (1, 2, 3, 4):
        theorem = prover.prove(lemma, step, thorough=False, seconds=60)
        check(theorem.goal, with_node(theorem.certificate, None, None, {}), theorem.cited)
        for node in nodes(theorem.certificate, {}):
            for altered in alterations(node):
                try:
                    check(theorem.goal, with_node(theorem.certificate, node, altered, {}), theorem.cited)
                except Rejected:
                    rejected += 1
                else:
                    raise RuntimeError(f"an altered {type(node).__name__} was accepted")
    return rejected


def test_altered_certificates_are_rejected():
    assert count_rejections() > 100


def test_also_with_assertions_switched_off():
    run = subprocess.run([sys.executable, "-O", __file__], capture_output=True, text=True, check=True)
    assert int(run.stdout) > 100


if __name__ == "__main__":
    print(count_rejections())
