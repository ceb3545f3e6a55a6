"""Case splits."""

from collections.abc import Callable, Iterator, Sequence

from verify.kernel import Proof
from verify.kernel.algebra import comparison
from verify.prover import derive
from verify.prover.arithmetic import LINEAR, fact_rows
from verify.prover.conditions import side
from verify.prover.context import Context
from verify.prover.refutation import refute
from verify.terms import REAL, Op


def by_cases(context: Context, offered: Iterator[Proof], refuter: Callable[[Context], Proof | None]) -> Proof | None:
    """On the first disjunction that is new."""
    disjunction = next((d for d in offered if ("cases", d.conclusion) not in context.done), None)
    if disjunction is None:
        return None
    branches = []
    for case in disjunction.conclusion.args:
        branch = context.child(derive.assume(case))
        branch.done.add(("cases", disjunction.conclusion))
        if disjunction in context.disjunctions:
            branch.written.append(case)
        falsity = refute(branch, branch.relations[len(context.relations) :], LINEAR) or refuter(branch)
        if falsity is None:
            return None
        branches.append(branch.close(falsity))
    return derive.cases(disjunction, branches)


def disjunctions(context: Context, focus: Sequence[Proof]) -> Iterator[Proof]:
    """Those that are stated, the signs under absolute values, and the conditions of the proof's steps."""
    yield from (d for d in context.disjunctions if not any(side(context, case) for case in d.conclusion.args))
    yield from signs_under_bars(context, focus)
    for conditional in context.conditionals:
        if conditional.conclusion.args[1] not in context.known:
            open_ = (part for part in conditional.conclusion.args[0].subterms() if comparison(part) is not None)
            for part in open_ if all(t.op is not Op.FORALL for t in conditional.conclusion.args[0].subterms()) else ():
                if not side(context, part) and not side(context, derive.opposite(part)):
                    yield derive.excluded_middle(part)
    powers = [context.atom(atom) for row in fact_rows(context, focus) for atom in sorted(row.polynomial.atoms())]
    for power in (power for power in powers if power.op is Op.POW):
        yield from (derive.excluded_middle(v >= 0) for v in (power.args[0], power) if not side(context, v >= 0))
    written = set(context.written)
    yield from signs_under_bars(context, [fact for fact in context.relations if fact.conclusion in written])


def signs_under_bars(context: Context, facts: Sequence[Proof]) -> Iterator[Proof]:
    terms = [context.atom(atom) for row in fact_rows(context, facts) for atom in sorted(row.polynomial.atoms())]
    bars = [s for term in terms for s in term.subterms() if s.op is Op.NORM and s.args[0].sort == REAL]
    for bar in reversed(bars):  # inner ones first
        if any(bar.free <= term.free for term in terms):
            yield derive.excluded_middle(bar.args[0] >= 0)
