"""The phrases of statements, as data. Case, accents and hyphens do not count, and (a|b|) is a, b or nothing."""

import re
from collections.abc import Iterator

_PL = r"(pl|p \L|polyak (lojasiewicz|\L ojasiewicz))"
_SIZE = "(fixed|constant|) (step size|stepsize|step length|steplength|learning rate|step)"
_METHOD = "(method|algorithm|iteration|scheme)"
_MADE = "(generated|produced|given|defined|obtained|computed|updated)"
_ATTAINED = "(global|) (minimum|infimum) is (attained|achieved)"
_MINIMIZER = "(minimizer|minimiser|minimum point|optimum|optimal point|optimal solution)"

# For each terminal of sentence.peg, each meaning and the ways to write it.
_PHRASES = {
    "OPENER": {
        "let": "(now|) (let|fix|consider|take|pick|choose|run|apply), consider (minimizing|minimising), "
        "(we|let us) (fix|consider|take|pick|choose|run|apply), "
        "(suppose|assume) (that|) we (run|are given|take|choose|use), we use",
        "define": "(now|we|let us|) (define|set|put|write|abbreviate), (we|let us) denote",
        "assume": "(now|we|let us|) (assume|suppose), we (also|further) (assume|suppose)",
    },
    "GIVEN": {
        "let": "given, given any, with the choice, choosing, setting, taking, picking, writing, fixing, "
        "putting, defining, letting",
        "assume": "assuming, supposing, given that",
    },
    "THAT": {"assume": "that"},
    "IF": {"if": "if, when, whenever, provided (that|), (as|so) long as, under the (assumption|condition) that"},
    "THEN": {"then": "then, (show|prove|verify|check|deduce|establish) that"},
    "HENCE": {"then": "hence, thus, therefore, consequently, in particular, so, as a (consequence|result)"},
    "ALSO": {
        "also": "also, moreover, furthermore, further, in addition, additionally, finally, necessarily, always, again"
    },
    "HAVE": {
        "have": "we (then|also|always|) (have|get|obtain), one (then|also|) (has|gets|obtains), "
        "(we|one) (then|) (find|finds|arrive at|arrives at), we are guaranteed, "
        "it (then|also|) (holds|follows), we (can bound|conclude), there holds, it is true, "
        "the following (holds|hold|is true|are true), we (can|may) (write|estimate), we (claim|deduce|see), "
        "it is (always|) the case, (we|one) must have, one can (show|write)"
    },
    "STATEMENT": {
        "statement": "(following|) (inequality|inequalities|bound|bounds|estimate|estimates|identity|property|"
        "properties|condition|conditions|statements|relation|recurrence)"
    },
    "HOLDS": {"holds": "(always|) (holds|hold) (true|), (is|are) (satisfied|true|valid)"},
    "IFF": {
        "iff": r"iff, if and only if, if ‚ and only if ‚, (is|are) equivalent to, (exactly|precisely) when, "
        r"\iff, \Leftrightarrow, \Longleftrightarrow, ⇔, ⟺"
    },
    "LIKEWISE": {"likewise": "⟺⟺"},  # between the entries of "the following are equivalent"
    "IMPLIES": {"implies": r"(implies|imply) (that|), \implies, \Rightarrow, \Longrightarrow, ⇒, ⟹"},
    "THAT_IS": {
        "that is": "ie, i e, that is ‚, in other words, (or|) equivalently, (meaning|in the sense|which means) that, "
        "namely, more precisely, specifically, in symbols"
    },
    "BE": {"be": "be, being, are, denote", "singular": "is, denotes, stands for"},
    "HAS": {"have": "have, admit", "singular": "has, admits, possesses"},
    "SATISFIES": {
        "satisfy": "satisfy, obey, enjoy, fulfil, fulfill",
        "singular": "satisfies, obeys, enjoys, fulfils, fulfills, guarantees, achieves, ensures, yields, "
        "gives, (is|are|can be) bounded as (follows|)",
    },
    "SATISFYING": {"such": "satisfying, obeying"},
    "AND": {"and": "and, as well as"},
    "COMMA": {"comma": "‚", "semicolon": ";"},
    "COLON": {"colon": ":"},
    "FORALL": {
        "all": r"(for|at|against) (all|every|each), \forall, ∀",
        "any": "(for|at|against) any, for (arbitrary|whichever)",
    },
    "FOR": {"all": "for"},
    "EVERY": {"all": "all, every, each", "any": "any"},
    "SOME": {"some": "for some"},
    "THERE": {"some": "there (is|are|exists|exist) (some|)"},
    "SUCH": {"such": "such that, st, (at|for) which, chosen (so|such) that"},
    "HAVING": {"such": "with, having, using"},
    "WHERE": {"where": "where, in which"},
    "WHICH": {"which": "which, each of which"},
    "WHOSE": {"whose": "whose"},
    "PRONOUN": {"it": "it"},
    "ITS": {"its": "its"},
    "ARTICLE": {"a": "a, an, another", "some": "some, a certain"},
    "THE": {"the": "the, their, each of the"},
    "NUMERAL": {"some": "two, three, pair (of|), pairs (of|), choice of (the|)"},
    "ON": {"on": "on, over, defined on"},
    "IN": {"in": "in, (with|taking|that takes|which takes) values in"},
    "OF": {"of": "of"},
    "TO": {"to": "to"},
    "AT": {"at": "at"},
    "ONTO": {"onto": "onto"},
    "BOUND_BY": {"by": "by"},
    "FROM": {"from": "from"},
    "BY": {"by": f"{_MADE} (recursively|inductively|) (by|as|via|through|according to) (running|)"},
    "WITH_CONSTANT": {
        "constant": "with (a|the|) (constant|parameter|modulus|coefficient), with (constants|parameters|moduli)",
        "Lipschitz": "with (a|the|) lipschitz (constant|parameter|modulus)",
        "smooth": "with (a|the|) smoothness (constant|parameter)",
        "strongly convex": "with (a|the|) strong convexity (constant|parameter|modulus)",
    },
    "RESPECTIVELY": {"respectively": "respectively"},
    "GRADIENT": {"gradient": "gradient, gradients, derivative"},
    "MINIMIZES": {"minimizer": "(globally|) (minimizes|minimises|minimize|minimise)"},
    "ATTAINS": {"attains": "(attains|attain|achieves) (its|a) (global|) (minimum|infimum) (value|), is minimized"},
    "CONVERGES": {"converges": "converges, converge, tends, tend"},
    "BELONGS": {"in": "(belongs|belong) to, (lies|lie|is|are|be|stays|stay|remains|remain) in"},
    "EXISTS": {"exists": "exists, exists everywhere"},
    "NOT": {"not": "not, but not, but is not"},
    "MOVE": {"move": "we (move|step|go) from"},
    "TASK": {"problem": "(constrained|unconstrained|) (optimization|optimisation|minimization|minimisation|) problem"},
    "STANDARD": {"standard": "(standard|usual|) (euclidean|) (norm|inner product|scalar product|dot product)"},
    "METHOD": {
        "gradient": f"(gradient|steepest) descent ({_METHOD[1:-1]}|), gradient {_METHOD}, gd",
        "projected gradient": f"projected gradient (descent|) ({_METHOD[1:-1]}|), gradient projection {_METHOD}",
        "proximal gradient": f"proximal gradient (descent|) ({_METHOD[1:-1]}|)",
        "subgradient": f"subgradient (descent|) {_METHOD}, subgradient descent",
        "projected subgradient": f"projected subgradient (descent|) {_METHOD}, projected subgradient descent",
        "proximal point": f"proximal point {_METHOD}",
    },
    "STEP": {"role": f"{_SIZE}, step of (size|length), (step sizes|stepsizes|step lengths|learning rates)"},
    "START": {"start": "(started|starting|initialized|initialised) (at|from|with)"},
    "INITIAL": {"vector": "(initial|starting) (point|iterate)"},
    "ONE_STEP": {"step": "(one|a single|a) (step|iteration) of"},
    "OBTAINED": {"from": "obtained from"},
    "APPLIED": {"on": "applied to, run on, for (minimizing|minimising)"},
    "NTH": {"label": "th (iterate|iteration)"},
    "RELATED": {  # these take a formula, as in RELATED below
        "at most": "at most (as large as|), (no|not) (larger|greater|more|bigger) than, not exceeding, "
        "less than or equal to, "
        "bounded (from|) above by, upper bounded by",
        "at least": "at least (as large as|), (no|not) (smaller|less) than, (greater|larger) than or equal to",
        "less": "(strictly|) (less|smaller) than",
        "greater": "(strictly|) (greater|larger|bigger) than",
        "equal": "equal to",
        "unequal": "(different|distinct) from",
        "orthogonal": "(orthogonal|perpendicular) to",
        "norm": "(of|) (euclidean|spectral|operator|) norm (at most|bounded by), bounded in norm by",
        "length": "of (length|norm), (length|norm) (exactly|equal to)",
        "mean": "mean, expectation, expected value",
        "variance": "variance (at most|bounded by)",
        "exact variance": "variance (exactly|equal to|)",
        "second moment": "second moment (at most|bounded by)",
        "has fixed point": "fixed point",
        "fixed point": "fixed point of",
        "between": "somewhere between",
    },
    # These are taken out of a sentence before it is parsed.
    "SURELY": {"surely": "almost surely, a.s., with probability one, with probability 1"},
    "LIKELY": {"likely": "with probability at least"},
    "BOTH": {"both": "both, merely, itself, already, still, simultaneously, as well, too"},
    "AFTER": {"after": "after"},  # as in "after k steps"
    "ATTAINED": {"it": f"(its|the) {_ATTAINED}", "which": f"whose {_ATTAINED}"},  # "it attains its minimum"
    "DENOTE": {"define": "(we|let us|) denote by, denoting by"},  # "denote by x …" is "let x be …"
    "AS": {"as": "as"},
    "MEASURED": {  # these take a constant
        "smooth": "smooth",
        "Lipschitz gradient": "lg, (lipschitz|strongly) smooth, gradient lipschitz (continuous|)",
        "LJ": "lj",
        "strongly convex": "strongly convex",
        "strongly concave": "strongly concave",
        "PL": _PL,
        "BG": "bg",
        "BJ": "bj",
        "Lipschitz": "(globally|) lipschitz (continuous|)",
        "UC": "uc",
        "coercive": "coercive",
        "cocoercive": "cocoercive, co coercive",
        "strongly monotone": "strongly monotone",
        "measurable": "measurable",
    },
    "FEATURE": {  # what a function has or satisfies. These take a constant too.
        "Lipschitz gradient": "(globally|) lipschitz (continuous|) (gradient|gradients|derivative)",
        "LJ": "lipschitz (continuous|) jacobian",
        "PL": f"{_PL} (inequality|condition|property)",
        "BG": "bounded (gradient|gradients)",
    },
    "QUALITY": {
        "convex": "convex",
        "strictly convex": "strictly convex",
        "concave": "concave",
        "differentiable": "(everywhere|frechet|) differentiable, differentiable (everywhere|at every point)",
        "continuously differentiable": "continuously differentiable",
        "twice differentiable": "twice (continuously|) differentiable",
        "continuous": "continuous",
        "nonexpansive": "nonexpansive, non expansive",
        "proper": "proper",
        "closed": "closed",
        "lower semicontinuous": "lower (semicontinuous|semi continuous), lsc",
        "nonempty": "nonempty, non empty",
        "compact": "compact",
        "bounded below": "bounded (from|) below, lower bounded",
        "bounded": "bounded",
        "linear": "linear, matrix",
        "self-adjoint": "self adjoint, symmetric",
        "positive semidefinite": "positive (semidefinite|semi definite), psd",
        "positive": "(strictly|) positive",
        "negative": "negative",
        "nonnegative": "nonnegative, non negative, (never|nowhere) negative",
        "nonpositive": "nonpositive, non positive",
        "nonzero": "nonzero, non zero",
        "unit": "unit",
        "arbitrary": "arbitrary, fixed, deterministic, nonrandom, non random, (but|possibly|) not necessarily convex, "
        "(but|) possibly (nonconvex|non convex|nonsmooth|non smooth|nondifferentiable|non differentiable), "
        "(but|) not necessarily (differentiable|smooth)",
        "function": "function, map, mapping, operator",
        "objective": "functional, (objective|loss|cost|component) (function|), regularizer, regulariser",
        "number": "real, real valued, real number, number, scalar",
        "constant": "constant",
        "vector": "vector, point, element, (search|) direction, comparator, competitor, (reference|comparison) point, "
        "current (point|iterate), data (vector|), input (vector|)",
        "subset": "subset",
        "space": "(real|) hilbert space",
        "minimizer": f"(global|) {_MINIMIZER}, optimal, (point where|point at which) it (attains|achieves) its minimum",
        "least": "(global|) minimum",  # a point or a value
        "finite": "finite",
        "monotone": "monotone",
        "unique": "unique",
        "stationary": "(stationary|critical) point",
        "subgradient": "subgradient",
        "projection": "(euclidean|orthogonal|metric|) projection (operator|)",
        "nearest": "(closest|nearest) point",
        "proximal": "(proximal|proximity) (operator|map|mapping)",
        "infimum": "infimum, optimal value",
        "minimum": "(minimum|minimal) value",
        "smoothness constant": "smoothness (constant|parameter)",
        "convexity constant": "strong convexity (constant|parameter|modulus)",
        "Lipschitz constant": "lipschitz constant",
        "sequence": "sequence (of|)",
        "random": "random",
        "variable": "variable",
        "square-integrable": "square integrable",
        "filtration": "filtration",
        "adapted": "adapted",
        "measure": "probability measure, probability distribution",
        "integer": "integer",
        "natural": "natural number",
        "combination": "convex combination",
        # These say nothing about a value.
        "role": "parameter, momentum, buffer, index, iteration, quantity, weight, tolerance, (time|) horizon, "
        "decay rate, weight decay, round, time step, radius, noise level, accuracy, (clipping|) (threshold|"
        "level), (momentum|decay|penalty|smoothing|mixing) (parameter|coefficient),  (regularization|"
        "regularisation|damping|relaxation) "
        "parameter, "
        "coefficient, "
        "number of (steps|iterations), (iteration|step) count",
        # These say that a formula elsewhere in the statement defines the symbol.
        "label": "iterate, update (rule|), updated, next, new, resulting, corresponding, method, "
        "gradient step, proximal point, result, finite sum, sum, difference, average, "
        "residual, composition, quadratic, recursion",
    },
    "PLURAL": {
        "function": "functions, maps, mappings, operators",
        "linear": "matrices",
        "number": "reals, (real|) (numbers|constants|scalars)",
        "vector": "vectors, (data|) points, elements, directions, inputs, feature vectors",
        "subset": "subsets, sets",
        "space": "(real|) hilbert spaces",
        "minimizer": "(global|) (minimizers|minimisers)",
        "subgradient": "subgradients",
        "sequence": "sequences (of|)",
        "variable": "variables",
        "integer": "integers",
        "natural": "natural numbers",
        "label": "iterates, updates",
        "role": "iterations, steps, times, rounds, indices, time steps, parameters, weights, quantities, coefficients",
    },
    # These are not understood, but are known to leave the words beside them as they are.
    "UNKNOWN": {"independent": "independent", "identically distributed": "iid, identically distributed"},
    # No rule takes these, since they change what the words around them say.
    "OR": {"or": "or"},
    "RESERVED": {"reserved": "no, non, nor, neither, either, except, unless, but, only, almost, fixed points"},
}


