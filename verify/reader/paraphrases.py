"""Turns of phrase, as data: each is rewritten in plainer words of the same meaning before a sentence is parsed.

A pattern is a regular expression over a sentence's words, with one space after each. A capital stands for a formula:
T has no relation, R could declare a symbol, E is an equation, F is any other relation, and M is any of them.
P is a problem such as min f(x).
In a replacement, <1> is the first group. Within $…$ it is that formula's text, and <1:name> is one of its `excerpts`.
A formula that lacks the part is left as it was written, with the words around it.
"""

from verify.reader.phrases import REFERRING_BACK

_START = r"(?:^|(?<=then )|(?<=, ))"
_ASSUMING = r"(?:(?<=that )|(?<=assume )|(?<=suppose )|(?<=where )|(?<=if ))"
THAT_IS = r"(?:: |, (?:ie|i e|that is|namely|meaning that|in the sense that) (?:, )?|in the sense that )"
# These name what a formula defines, and suggest no condition on it, as "contraction" or "combination" would.
_NAME = (
    "regulari[sz]ed|penali[sz]ed|ridge|least squares|lyapunov|potential|energy|midpoint|clipped|normali[sz]ed|"
    "heavy ball|extrapolated|lookahead|look ahead|shifted|scaled|rescaled|perturbed|translated|auxiliary|surrogate|"
    "model|envelope|bregman|divergence|condition number|ratio|gap|suboptimality|optimality|error|distance|difference|"
    "empirical|risk|total|composite|averaged|displacement|increment|logistic|softplus|sigmoid|huber|hinge|trial|"
    "candidate|intermediate|reflected|reflection|lineari[sz]ation|remainder|factor|rate|richardson|landweber|"
    "tikhonov|forward|successor|velocity|moving|exponential|running|recurrence|rule|single|gradient mapping|"
    "sgd|stochastic gradient (?:step|update)|(?:first|second) moment|estimate|updated|"
    "(?:arithmetic|geometric|harmonic) mean|product|quotient|polynomial|cubic|quartic"
)
_PLAIN = "function|functional|objective|loss|cost|point|vector|gradient|step|update|iterate|iteration|average|sum|map"
_NAMED = rf"(?:(?:{_PLAIN}) )*(?:{_NAME}) (?:(?:{_NAME}|{_PLAIN}|momentum|method|buffer) )*"
# What the formula after "that is" makes precise.
_PROGRESS = (
    r"(?:(?:(?:does|do) not |never )increases?|decreases?|reduces?|contracts?|makes? (?:sufficient )?progress|"
    r"converges? (?:linearly|geometrically|sublinearly|at a (?:linear|geometric|sublinear) rate)) "
    r"(?:(?:the|function|objective|loss|values?|distance|gap|error|monotonically|linearly|geometrically) |to T )*"
)
ADJECTIVES = r"(?:T - |(?!and [TREF]|then |with |for |on |is |are |not )[a-z]+ )+"
_NUMBERS = r"(?:(?:positive|nonnegative|non negative|real) )*(?:numbers|reals|scalars)"

_SOLVING = r"(?:an?|the|any) (?:optimal |global )?(?:solution|minimi[sz]er) (?:of|to) (?:the problem )?"
_OPTIMUM = (
    r"(?:an? |the )?(?:unique |global )*"
    r"(?:minimi[sz]er|infimum|optimum|(?:minimum|optimal) (?:point|value|solution)|minimum) (?:at )?M "
)
SET = r"(?:an? )?(?:(?:non ?empty|closed|convex|bounded|compact|and|,) )+(?:set )?"
_MONOTONE = (("increasing", r"\le"), ("decreasing", r"\ge"))

