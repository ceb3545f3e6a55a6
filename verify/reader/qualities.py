"""What each adjective and noun means, and what it can be said of."""

from collections.abc import Callable, Sequence

from verify import properties
from verify.reader.facts import integer
from verify.reader.formulas import Node
from verify.reader.syntax import Phrase
from verify.reader.usage import listed_term
from verify.terms import Map, Op, Operator, Space, Subset, Term, build

PROPERTIES = {
    "smooth": properties.smooth,
    "Lipschitz gradient": properties.smooth,
    "LJ": properties.smooth,
    "BG": properties.bounded_derivative,
    "BJ": properties.bounded_derivative,
    "Lipschitz": properties.lipschitz,
    "UC": properties.conditioned,
    "PL": properties.polyak_lojasiewicz,
    "convex": properties.convex,
    "concave": properties.convex,
    "strongly convex": properties.strongly_convex,
    "strongly concave": properties.strongly_convex,
    "strictly convex": properties.strictly_convex,
    "nonexpansive": properties.lipschitz,
    "continuous": properties.continuous,
    "continuously differentiable": properties.continuously_differentiable,
    "twice differentiable": properties.continuously_differentiable,
    "differentiable": properties.differentiable,
    "bounded below": properties.bounded_below,
    "linear": properties.linear,
    "self-adjoint": properties.self_adjoint,
    "positive semidefinite": properties.positive_semidefinite,
    "coercive": properties.coercive,
}
OF_SETS = {
    "convex": (properties.convex_set,),
    "bounded": (properties.bounded_set,),
    "closed": (properties.closed_set,),
    "nonempty": (properties.nonempty_set,),
    "compact": (properties.closed_set, properties.bounded_set),  # all that it means in a counterexample's dimension
}
OF_VALUES: dict[str, Callable[[Term], Term]] = {
    "positive": lambda value: value > 0,
    "negative": lambda value: value < 0,
    "nonnegative": lambda value: value >= 0,
    "nonpositive": lambda value: value <= 0,
    "nonzero": lambda value: build.unequal(value, 0),
    "unit": lambda value: build.equal(build.norm(value), 1),
    "integer": integer,
    "natural": build.natural,
}
NOUNS: dict[str, type | tuple[type, ...]] = {
    "function": (Map, Operator),
    "objective": Map,
    "vector": Space,
    "subset": Subset,
    "number": (Space, Operator, Map),
    "arbitrary": object,
    "variable": Space,
    "constant": Space,
    "sequence": object,
}
OF_SEQUENCES = {"sequence", "adapted", "converges", "filtration"}
OF_RANDOM = {"random", "square-integrable", "adapted", "measurable"}
OF_NUMBERS = {"number", "constant", "positive", "negative", "nonnegative", "integer", "natural", "variable"}
OF_NUMBERS |= {"nonpositive", "between"}
OF_OBJECTIVES = {"smooth", "BG", "PL", "convex", "concave", "strongly convex", "bounded below"}
OF_OBJECTIVES |= {"proper", "Lipschitz gradient", "strictly convex", "strongly concave", "objective", "attains"}
OF_MAPS = {"function", "Lipschitz", "continuous", "differentiable", "continuously differentiable"}
OF_MAPS |= {"twice differentiable"}
EXTENDED = {"proper", "closed", "lower semicontinuous"}  # said of functions that may take the value +∞
FINITE = {"smooth", "Lipschitz gradient", "Lipschitz", "differentiable", "continuously differentiable", "number"}
ONLY_ASSUMED = {"compact", "twice differentiable", "unique", "attains", *EXTENDED - {"closed"}}
OF_OPERATORS = {"linear", "self-adjoint", "positive semidefinite", "coercive"}
DENIABLE = PROPERTIES.keys() - OF_OPERATORS | {"function", "minimizer"}
SET_LETTERS = frozenset("CDKQSXΩ𝓒𝓓𝓚𝓧")  # "C is convex" is of a set
# The name for a constant that the author does not name. "Smooth" and "coercive" mean other things without one.
UNNAMED = {"Lipschitz gradient": "L_some", "Lipschitz": "K_some", "BG": "K_some", "LJ": "L_some"}
UNNAMED |= {"strongly convex": "μ_some", "strongly concave": "μ_some", "PL": "μ_some"}
MONOTONE = {"monotone", "strongly monotone", "cocoercive"}
PLACED = ("vector", "subset", "sequence", "variable")  # these may be "in" or "of" a set
PREPOSITIONS = {"minimizer": {"of", "on"}, "subset": {"of", "in"}, "vector": {"in", "of"}, "function": {"on"}}
PREPOSITIONS |= {"objective": {"on"}, "attains": {"on"}, "bounded below": {"by"}, "bounded": {"by"}}
PREPOSITIONS |= {"sequence": {"in"}, "variable": {"in"}, "adapted": {"to"}, "converges": {"to"}}
PREPOSITIONS |= {"between": {"in"}, "number": {"in"}, "constant": {"in"}}


def meanings(description: Sequence[Phrase]) -> set[str]:
    return {quality.meaning for phrase in description for quality in phrase.qualities if quality.is_known}


def described(subject: Node, description: Sequence[Phrase]) -> Node:
    """What is said of (a_k) is said of each a_k."""
    is_listed = meanings(description) & OF_SEQUENCES or subject.is_bracket("()", "\\{\\}")
    return (is_listed and listed_term(subject)) or subject


def makes_linear(description: Sequence[Phrase]) -> bool:
    """Coercivity without a constant is another notion, which is about any function."""
    qualities = [quality for phrase in description for quality in phrase.qualities if quality.is_known]
    return any(each.meaning in OF_OPERATORS and (each.meaning != "coercive" or each.constant) for each in qualities)


def declares_early(description: Sequence[Phrase]) -> bool:
    """Whether it shows a function or a set, whatever the sentences before it say."""
    said = meanings(description)
    return bool(said & (OF_OBJECTIVES - {"convex"} | {"subset", "projector"})) or said >= {"convex", "function"}


def is_whole_range(scripts: Sequence[Node]) -> bool:
    """Those of (a_k)_{k ∈ ℕ}, (a_k)_{k ≥ 1} or (a_k)_{k=0}^∞."""
    limits = [script.args[0] for script in sorted(scripts, key=lambda each: each.kind) if script.args]
    if not limits or limits[0].kind != "chain" or len(limits[0].args) != 3:
        return len(scripts) == len(limits) <= 1 and all(each.kind == "letter" for each in limits)
    below, *above = limits
    _, sign, start = below.args
    starts = start.is_name("N") if sign.text == "∈" else sign.text in ("≥", "=") and start.text in ("0", "1")
    return starts and all(each.is_name("∞") for each in above)


def function_of_gradient(value: Term) -> Term | None:
    """The f of a bare ∇f."""
    if value.op is Op.LAMBDA and value.args[1].op is Op.GRADIENT:
        f, point = value.args[1].args
        if point is value.args[0] and point not in f.free:
            return f
    return None