def _expanded(phrase: str) -> Iterator[tuple[str, ...]]:
    if (choice := re.search(r"\(([^()]*)\)", phrase)) is None:
        yield tuple(phrase.replace("‚", ",").split())  # in the table, ‚ stands for a comma
        return
    for each in choice[1].split("|"):
        yield from _expanded(phrase[: choice.start()] + each + phrase[choice.end() :])


PHRASES = {
    words: (terminal, meaning)
    for terminal, meanings in _PHRASES.items()
    for meaning, phrases in meanings.items()
    for phrase in phrases.split(",")
    for words in _expanded(phrase)
}
FORMULAS = ("TERM", "RANGE", "FACT", "EQUATION")

# What a noun says of its subject, as a formula.
RELATIONAL = {
    "subgradient": r"<subject> \in \partial <of>(<at>)",
    "projection": r"<subject> = \Pi_{<onto>}(<of>)",
    "infimum": r"<subject> = \inf <of>",
    "minimum": r"<subject> = \inf <of>",
    "stationary": r"\nabla <of>(<subject>) = 0",
}
RELATED = {
    "at most": r"<subject> \le <other>",
    "at least": r"<subject> \ge <other>",
    "less": "<subject> < <other>",
    "greater": "<subject> > <other>",
    "equal": "<subject> = <other>",
    "unequal": r"<subject> \ne <other>",
    "orthogonal": r"\langle <subject>, <other> \rangle = 0",
    "norm": r"\|<subject>\| \le <other>",
    "length": r"\|<subject>\| = <other>",
    "mean": r"\mathbb{E}[<subject>] = <other>",
    "variance": r"\mathbb{E}[\|<subject> - \mathbb{E}[<subject>]\|^2] \le <other>",
    "exact variance": r"\mathbb{E}[\|<subject> - \mathbb{E}[<subject>]\|^2] = <other>",
    "second moment": r"\mathbb{E}[\|<subject>\|^2] \le <other>",
    "has fixed point": "<subject>(<other>) = <other>",
    "fixed point": "<other>(<subject>) = <subject>",
}
# "L is the smoothness constant of f" gives f this property.
CONSTANTS_OF = {"smoothness constant": "smooth", "convexity constant": "strongly convex"}
CONSTANTS_OF |= {"Lipschitz constant": "Lipschitz"}

