"""True lemmas about a gradient step, as many and as long as wanted. No goal occurs twice.

Lemma n has a step size of at most 1/(nL). Its proof is chains of five steps, which weaken the descent bound.
"""

from collections.abc import Sequence
from itertools import count, islice

CHAIN = 5

_PREAMBLE = """from verify import LG, Lemma, Space, grad, norm, reals

H = Space("H")
f, x = H.function("f"), H.vector("x")
L, alpha = reals("L alpha")
slope = norm(grad(f, x)) ** 2
"""


def id_of(number: int) -> str:
    return f"step-{number}"


def _chains(number: int, steps: int) -> list[list[int]]:
    """Each k stands for the bound f(x) − (α/k)‖∇f(x)‖²."""
    divisors = list(islice(count(number + 1), steps))
    return [divisors[start : start + CHAIN] for start in range(0, steps, CHAIN)]


def document(numbers: Sequence[int], steps: int) -> str:
    def bound(divisor: int) -> str:
        return rf"\le f(x) - \frac{{\alpha}}{{{divisor}}} \|\nabla f(x)\|^2"

    lines = []
    for number in numbers:
        chains = _chains(number, steps)
        lines += [
            rf"\begin{{lemma}}\label{{{id_of(number)}}}",
            r"Let $f : H \to \mathbb{R}$ be $L$-smooth.",
            rf"Let $x \in H$ and $0 < \alpha \le \frac{{1}}{{{number} L}}$.",
            rf"Define $y = x - \alpha \nabla f(x)$. Then $f(y) {bound(chains[-1][-1])}$.",
            "\\end{lemma}\n\\begin{proof}",
        ]
        for chain in chains:
            lines += [
                "We have",
                r"\begin{align*}",
                "f(y) &" + " \\\\\n&".join(map(bound, chain)) + ".",
                r"\end{align*}",
            ]
        lines.append("\\end{proof}\n")
    return "\n".join(lines)


def suite(numbers: Sequence[int], steps: int) -> str:
    lines = [_PREAMBLE]
    for number in numbers:
        name, chains = f"step_{number}", _chains(number, steps)
        lines += [
            f'{name} = Lemma("{id_of(number)}")',
            f"{name}.assume(LG(f, L), 0 < alpha, alpha <= 1 / ({number} * L))",
            f'y = {name}.define("y", x - alpha * grad(f, x))',
            f"{name}.claim(f(y) <= f(x) - alpha / {chains[-1][-1]} * slope)",
            *(f"{name}.chain(f(y))" + "".join(f".le(f(x) - alpha / {k} * slope)" for k in chain) for chain in chains),
        ]
    return "\n".join(lines) + "\n"
