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
    "a about above accordingly across after afterwards again against all almost along already also although altogether "
    "always an analogously and another any anything apart are as at away back be because been before behind being "
    "below besides between both but by can cannot cf consequently could d did directly do does doing done down due "
    "during each earlier eg either entirely even ever every everything exactly finally first for former forward four "
    "fourth from further furthermore get go had has have having he hence here how however i ie immediately in indeed "
    "inside instead into is it its itself just last later latter least less let likewise ll may more moreover most "
    "much must my namely need neither never next no nor not nothing now of off on once one only onto or other our "
    "ourselves out outside over overall own per precisely quite rather re really respectively s same second several "
    "shall should similarly simply since so some something still such t than thanks that the their them themselves "
    "then there thereby therefore these they third this those though three through throughout thus times to together "
    "too toward towards twice two under up upon us ve very via vs was way we well were what whatever whence where "
    "whereas whether which while whole whose why will with within without would yet you your"
)
_REASONING = stems(
    "linearise sneak smuggle tame feed unravel squeeze plainly faster slower "
    "adapt apparent avoid borrow capture compact couple deal dealt disappear enjoy famous fix handy imitate key "
    "mimic nice peel push raise reuse sandwich save shed straight strategy textbook tidy trace track unpack weaken "
    "itemize enumerate description absurd case choice else handle impossible immediate trivial otherwise "
    "rest remain suppose assume if when "
    "according account achieve actually agree aim algebra algebraic allow amount analysis announce answer appeal "
    "appear application approach argue argument arithmetic arrive assert assertion assumption base basic become begin "
    "brevity bring brought build calculate calculation calculus call came careful carry change check claim clarity "
    "classical clear close come computation conclude conclusion consequence consider construction contain continue "
    "contradict contradiction contribute contribution convenience convenient convert corollary correct cost count "
    "crucial crude deduce define definition deliver demonstrate denote depend derivation derive desire detail direct "
    "dominate easy effort elementary employ end enough ensure enter entail equivalent essential establish evaluate "
    "evident exercise explicit exploit fact familiar find finish follow found gain gave give given goal guarantee "
    "hand happen help hint hold hypotheses hypothesis idea implication imply include induction inductive infer "
    "ingredient involve job justify keep kept key knew know known lead leave lemma lie light little look lose lost "
    "made main majorise make manipulation match mean meet mind move name note notation notice observation observe "
    "obtain obvious occur offer omit open owing particular pass pay perform piece place plain plug previous preceding "
    "preserve price proceed produce proof proposition prove provide purpose put qed quick reach read readily "
    "rearrangement reason record recover reduce relate rely remember remove repeat replace require result return "
    "reveal reverse route routine run said saw say see seen serve short show shown simple simplification sought "
    "stand standard start state statement stay straightforward substitute substitution succession suffice summary "
    "supply survive take taken task tell test theorem thing tool took trade transfer transform treat trick true turn "
    "use useful usual valid verify view virtue want wish word work worth written wrote yield"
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