# "With Lipschitz constant L" is about one of these, if the description has one.
KINDRED = {"Lipschitz": {"Lipschitz", "Lipschitz gradient", "smooth", "LJ"}, "smooth": {"smooth", "Lipschitz gradient"}}

# The next iterate of each method. <g> is a subgradient of <f> at <x>, and <r> is the term that need not be smooth.
METHODS = {
    "gradient": r"<x> - <step> \nabla <f>(<x>)",
    "projected gradient": r"\Pi_{<set>}(<x> - <step> \nabla <f>(<x>))",
    "proximal gradient": r"\operatorname{prox}_{<step> <r>}(<x> - <step> \nabla <f>(<x>))",
    "subgradient": r"<x> - <step> <g>",
    "projected subgradient": r"\Pi_{<set>}(<x> - <step> <g>)",
    "proximal point": r"\operatorname{prox}_{<step> <f>}(<x>)",
}

# Classes of functions, by letter, superscript and number of constants below. Each constant goes to a measured property.
CLASSES = {
    ("C", "0", 0): ("continuous",),
    ("C", "1", 0): ("continuously differentiable",),
    ("C", "2", 0): ("twice differentiable",),
    ("C", "1,1", 0): ("Lipschitz gradient",),
    ("C", "1,1", 1): ("Lipschitz gradient",),
    ("F", "1", 0): ("convex", "continuously differentiable"),
    ("F", "1,1", 1): ("convex", "Lipschitz gradient"),
    ("S", "1", 1): ("strongly convex", "continuously differentiable"),
    ("S", "1,1", 2): ("strongly convex", "Lipschitz gradient"),
    ("Γ", "", 0): ("proper", "closed", "convex"),
}
MEASURED = frozenset(_PHRASES["MEASURED"])

