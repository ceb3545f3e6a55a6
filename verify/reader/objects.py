"""More `paraphrases`, as data: what is said of points, pairs, sets, numbers, matrices and random things."""

from verify.reader.paraphrases import ADJECTIVES, SET, THAT_IS

_AROUND = "(?:around|about|cent(?:e?red) at|with cent(?:re|er))"

OF_OBJECTS = {
    # Points
    r"(point (R) , and (?:an?|any) subgradient T) (?:of (T) )?(?:there|at (?:that|this) point)(?= $| ,| and)": (
        "<1> at $<2:only>$"
    ),
    r"(?<=then )its gradient at ((?:any|every|each) (?:point )?R) satisfies(?= F)": "for <1> we have",
    r"(?<=then )their (?:sum|average|mean) satisfies (F)": "we have <1:summed>",
    r"(?<=convex )([TR]) whose minimum (?:is|lies) at (M)": "<1> with minimizer <2>",
    r"(?<=function )([TR]) whose minimum (?:is|lies) at (M)": "<1> with minimizer <2>",
    r"(?:attains|achieves) its minimum value (T)(?= $| ,| and)": "attains its minimum and has minimum value <1>",
    r"(?:an?|any|the) point (?:where|at which) (T) is (?:smallest|minimal|minimi[sz]ed)": "a minimizer of <1>",
    r"(?<=and )([TR]) (?=its (?:global |unique )*(?:minimum point|minimi[sz]er) (?:$|, ))": "<1> be",
    r"takes only (nonnegative|positive) values": "is <1>",
    r"(we move from R to E) and from (R) to (E)": "<1> and we move from <2> to <3>",
    r"^moving from (R) to (E) (?:gives|yields|ensures)": "if we move from <1> to <2> , then",
    r"(T) be the point (?:reached|obtained) from (M) (?:after|by) (?:one|a single|a) gradient step(?= with step )": (
        "<1> be obtained from <2> by one step of gradient descent"
    ),
    r", started (?:anywhere|at any point|from any point) ,": "",
    r"update the (?:buffer|iterate|weights|estimate|point) (?:to|by|via|as) (E)": "set <1>",
    r"(E) always has (F)": "<1> satisfies <2>",
    r"the projections (E) and (E) satisfy(?= F)": "given <1:projection> and <2:projection> , we have",
    r"(?<=let )(E) be its (?:euclidean |orthogonal )?projection(?= $| ,)": "<1:projection>",
    r"a point (T) outside (?:of )?(T)": r"a point $<1:only> \notin <2:only>$",
    r"a point (R) , and the point (R) (?:closest|nearest) to it(?= $)": (
        r"a point <1> , and let $<2:only> = \Pi_{<2:container>}(<1:only>)$"
    ),
    r"(?:with respect to|wrt) (?:the euclidean norm|S)(?= $| ,| and)": "",
    r"\( and ((?:T - )?(?:convex|differentiable|smooth)) \)": "and <1>",
    r"\( (?:it|which) need not be convex \)": "",
    r", regardless of the dimension(?: T)?(?= $)": "",
    r", whichever ((?:point )?R) (?:we|one|you) (?:pick|choose|take)s?": ", for all <1>",
    r"^whatever (R) (?:may be|is) ,": "for all <1> ,",
    r"^(given (?:(?!then |if )\S+ )+?), where (R) , (?=the (?:[a-z]+ )+E (?:satisf|obey))": "<1> and <2:bound> ,",
    r"^((?:consider|fix|take) (?:(?!for |all |every |then )\S+ )+and) any (?=subgradient T )": "<1> a",
    r"(?<=if )we (?:extrapolate|move|step|jump|go) to (E)(?= , then )": "<1>",
    r"(?<!- )(pl (?:condition|inequality)|strongly convex) with some (R)": "<1> with constant <2:bound>",
    r"(R) are at most (T) apart": r"<1> and $\|<1:first> - <1:second>\| \le <2>$",
    # Pairs
    r"(?<=let )(R) have projections (E) and (E)": "<1> and <2:projection> and <3:projection>",
    r"(T) and (T) (be|are) subgradients of (T) at (?:the )?(?:points )?(M) and (?:at )?(M) (?:, )?respectively": (
        "<1> <3> a subgradient of <4> at <5> and <2> <3> a subgradient of <4> at <6>"
    ),
    r"(T) and (T) (be|are|denote) the (?:euclidean |orthogonal )?projections of (M) and (M) onto (T)"
    r"(?: (?:, )?respectively)?": "<1> <3> the projection of <4> onto <6> and <2> <3> the projection of <5> onto <6>",
    r"(T) and (T) (be|are) the projections onto (T) of (?:two |the )?(?:points )?(R)": (
        r"<5> and $<1:only> = \Pi_{<4>}(<5:first>)$ and $<2:only> = \Pi_{<4>}(<5:second>)$"
    ),
    r"(R) , with (?:euclidean |orthogonal )?projections (T) and (T) onto (T)": (
        r"<1> , and let $<2:only> = \Pi_{<4>}(<1:first>)$ and $<3:only> = \Pi_{<4>}(<1:second>)$"
    ),
    r"(R) , and their (?:euclidean |orthogonal )?projections (T) onto (T)": (
        r"<1> , and let $<2:first> = \Pi_{<3>}(<1:first>)$ and $<2:second> = \Pi_{<3>}(<1:second>)$"
    ),
    r"(?:the )?point (?:of|in) (T) (?:that is |which is )?(?:closest|nearest) to (M)": "the projection of <2> onto <1>",
    r"(R) (?:are|be) orthogonal(?: vectors)?(?= $| ,| then| and)": r"<1> and $\langle <1:first>, <1:second> "
    r"\rangle = 0$",
    r"(R) (?:are|be) at distance at most (T)": r"<1> and $\|<1:first> - <1:second>\| \le <2>$",
    r"(R) (?:(?:be |are )?weights |that |which )*(?:sum|summing|add up|adding up) to (?:one|1)": (
        "<1> and $<1:first> + <1:second> = 1$"
    ),
    rf"(T) and (T) ((?:are|be) {ADJECTIVES})(?:and|that|which) (?:sum|add up) to (?:one|1)": (
        "<1> and <2> <3> and $<1:only> + <2:only> = 1$"
    ),
    r"(R) (?:are|be) (?:two )?distinct(?: points| vectors| numbers)?(?= $| ,| then| and let)": (
        r"<1> and $<1:first> \ne <1:second>$"
    ),
    r"(?:two )?distinct (?:points |vectors |numbers )?(R)": r"<1> with $<1:first> \ne <1:second>$",
    r"(R) (be|are) (smooth|strongly convex|lipschitz(?: continuous)?) with (?:parameters|constants) ([TR]) and ([TR])"
    r"(?: (?:, )?respectively)?": "<1> , $<1:first>$ <2> <3> with constant <4> and $<1:second>$ <2> <3> with "
    "constant <5>",
    r"(R) (?:are|be) related by (E)": "<1> satisfy <2>",
    r"(R) (be|are) (smooth|strongly convex|lipschitz(?: continuous)?) with (?:parameters|constants) (T)(?! and T| , T)"
    r"(?: (?:, )?respectively)?": (
        "<1> , $<1:first>$ <2> <3> with constant $<4:first>$ and $<1:second>$ <2> <3> with constant $<4:second>$"
    ),
    # Sets
    r"(?<=then )the (?:euclidean |orthogonal )?projection onto (T)(?= is )": r"$\Pi_{<1:only>}$",
    rf"([TR]) ((?:be|is) {SET})(?:of|with) diameter (?:at most|bounded by) (T)": (
        r"<1> <2> , and assume $\|\hat u - \hat v\| \le <3>$ for all $\hat u, \hat v \in <1:only>$"
    ),
    rf"([TR]) ((?:be|is) {SET})(?:containing|that contains|which contains) the origin": (
        r"<1> <2> with $0 \in <1:only>$"
    ),
    r"(?:the result of|the point obtained by|obtained by) projecting (M) onto": "the projection of <1> onto",
    r"(?:its|the) set of minimi[sz]ers is non ?empty": "it attains its minimum",
    r"the closed ball (T)": r"$\bar B<1:ball>$",
    r"the open ball (T)": r"$B^\circ<1:ball>$",
    r"the ball (T)": "<1>",
    **{
        rf"the {kind}(?:euclidean )?{words}": f"${letter}({centre}, {radius})$"
        for kind, letter in (("closed ", r"\bar B"), ("open ", r"B^\circ"), ("", "B"))
        for words, centre, radius in (
            (rf"ball of radius (T) {_AROUND} (T)", "<2>", "<1>"),
            (rf"ball of radius (T) {_AROUND} the origin", "0", "<1>"),
            ("unit ball(?= $| ,| and | then )", "0", "1"),
        )
    },
    r"(T) (?:lies? in|belongs? to) (T)(?= $| ,| and | then )": r"$<1> \in <2:round>$",
    # Numbers and matrices
    r"(?:all (?:of )?)?(?:its|the) gradients have norm at most|(?:every|each) gradient has norm at most": (
        "its gradient is bounded by"
    ),
    r"(R) (?:be |are )?(?:two )?(?:vectors |points )?of (?:the same|equal) (?:norm|length)": (
        r"<1> and $\|<1:first>\| = \|<1:second>\|$"
    ),
    r"(R) , (?:both|each|all) of (?=norm |length )": "<1> of",
    r"(?:never exceeds|(?:does not|cannot) exceed) (?=T)": "is at most",
    r"(?<=is )never (?=(?:larger|greater|smaller|less) than )": "no",
    r"([TRE]) is (?:at most|no (?:larger|greater) than|bounded by) (T) in (?:absolute value|norm|magnitude)": (
        r"<1> satisfies $\|<1:only>\| \le <2>$"
    ),
    r"(at most|at least|than|equal to|different from) zero": "<1> $0$",
    r"(at most|at least|than|equal to) one(?= $| ,| and| then)": "<1> $1$",
    r"with (?:its )?gradients? bounded (?:in norm )?by": "whose gradient is bounded by",
    r"(R) ((?:is|be) (?:a )?convex(?: function)?) (?:, )?(?:with|and has|and have) (?:all )?(?:its )?"
    r"subgradients (?:uniformly )?bounded (?:in norm )?by ([TR])": "$<1:total>$ <2> and lipschitz with constant <3>",
    r"with (?:spectral|operator|euclidean) norm (F)": "with <1:normed>",
    r"^(?:any|every|each|an?) ((?:[a-z]+ )*R (?:that|which) is [a-z ]+ with [a-z]+ ([TR]) [a-z ]+ with) the same "
    r"(?:constant|parameter|modulus)": "every <1> constant $<2:only>$",
    r"(gradient (?:of T )?is) bounded in norm by": "<1> bounded by",
    r"(M) equals (T)": "<1> is equal to <2>",
    r"(?<!of )(T) (?:is|lies) within (?:distance )?(T) of (T)": r"$\|<1> - (<3>)\| \le <2>$",
    r"the result (E) (?:is|lies) within (?:distance )?(T) of (T)": (
        r"the result <1> satisfies $\|<1:only> - (<3>)\| \le <2>$"
    ),
    r"(R) (?:within (?:distance )?|at distance at most )(T) (?:of|from) (T)": (
        r"<1> with $\|<1:only> - (<3>)\| \le <2>$"
    ),
    r"^for (any R with F) , where (R) , (?=we )": "given <2> , for <1> ,",
    r"(an? (?:real |symmetric )*)matrix of (?:size|dimension) (T)": "<1> $<2:shape>$ matrix",
    r"(an? (?:real |symmetric )*)(?:square )?matrix of order (T)": r"<1> $<2:letter> \times <2:letter>$ matrix",
    r"^(let (T) be an? [a-z T]*matrix (?:, )?and (?:suppose|assume) (?:that )?)it": "<1> <2>",
    r"(each|every|any|all) (T) in (T)": r"<1> $<2:only> \in <3:interval>$",
    r"(?:of|with) unit (?:length|norm)": "of length $1$",
    r"lies? (?=(?:strictly )?between T )": "is",
    r"(?<!strictly )between (T) and (T)": "somewhere between $[<1>, <2>]$",
    r"strictly between (T) and (T)": "in $(<1>, <2>)$",
    r"whose ((?:euclidean |spectral |operator )?norm|variance|second moment|diameter) is (at most|bounded by)": (
        "with <1> <2>"
    ),
    r"([TR]) be ((?:a )?(?:real )?symmetric (?:T )?(?:matrix )?)(?:with (?:all )?(?:its )?eigenvalues|"
    r"whose eigenvalues (?:all )?lie) in (T)": r"<1> be <2> such that $(<3:low>) I \preceq <1:only> \preceq "
    r"(<3:high>) I$",
    # Randomness
    r"stochastic gradient (with|such that|satisfying) (E)": "random vector <1> <2:mean>",
    rf"(T) be an? (?:unbiased )?stochastic gradient of ((?:an? (?:[a-z]+ )+)R) at (R) {THAT_IS}(E)": (
        "<3> , consider <2> , and let <1> be a random vector with <4:mean>"
    ),
    rf"be an? (?:unbiased )?stochastic gradient of T at T {THAT_IS}(E)": "be a random vector with <1:mean>",
    rf"be an? (?:unbiased )?stochastic gradient(?: of T)?(?: at T)? {THAT_IS}(?=a random vector )": "be",
    r"(a random vector (?:in T )?)(with E) , (with (?:second moment|variance) (?:at most|bounded by) T)": (
        "<1> <3> , <2>"
    ),
    r"(random vectors (?:in T )?)(?:, )?(?:each|both) with": "<1> with",
    r"whose (?:mean|expectation) is": "with mean",
    r"an? (T) - valued (random (?:variable|vector))": "a <2> in <1>",
    r"stochastic gradient (?:estimate |estimator )?(?=[TR] is unbiased )": "random vector",
    r"be (?:an? )?unbiased (?:estimator|estimate) of": "be a random vector with mean",
    r"be (?:an? )?unbiased stochastic gradient of (T) at (T)": r"be a random vector with mean $\nabla <1>(<2>)$",
    rf"is unbiased {THAT_IS}(?=E)": "satisfies",
    rf"has (?:a )?bounded (?:variance|second moment) {THAT_IS}(?=F)": "satisfies",
    r"(?:zero mean|mean zero|cent(?:e?red)) (random (?:vector|variable)(?: in T)?(?: [TR])?)": "<1> with mean $0$",
    r"(?:zero mean|mean zero)(?! random)": "mean $0$",
    r"(?:with|having) (?:a )?finite (?:second moment|variance)": "which is square integrable",
}