PARAPHRASES = {
    # Names
    rf"(?<!with )(?:the|its|their|an?) {_NAMED}(E)": "the result <1>",
    rf"with (?:(?:the|its|an?) )?{_NAMED}(E)": "with <1>",
    rf"(?<=let )(E) (?:be|denote) (?:the|its|their) {_NAMED}(?=$|, |and )": "<1>",
    r"(?<=let )(R) have (?:the )?(?:average|mean) (E)": "<1> and <2>",
    r"(?:any|one) of its (?:global )?minimi[sz]ers": "its minimizer",
    r"(?:an? |the )?(?:arbitrary )?(?:initiali[sz]ation|initial guess) (R)": "a point <1>",
    r"(?:(?<=take )|(?<=consider )|(?<=fix ))(?:any )?(R) ((?:[a-z]+ ){0,2}(?:vectors|points|numbers|functions)) (R)": (
        "<1:counting> and <2> <3>"
    ),
    rf"(T) be ({_NUMBERS})": "$(<1:endless>_k)$ be a sequence of <2>",
    rf"(?<=write )(E) for (?:the|its|their) (?:(?:{_NAME}|{_PLAIN}|mean|result) )+(?=$|, |and )": "<1>",
    r"(?<=let )(E) be the result of (?:one|a|a single) (?:gradient )?step(?= $| ,| and)": "<1>",
    r"(define|set) (T) (?:as|to be) (T)": "<1> $<2:only> := <3>$",
    r"(?:we |let us )?(?:denote|write) (its (?:unique |global )*(?:minimi[sz]er|infimum|minimum value)) "
    r"(?:by|as) (M)": ("let <2> be <1>"),
    r"(?<=that )(an? (?:global )?minimi[sz]er) (M) exists": "<2> is <1>",
    r"(R) be ([a-z, ]*convex(?: set)?) (?:, )?with (?:euclidean |orthogonal )?projection (?:operator )?(T)": (
        "<1> be <2> , and let <3> be the projection onto $<1:only>$"
    ),
    r"(?<=then )the (?:pl|polyak lojasiewicz) (?:inequality|condition) (?=holds : F )": "the inequality",
    r"(?:proximal|proximity) (?:map|mapping|operator) satisfies (F)": "following holds : <1:proximal>",
    r"call (its (?:unique |global )*(?:minimi[sz]er|infimum|minimum value)) (M)": "let <2> be <1>",
    r"(?<=space )(T )?(?:, )?(?:equipped |endowed )?with (?:the |an )?(?:inner product|scalar product|norm) S"
    r"(?: and (?:the |its )?(?:induced |associated |corresponding )?norm S)?": "<1>",
    r"^writing (T) for (its|the)": "given <1> be <2>",
    r"(?:^|(?<=then ))this function(?= is | has )": "it",
    r"(T) (?:be|denote) the (?:point|vector|number|quantity|ratio|proximal point|iterate) (T)(?= $| ,| and)": (
        "$<1:only> := <2:compound>$"
    ),
    r"(T) be the (?:proximal point|projection) (T) of (?:some|an?|any) (?:point )?(R)": (
        "<3> and $<1:only> := <2:compound>$"
    ),
    r"(R) (?:,|and) (R) be subgradients of (an? (?:[a-z]+ )*function M)": (
        "$<1:subgradient>$ and $<2:subgradient>$ , and consider <3>"
    ),
    r"(R) (be [a-z TR-]+?) (?:, )?and (?:let )?([TR]) (?:be )?"
    r"(?:(?:one|any) of its fixed points|(?:a|its) fixed point(?= $))": (
        "<1> <2> and <3> be a fixed point of $<1:only>$"
    ),
    "(F)": "$<1:assigned> = <1:value>$",
    r"(T) be (R) (vectors|points|numbers)(?= in T| $| ,| and)": "<2:bound> and <1> be <3>",
    r"solves?(?= (?:the problem )?P)": "is a solution of",
    rf"{_SOLVING}(P)": "a minimizer of $<1:goal>$ over $<1:region>$",
    rf"{_SOLVING}(P)(?= |$)": "a minimizer of $<1:unconstrained>$",
    r"solves the (?:(?:linear|normal) )?(?:system|equations)(?= E)": "satisfies",
    r"solves(?= (?:the (?:inequality|equation) )?[FE])": "satisfies",
    r"satisfies the equation(?= E)": "satisfies",
    rf"(?:we |let us )?denote (?:the|its|their) (?:(?:{_NAME}|{_PLAIN}|mean) )+by (E)": "define <1>",
    r"(?<=random vector )(R |in T )?with (?:mean|expectation) (E)": "<1> with <2:expected>",
    r"(?:the|an?) stochastic gradient (?:estimate |estimator )?(?=[TR] (?:is|be) a random vector )": "",
    r"(?:solve|solves) (?=(?:the equations )?E and E)(?:the equations )?": "satisfy",
    r"(E) for (?:some )?given (R)(?= , then )": "<1> , where <2>",
    r"(E (?:for (?:all )?R )?(?:, )?with) (?:parameters?|constants?) (R)": "<1> <2>",
    r"the (?:scaled|rescaled|shifted|regulari[sz]ed|translated) (?=function T is )": "the",
    r"the (?:sequence of )?(?:potentials|errors|gaps|values|numbers) (T) are (?=[a-z ]*(?:numbers|reals) )": (
        r"$(<1:endless>_k)$ is a sequence of"
    ),
    r"(R and R be subgradients) at (?:the |two )?(?:points )?(R)": "<2> , and let <1>",
    r"with (?:mean|average) (E)": "with <1:averaged>",
    rf"an? (?!random |stochastic |noise )[a-z]+ (direction|point|vector) (R) {THAT_IS}(F)": "a <1> <2> with <3>",
    r"the (?:closed |open |half open |unit )?interval (T)": "$<1:interval>$",
    r"the (?:set|space) (T)(?= contains )": "<1>",
    r"(T) contains (?:an? |some )(?:point|element) (T)": r"$<2:only> \in <1:minimizers>$",
    r"(?<=let )the (?:step ?sizes?|learning rates?|weights|iterates|sequence) be (?:given by |defined by )?(E)": "<1>",
    r"(?:the|their) (?:sum|difference|average) (T)(?= is | has )": "$<1:compound>$",
    r"(?:be|denote) (?:the|its) (?:clipped|normali[sz]ed|scaled|rescaled) version(?= $| ,| and)": "be the result",
    r"is (?:an? )?T - (?:approximate )?(?:stationary|optimal|accurate|critical)(?: point| solution)? "
    rf"{THAT_IS}(?=F)": ("satisfies"),
    r"the partial sums (?:of the (?:[a-z]+ )?series )?(?:obey|satisfy|are bounded as)(?= F)": "we have",
    r"(?:linked|related|coupled) by(?= [FE])": "satisfying",
    r"(?:, )?in expectation (?:[,:] )?(F)": "$<1:expected>$",
    r"(?:one|a|a single) (?:step of gradient descent|gradient (?:descent )?step) , (E) ,": "the result <1>",
    r"the result (E) (?:taken|started) (?:at|from) (?:any |an? )?(?:point )?(R)": "for any <2> , the result <1>",
    r"(?:we |let us )?(?:denote|write) the (optimal value|minimum value|infimum|minimi[sz]er) (?:by|as) (T)": (
        "let <2> be the <1>"
    ),
    r"(?:(?<=, )|(?<=and ))(R) (?=the (?:[a-z]+ ){1,3}?(?:$|, |and ))": "<1> be",
    r"^(R) (?=(?:T - )?(?:convex|smooth|differentiable|strongly|closed) (?!.*(?:implies|then|is) ))": "let <1> be",
    r"(?<=, )(?=minimi[sz]ed at )minimi[sz]ed": "which is minimized",
    r"(?<=be )a point of (?:its |global )*minimum": "a minimizer",
    r"(?<=if )(?:we|the (?:solver|method|algorithm)) (?:(?:stops?|terminates?) at|returns?) a point (R)(?= with F)": (
        "<1> is a point"
    ),
    r"^after (the (?:update|step) E) (?:, )?(?=we )": "given <1> ,",
    r"^((?:suppose|assume) (?:that )?[FE]) whenever (R)(?= $)": "<1> for all <2:onward>",
    r"(R) (be an? (?:[a-z]+ )*function) (?:vanishing|that vanishes|which vanishes) at (?:the origin|zero)": (
        "<1> <2> with $<1:only>(0) = 0$"
    ),
    r"(?:, )?where T (?:is|denotes) the (?:spectral|operator) norm(?: of T)?(?= $)": "",
    r"it ['’] s": "it is",
    r"(a|the) point (?:where|at which) it is (?:smallest|minimal|minimi[sz]ed)": "<1> minimizer",
    r"^(?:then )?the gradient of the (?:result|function) (E)(?= is )": "given <1> , the gradient of $<1:function>$",
    r"the (?:numbers|points|vectors|iterates) (T)(?= be (?:defined|given|generated) )": "$(<1:endless>_k)$",
    r"^(?:starting )?from (R) , (?:the )?(?:projected |proximal )?(?:sub)?gradient (?:method|descent) "
    r"(?:computes|sets|takes the step|moves to) (E)(?= $)": "let <1> , let <2>",
    r"with moduli": "with constants",
    r"(smooth|convex) , (?=with constants )": "<1>",
    r"(with|where) (T) denoting (T)": "<1> $<2:only> := <3:compound>$",
    r"(R) (is|be) of class (T)": r"<1> and $<1:only> \in <3>(<1:domain>)$",
    r"(lipschitz(?: continuous)?) of (?:rank|modulus|constant)": "<1> with constant",
    r"(every|any|each|all) solutions? (R) (?:of|to) (E) , where (R) ,": "for all <4> , every <2> with <3>",
    r"(every|any|each) solution (R) (?:of|to) (?:the (?:linear )?(?:system|equation) )?(E)": "<1> <2> with <3>",
    rf"(the following (?:bound|inequality|estimate)) (?:on|for) the (?:(?:{_NAME}|{_PLAIN}|values?|norm|variance) )+"
    r"(?=holds|is valid)": "<1>",
    r"(?:belongs to|lies in|is in|is an element of) the subdifferential(?= of )": "is a subgradient",
    r"(?:be in|belong to|be an element of) the subdifferential(?= of )": "be a subgradient",
    r"(T) be (?:the|a) (?:unique )?minimi[sz]er of (?:the (?:function|map) )?(F)(?= $| ,| and)": (
        r"$<1:only> \in \arg\min_{<2:variable>} \{<2:image>\}$"
    ),
    rf"(R) (be {SET})on which (T) (is {ADJECTIVES})(?=$|, )": "<1> <2> , and assume <3> <4> on $<1:only>$",
    r"a contraction with (?:contraction )?(?:factor|constant|modulus|rate|ratio) (T)": (
        "lipschitz with constant <1> and $<1> < 1$"
    ),
    r"^((?:an?|any|every) (?:[a-z]+ )*R) which": "<1> that",
    r"(R) be a point (?:where|at which) the gradient (?:vanishes|is zero)": "<1> be a stationary point",
    r"(R) be a point (?:where|at which) the gradient of (T) (?:vanishes|is zero)": "<1> be a stationary point of <2>",
    r"(R) be a point (?:where|at which) the gradient of (T) (?:does not vanish|is nonzero)": (
        r"<1> with $\nabla <2:only>(<1:only>) \ne 0$"
    ),
    r"and (?:an? )?(?:arbitrary|any) (T)(?= yields| satisfies| gives)": "and initial point $<1:initial>$",
    r"^((?:suppose|assume|let) (?:(?!then )\S+ )+for all R) (?:, )?for (?:some |a )?constants? (R(?: and R)?)(?= $)": (
        "<1> , where <2>"
    ),
    r"(?<=then )the (?:two |three )?(?:constants|parameters|quantities) (?:are related by|satisfy)(?= [FR])": "we have",
    r"([TR]) be ((?:an? )?(?:real |symmetric |and |, |T )*)positive definite ((?:T )?)(?:matrix )?(?=$|, |and let )": (
        r"<1> be <2> <3> matrix with $<1:only> \succ 0$"
    ),
    r"(that|assume|suppose) (?:, )?for some (R) (?:, )?(?:we have |it holds that )?(?=F |the inequality F )": (
        "<1> there is <2> such that"
    ),
    r"such that the inequality (F) holds": "such that <1>",
    rf"(?:set|update|define|choose) (?:the|its) (?:(?:{_NAME}|{_PLAIN}|momentum|size|parameter|learning) )+"
    r"(?:to be|to|as|by|via) (E)": "set <1>",
    r"(T) be (?:the (?:output|value) of )?the prox(?:imal (?:operator|map|mapping|point))? of (T) at (R)": (
        r"<3> and $<1:only> = \operatorname{prox}_{<2>}(<3:only>)$"
    ),
    r"optimal for (T) (?:over|on)": "a minimizer of <1> over",
    r"feasible point(?= R)": "point",
    r"feasible (R)": "<1:placed>",
    r"at least one(?= minimi[sz]er )": "a",
    r"(?<=of T )\( which is unique \)": "",
    r"(?:(?<=has )|(?<=have ))a gradient (?:that|which) is ((?:T - )?lipschitz(?: continuous)?)": "a <1> gradient",
    r"^(?:let (T) be|denote by (T)) ((?:an?|the|any) minimi[sz]er of) (E)(?= $)": (
        "define <4> , and let <1> <2> be <3> $<4:function>$"
    ),
    r"(T) be (?:an?|the|any) minimi[sz]er of (T) over (R)": (r"$<1:only> \in \arg\min_{<3>} \{<2:compound>\}$"),
    r"(?<=be )(?:an?|any) approximation (?:of|to) the gradient(?= $| ,| and)": "a vector",
    r"(?<=write )(E) for the (?:euclidean )?(?:projection|(?:closest |nearest )?point) (?:[a-z]+ |T )+(?=$|, )": (
        "<1:projection>"
    ),
    r"(?:every|each|any) subgradient of (T) (?:has norm at most|is bounded (?:in norm )?by) (R)": (
        r"<2> and $\|\hat g\| \le <2:only>$ for all $\hat u$ and all $\hat g \in \partial <1:only>(\hat u)$"
    ),
    r"(?:decreases|evolves|grows|decays|contracts) according to(?= F)": "satisfies",
    r"whatever the (?:value|choice) of (R)": "for all <1>",
    r"(?<=then )(T) is an? ((?:T - )?(?:[a-z]+ ){1,2})function of (T)(?= $)": (
        r"the function $\hat f(<3:letter>) = <1>$ is <2>"
    ),
    rf"(R) be T - weakly convex {THAT_IS}(?=T is convex )": "<1> , and assume",
    r"the (?:armijo|sufficient decrease|descent|curvature|wolfe) (?:condition|inequality)(?= F)": "the inequality",
    r"(F) is satisfied by (every|all|each|any)": "<1> holds for <2>",
    r"admits? (?=the (?:[a-z]+ ){0,2}(?:bound|estimate|expansion|decomposition) [FE])": "satisfies",
    r"the following (?:expansion|decomposition|identity|formula) (?:is exact|holds|is valid)": "the following holds",
    r"(?<!not )(have|has|get|obtain|satisf(?:y|ies)|obeys?|enjoys?|[TR] ,) the "
    r"(?:(?!approximate|asymptotic|local|heuristic|reverse|opposite|false)[a-z]+ ){0,2}"
    r"(?:decrease|law|identity|bound|estimate|inequality|expansion|decomposition|guarantee|formula|equation|recursion|"
    r"contraction|rate) ([FE])"
    r"(?= $| for | ,)": "<1> <2>",
    r"(is|are) in particular": "<1>",
    r"(R) (?:each|all) (be|are)": "<1> <2>",
    r"(R) be an? (?:inexact|approximate) gradient(?= satisfying | with | such that )": "<1> be a vector",
    r"(E) be a point on the (?:line )?segment (?:between|joining) (?:them|T and T)": "<1> be a convex combination",
    # Quantities
    r"the distance (?:between|from) (T) (?:and|to) (T)": r"$\|<1> - (<2>)\|$",
    r"the squared distance (?:between|from) (T) (?:and|to) (T)": r"$\|<1> - (<2>)\|^2$",
    r"(R) ((?:[a-z]+ ){0,4}(?:, )?then) the distance between them": r"<1> <2> $\|<1:first> - <1:second>\|$",
    r"(R) ((?:[a-z]+ ){0,4}(?:, )?then) the squared distance between them": r"<1> <2> $\|<1:first> - <1:second>\|^2$",
    r"(R) ((?:[a-z]+ ){0,4}(?:, )?then) their (?:inner|scalar|dot) product": (
        r"<1> <2> $\langle <1:first>, <1:second> \rangle$"
    ),
    r"the (?:inner|scalar|dot) product (?:of|between) (T) (?:and|with) (T)": r"$\langle <1>, <2> \rangle$",
    r"the (?:euclidean )?(?:norm|length) of (T)(?= is | equals | does | never )": r"$\|<1>\|$",
    r"the squared (?:euclidean )?(?:norm|length) of (T)(?= is | equals | does | never )": r"$\|<1>\|^2$",
    r"zero(?= is a subgradient )": "$0$",
    # Functions that a formula gives
    r"the (?:gradient|update|step) (?:map|mapping|operator)(?= F)": "the map",
    r"(R) (?:be|denote) the (?:function|map) (F)": r"<1> be defined by $<1:only>(<2:variable>) = <2:image>$",
    r"^((?:show|prove|verify) that |then )?the (?:function|map) (R) (?:, )?(?:given|defined) by (E) (?:, )?"
    r"(?=is |has |satisfies )": "given <2> defined by <3> , $<2:only>$",
    r"(R) (?:be|denote) the (?:function|map) (E)": "<1> be defined by <2>",
    rf"(?:^|(?<=R , ))((?:show|prove|verify) that |then )?the (?:map|mapping|function) ([TRF]) "
    rf"(is {ADJECTIVES})on (T)(?= $)": (
        r"given $\hat f : <4:space> \to \mathbb{R}$ defined by $\hat f(<2:variable>) = <2:image>$ , $\hat f$ <3>"
    ),
    r"((?:attains|achieves) (?:its|a) (?:global )?minimum at) (E)": "<1> $<2:place>$",
    r"(?:(?<=then )|(?<=, ))the (?:function|map|mapping) (F)(?= is | has )": (
        r"the function $\hat f(<1:variable>) = <1:image>$"
    ),
    r"(T) be (an? (?:[a-z]+ )*linear (?:[a-z]+ )*operator) on (?:(?:a|the) (?:real )?hilbert space )?(T)": (
        r"$<1:only> : <3:space> \to <3:space>$ be <2>"
    ),
    # Words that only join
    f"^{REFERRING_BACK}": "then",
    r"^(?:prove|show|verify|establish) the (?:following )?(?:inequality|bound|estimate|identity)(?: :)?(?= [FE])": (
        "then"
    ),
    r"(?:it holds|we have) (?:, )?(for (?:all|every|each|any) (?:[a-z]+ ){0,2}[TR]"
    r"(?: and (?:all )?[TR])?) (?:, )?that": ("<1> , we have"),
    r"the (?:(?:quadratic|linear|lipschitz|three point|one step|gradient|upper|lower) )+(?:bound|inequality|identity)"
    r"(?= [FE])": "the inequality",
    r"(obeying|satisfying) the (?:recursion|recurrence|inequality|bound|condition|relation)(?= [FE])": "<1>",
    r"on (?:all|the whole) of (T)": "on <1>",
    r"(convex|differentiable|smooth) on the (?:whole|entire) space(?! M)": "<1>",
    r"and whose (?=gradient is )": "and its",
    r"^(?:, )?and (with|choose|let|fix|take|set|suppose|assume)": "<1>",
    r"^(?:let|suppose|assume) (choose|pick|fix|take|set)": "<1>",
    r"^say(?: that)? (?=M (?:is|are|has) )": "suppose",
    r"(M|it) then (obeys?|satisf(?:y|ies)|holds?|is|are|has|have)(?! M $)": "<1> <2>",
    r"(M) then (obeys?|satisf(?:y|ies))": "<1> <2>",
    r"(M) then (?:has|have) (F)": "<1> satisfies <2>",
    r"(is|are) then": "<1>",
    r"(convex|smooth) at the same time": "<1>",
    r"(?<=then )(?:both|each|all) of (?=the following )": "",
    r"(assume|suppose) (M) to be": "<1> <2> is",
    rf"[,(] (R) (?:, |[)] (?:, )?)(with {_OPTIMUM}(?:and {_OPTIMUM})?)": "<2> , <1:bound>",
    # Steps
    rf"{_ASSUMING}the (step ?size|learning rate|parameter) is "
    r"(?:(?:chosen|set|taken|fixed) (?:as|to be|to) |given by "
    r")?(?=[RE] )": ("the <1> satisfies"),
    rf"{_ASSUMING}(T) is (?:chosen|set|taken|picked) (?:as|to be|to|equal to) (T)": "<1> is equal to <2>",
    rf"{_ASSUMING}(M) is (?:chosen|taken|picked|selected) (?:so|such) that": "<1> is such that",
    r"the (?:(?:suboptimality|optimality|function|objective|value|gap|error|distance) )*"
    r"(?:suboptimality|gap|error|distance|cross term) "
    r"(?:satisfies|obeys|(?:can be|is) bounded as)(?: :)?(?= F)": "we have",
    r"(?:produces|generates|yields) (?:iterates|a sequence) (?:T )?"
    r"(?:satisfying|(?:that|which) satisf(?:y|ies)|for which|such that)(?= F)": "satisfies",
    r"(?:every|each) (?:iteration|step) of gradient descent": "gradient descent",
    r"by (?:an?|one|a single) gradient step (?:of (?:size|length)|with step size)": (
        "by one step of gradient descent with step size"
    ),
    r"(?<=descent )with (?:an? )?(?:arbitrary|any) (T)(?= yields| satisfies| gives)": "started at $<1:initial>$",
    r"^(?:with|choosing|setting|for) (?:(?:the |a )?step ?size )?([RE]) , "
    r"(?=(?:gradient descent|gd) (?:started at T )?(?:satisfies|yields|gives) )": ("given the step size <1> ,"),
    r"((?:gradient descent|gd) with [a-z ]+ M) generates (?:iterates|a sequence) (T) (?:that|which) "
    r"(?:obeys?|satisf(?:y|ies))": "the iterates <2> of <1> satisfy",
    r"we take a step (?:of (?:size|length)|with step size) (R) from (R) to (E)": "<1> and we move from <2> to <3>",
    r"after ([TR]) (?:iterations|steps) of ((?:[a-z]+ )+with [a-z ]+ M) (?:, )?we (?:have|get|obtain)": (
        "for <1:count> , <2> satisfies"
    ),
    rf"{_START}(?:starting )?from (?:any |an? )?(?:point )?(R) , (?=(?:take|let|set|put|the) (?:[a-z]+ ){{0,3}}E)": (
        "given <1> ,"
    ),
    r"(?:its|the) gradient (?:vanishes|is zero) at (T)": "<1> is a stationary point",
    r"the gradient of (T) (?:vanishes|is zero) at (T)": "<2> is a stationary point of <1>",
    rf"{_START}(?:moving to|setting|choosing|taking) (E) (?:gives|yields|ensures|guarantees|makes)": "for <1> we have",
    rf"{_START}(?:an?|one|the) (?:gradient step|step|result) (E) (?:taken at|taken from|from) "
    r"(?:any |an? )?(?:point )?(R)": ("for any <2> , the result <1>"),
    rf"{_PROGRESS}{THAT_IS}(?=F)": "satisfies",
    rf"{_START}(?:an?|one|the) gradient step (?:of (?:size|length)|with step size) (R) satisfies (F)": (
        "for <1> we have <2:stepped>"
    ),
    r"(?:one|a|a single|each|every) (?:step|iteration) (E) of (?:the )?(?:(?:projected|proximal) )?"
    r"(?:sub)?gradient (?:method|descent)": ("the result <1:stepped>"),
    rf"{_PROGRESS}as follows (?:: )?(?=F)": "satisfies",
    r"run ((?:[a-z]+ )+with (?:[a-z]+ )+M) (?:, )?to (?:obtain|get|produce) (?:the iterates )?(T)(?= $)": (
        "let $(<2:listed>_k)$ be generated by <1>"
    ),
    r"^running ((?:[a-z]+ )+)for (R) (?:steps|iterations) (with [a-z ]+ M) (?:yields|gives|guarantees|ensures)": (
        "for <2:count> , <1> <3> satisfies"
    ),
    r"the (?:function|objective) values satisf(?:ies|y) (?=F)": "we have",
    r"(?:an?|one|each|every) gradient step satisfies (F)": "we have <1:stepped>",
    rf"{_START}(?:its gradient|the gradient|T) is (?:co ?coercive|strongly monotone) {THAT_IS}(?=F)": "we have",
    # Sequences
    **{
        rf"(?:the sequence )?(T) is (?:monotonically )?non ?{way}": rf"$<1:next> {sign} <1:term>$ for all $<1:index>$"
        for way, sign in _MONOTONE
    },
    **{
        rf"(T) be (an? (?:[a-z]+ )*?)(?:, )?non ?{way} (?:, )?((?:[a-z]+ )*?sequence(?: of {_NUMBERS})?)": (
            rf"<1> be <2> <3> , and assume $<1:next> {sign} <1:term>$ for all $<1:index>$"
        )
        for way, sign in _MONOTONE
    },
    r"^the sequence (?:defined|given) by (E (?:and|,) E) satisfies": "let <1> , then",
    r"and , (for (?:all |every |each )?[TR]) , (set|let|define|put) (E)": "and <2> <3> <1>",
    r"define (?:a|the) sequence (?:recursively |inductively )?by (?=E)": "let",
    r"(T) (?:evolves? according to|follows? the (?:recursion|recurrence|update rule|update|rule)) (?=E)": (
        "<1> is defined by"
    ),
    r"after (R) (?:iterations|steps|rounds|updates)(?= , [FE]| , we | we | [FE])": "for <1:count>",
    # Quantifiers and conditions
    r"(?:no matter how|however) (R) is chosen": "for all <1>",
    r"no matter (?:which|what) ((?:points? |vectors? |numbers? )?R) (?:we|one|you) (?:pick|choose|"
    r"take)s?": "for all <1>",
    r"(?:regardless|irrespective) of (?:the choice of )?(R)": "for all <1>",
    r"(F) everywhere(?= $)": "<1> for all $<1:argument>$",
    r"for (R) arbitrary": "for all <1>",
    r"no matter (?:what|where) (R) is": "for all <1>",
    r"(T) is where it (?:attains|achieves) its minimum": "<1> is its minimizer",
    r"(with|where|infimum|suppose|assume|(?:suppose|assume) that) ([RF])": r"<1> $<2:infimum>^* = \inf <2:infimum>$",
    r"^((?:any|every|each) (?:point )?R with F) , where (R) , (?=satisfies )": "given <2> , <1>",
    r"^(?:then )?the (?:iterates|sequence|updates?) (E) , (R) , (?:satisf(?:y|ies)|obeys?|enjoys?)": (
        "given <1> for <2:onward> , we have"
    ),
    r"(for all R) and (?:some|a) (?:fixed |constant )+(R)(?= , then )": "<1> , where <2:bound>",
    r"([TRE]) (?:guarantees|ensures) that(?= F)": "<1> satisfies",
    r"(?:^|(?<=then )|(?<=then , ))(?:each|every) (?:iteration|step) satisfies (F)": "we have <1:stepped>",
    rf"{_START}starting (?:at|from) (any (?:point )?R)(?= with | within | , we )": "for <1>",
    r", no matter how (?:large|small|big|far) T is(?= $)": "",
    r"^throughout (?:, )?(?=M (?:is|are) )": "assume",
    r"^among all": "for all",
    r"(?:^|(?<=then ))any two ((?:[a-z]+ )?R) and any (R) (?:obey|satisfy)": "for all <1> and all <2> we have",
    r"(every|any|each) subgradient (T) of (T) at (?:any|every|a) point (R) satisfies (F)": (
        r"for all <4> and all $<2:only> \in \partial <3:only>(<4:only>)$ , <5>"
    ),
    r", whatever (?:the (?:point|vector|number) )?(R)(?= ,| $)": ", for all <1>",
    r"(?:(?:^|(?<=then ))(?:any|every|each)|(?<=, )any) ((?:point |vector |number )?)([TR]) (?:with|such "
    r"that|satisfying) (M) (?=is )": ("we have for every <1> <2> with <3> , $<2:only>$"),
    r"([FE]) (?:holds )?at (?:some (?:point )?|a point |the point (?=R , then ))(R)": "<1> for some <2>",
    r"(F) , assuming (?:that )?(?=M $|the step)": "<1> , provided that",
    r"(M) (?:has|have) (F)": "<1> satisfies <2>",
    rf"if (each (?:of the )?T|every T) is ({ADJECTIVES})(?:, )?(?:then )?so is (T)": "if <1> is <2> then <3> is <2>",
    rf"if (?:the functions? )?(M (?:and M )?)(is|are) (?:both )?({ADJECTIVES})((?:and R )?)(?:, )?(?:then "
    r")?so (?:is|are) (T)": ("if <1> <2> <3> <4> then <5> is <3>"),
    rf"{_START}strong convexity of (M) ((?:with [a-z]+ M )?)implies(?: that)?": "if <1> is strongly convex <2> then",
    rf"{_START}(?:the )?((?:T - )?)smoothness of (M) implies(?: that)?": "if <2> is <1> smooth then",
    rf"{_START}(?:the )?convexity of (M) implies(?: that)?": "if <1> is convex then",
    rf"^the sum of (an? {ADJECTIVES})([TR]) and (an? {ADJECTIVES})([TR]) is": (
        "given <1> <2> and <3> <4> , $<2:only> + <4:only>$ is"
    ),
}