# What introduces a list of equivalent statements.
EQUIVALENT = re.compile(r"the following (\w+ ){0,2}are (all )?equivalent( :)?|tfae( :)?")
EQUALITY = re.compile(
    r"(^(moreover , )?|, with |(, )?and |; )(equality|the bound) (holds |holding |occurs |(is )?attained )?"
    r"((?=(if|when|iff|exactly when) )|(?P<at>at |for ))"
)
# At the start of a sentence, this means "then". In the first sentence, it is about text outside the statement.
REFERRING_BACK = (
    r"(?:in this (?:case|setting|situation)|under (?:these|this) (?:assumptions?|conditions?|hypothes[ie]s)|"
    r"with (?:these|this) (?:notation|choices?|definitions?)) (?:, |(?=we |one |it ))"
)
# What ends "Let f …" before a list of its hypotheses.
MEETING_LIST = re.compile(
    r" (be such that|(that |which )?(satisf(y|ies|ying)|ha(ve|s|ving))|with|such that) the following"
    r"( (two|three|four))?( conditions| assumptions| properties)?( holds?)?( :)?$"
)
ASSUMING_LIST = re.compile(
    r"(we )?(assume|suppose|make) (that )?the following( conditions| assumptions| properties)?( holds?)?( :)?"
)
HOLDING_LIST = re.compile(r"((each|all|both) of )?the following( conditions| assumptions| properties)? holds?( :)?")
# A closing sentence that starts so, or has a bound O(·), is a remark, unless it has a word that may bring a hypothesis.
REMARKING = re.compile(
    r"(this|that|which) (means|says|shows|is (a|an|the|called|known))\b|in (other )?words|we (call|say|refer)|"
    r"(informally|intuitively|geometrically)\b"
)
FURTHER = re.compile(r"(moreover|furthermore|hence|therefore|consequently|in particular)\b")
HEDGING = re.compile(
    r"\b(if|when|whenever|provided|assum\w+|suppos\w+|hypothes\w+|where|here|under|only|unless|except|let|given|long|"
    r"case|valid|holds|true|must|step ?sizes?|learning rate|convex\w*|smooth\w*)\b"
)
# These may bring one too, but not in a sentence that counts iterations.
CONDITIONING = re.compile(r"\b(for|with|requir\w+|need\w*)\b")
COUNTING = re.compile(r"\b(iterations|steps|evaluations)\b")
# A sentence with one of these adds to what came before.
ADDING = frozenset({"also", "addition", "additionally", "moreover", "further", "furthermore"})
