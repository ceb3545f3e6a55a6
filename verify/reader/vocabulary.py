"""The words of a proof's commentary, as data.

A plain word speaks of the work: a tool, a part of a formula, an operation on it, an inference. No plain word may say
that a value is of some kind, or change a value. To leave one out only withholds a refutation.
"""

import re
from functools import lru_cache

_ENDING = re.compile(r"(?:ies|ied|ing|(?<!e)ed|es|(?<!p)ly|(?<![su])s)$")


@lru_cache(maxsize=4096)
def stem(word: str) -> str:
    """The same for "simplify" and "simplified", "drop" and "dropping", and either spelling of "minimise"."""
    root = _ENDING.sub("", word) if len(word) > 4 or word.endswith(("s", "ed")) else word
    return re.sub(r"(.)\1$", r"\1", root.rstrip("eyi").replace("iz", "is")) or word


def stems(text: str) -> frozenset[str]:
    return frozenset(map(stem, text.split()))


# What follows one of these is a part of a formula, or a tool.
OPERATIONS = stems(
    "absorb add apply average bound break cancel chain collect combine compare complete compute control decompose "
    "differentiate discard distribute divide drop eliminate estimate expand exponentiate express extract factor "
    "factorise gather group insert integrate introduce invoke isolate iterate merge multiply pull rearrange recall "
    "recognise regroup rewrite separate simplify split square subtract sum telescope throw unfold unroll write"
)
_JOINING = stems(
    "a about above accordingly across after afterwards again against all almost along already also although "
    "altogether always an analogously and another any anything apart are around as at away back be because been "
    "before behind being below besides between both but by can cannot cf consequently could d did directly do does "
    "doing done down due during each earlier eg either entirely even ever every everything exactly finally first for "
    "former forward four fourth from further furthermore get go had has have having he hence here how however i ie "
    "immediately in indeed inside instead into is it its itself just last later latter least less let likewise ll may "
    "more moreover most much must my namely need neither never next no nor not nothing now of off on once one only "
    "onto or other our ourselves out outside over overall own per precisely quite rather re really respectively s "
    "same second several shall should similarly simply since so some something still such t than thanks that the "
    "their them themselves then there thereby therefore these they third this those though three through throughout "
    "thus times to together too toward towards twice two under up upon us ve very via vs was way we well were what "
    "whatever whence where whereas whether which while whole whose why will with within without would yet you your"
)
_REASONING = stems(
    "absurd according account achieve actually adapt agree aim algebra algebraic allow amount analysis announce "
    "answer apparent appeal appear application approach argue argument arithmetic arrive assert assertion assume "
    "assumption avoid base basic become begin bit boil bookkeeping borrow brevity bring brought build buy calculate "
    "calculation calculus call came cap capture careful carry case change check choice claim clarity classical clear "
    "clever close come compact completeness computation conclude conclusion consequence consider construction contain "
    "continue contradict contradiction contribute contribution convenience convenient convert corollary correct cost "
    "count couple crucial crude crux deal dealt decouple deduce deep define definition deliver demonstrate denote "
    "depend derivation derive description desire detail difficulty direct disappear disguise dissect dominate earn "
    "easy effort elementary else employ end enjoy enough ensure entail enter enumerate equivalent essential establish "
    "evaluate evident exercise explicit exploit fact familiar famous faster feed find finish fix follow forget found "
    "gain gave give given goal guarantee hand handle handy happen harmless heart help hint hold hypotheses hypothesis "
    "idea if imitate immediate implication imply impossible include induction inductive infer ingredient involve "
    "itemize job justify keep kept key kill knew know known lead leave legitimate lemma lie light linearise liner "
    "little look lose lost made main majorise make manipulation match matter mean measure mechanical meet mimic mind "
    "move name nice notation note notice nutshell observation observe obtain obvious occur offer okay omit open "
    "otherwise owing particular pass pay peel perform piece pin place plain plainly plane plug preceding preserve "
    "previous price proceed produce promise proof proposition prove provide purpose push put qed quick raise reach "
    "read reader readily rearrangement reason record recover recycle reduce relate rely remain remember remove repeat "
    "replace require rest result return reuse reveal reverse route routine run said sake sandwich save saw say see "
    "seen serve shed short show shown simple simplification sit slower smuggle sneak sought spell spend squash "
    "squeeze stand standard start state statement stay straight straightforward straightforwardly strategy structure "
    "substitute substitution succession suffice summary supply suppose survive take taken tame task tell test "
    "textbook theorem thing tidy took tool trace track trade transfer transform trap treat trick trivial true turn "
    "unify unpack unravel unwind use useful usual valid verify view virtue walk want watch weaken when wish word work "
    "worth wrap written wrote yield"
)
_OF_FORMULAS = stems(
    "approximation linearisation parameter momentum gradient method algorithm iterate mean "
    "monomial deviation discriminant eigenvalue fractional geometry hessian logarithmic majorant minorant "
    "parabola prefactor radical sine surrogate trinomial absolute addition adjoint argument "
    "bottom bracket cancellation coefficient combination common component "
    "composition conjugate constant coordinate cross cube cubic decomposition decrease denominator derivative "
    "difference direction display displacement distance double entry equality equation error expansion expect "
    "expectation exponent exponential expression extra factorisation form formula fraction front full function gap "
    "grad gradient graph growth halve identity image increase increment index indices inequality infimum inner "
    "integral integrand integration item iteration jacobian left length lhs limit line linear log logarithm loss "
    "lower map matrix maximum member middle minimum minus mix moment multiple multiplication new noise norm number "
    "numerator objective old operator order outer pair parenthesis parentheses part partial path plus point "
    "polynomial potential power product progress quadratic quantity quotient radicand rate ratio reciprocal "
    "recurrence recursion relation remainder residual rhs right root row scalar segment sequence series side sign "
    "single size slope step stepsize summand summation supremum term top total update upper value variable variance "
    "vector version weight"
)
_TOOLS = stems(
    "am amgm bernoulli bg bias bilinearity binomial bj boundedness cauchy characterisation chebyshev chord co "
    "cocoercivity coercivity concave concavity condition continuity contraction convex convexity cosine cs curvature "
    "descent differentiability differentiable fenchel fermat firm fundamental geometric gm holder hyp ih independence "
    "interpolation jensen law lg linearity lipschitz lipschitzness lj lojasiewicz markov minimality minkowski model "
    "monotone monotonicity nonexpansive nonexpansiveness nonexpansivity nonnegativity optimality parallelogram paul "
    "peter pl polarisation polyak positivity principle project projection property prox proximal pythagoras rule "
    "schwartz schwarz smooth smoothness strong subadditivity subgradient tangent taylor tower triangle uc unbiased "
    "unbiasedness variational young def eq ineq lem thm prop"
)
PLAIN = OPERATIONS | _JOINING | _REASONING | _OF_FORMULAS | _TOOLS

# These change the values, whatever else the sentence says.
CHANGING = stems(
    "illustrate approximately heuristically ignore neglect roughly send think mirror scaling "
    "adjust align arrange best calibrate centre center enlarge flip interchange invariance invariant "
    "normalisation optimal orient pad perturb recentre recenter reflect reflection relabel rotate rotation shift "
    "shrink sort swap translate tune worst"
)
# These pick some of the values, unless the sentence only asserts them of a term.
SELECTING = stems(
    "attained possibility "
    "largest smallest subsequence alternative generic identical early accepted rejected interesting "
    "active acute axis ball big bigger boundary circle coincide collinear convergence critical degenerate diagonal "
    "endpoint equal equilibrium extreme far half huge inactive interior interval large larger moderate near "
    "nearby negative noiseless nonnegative nonpositive nonzero obtuse onward opposite origin orthogonal orthant "
    "parallel perpendicular positive quadrant ray region regime small smaller special sphere stationary tail tight "
    "tiny unit vanish zero"
)
SOLUTIONS = stems("minimiser maximiser optimum solution minimise")  # so do these, unless the statement has one
PROJECTING = stems("prox proximal proj projection pi minimum optimal")  # these give an optimality condition too

# A statement that has one of these lets its proof use the words beside it.
_KINDRED = {
    r"arg\W*min|minimum|minimi[sz]": "minimiser optimum solution",
    r"\bmean\b|unbiased|mathbb\W*e\b|𝔼": "centre center estimator random stochastic sample",
    r"symmetric|self.adjoint": "symmetry",
    r"\\subset|[⊂⊆]|\bset\b": "feasible feasibility constrained constraint set separate hyperplane",
}


def subject_matter(statement: str) -> frozenset[str]:
    """The stems of a statement's words, which is in lower case, and of the words that go with them."""
    kindred = [words for pattern, words in _KINDRED.items() if re.search(pattern, statement)]
    return stems(" ".join([*re.findall("[a-z]+", statement), *kindred]))
