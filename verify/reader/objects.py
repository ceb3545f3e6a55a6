"""More paraphrases, as data: what is said of pairs, sets, numbers, matrices and random things. See `paraphrases`."""

from verify.reader.paraphrases import ADJECTIVES, SET, THAT_IS

_AROUND = "(?:around|about|cent(?:e?red) at|with cent(?:re|er))"

OF_OBJECTS = {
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
    r"(R) within (?:distance )?(T) of (T)": r"<1> with $\|<1:only> - (<3>)\| \le <2>$",
    r"^for (any R with F) , where (R) , (?=we )": "given <2> , for <1> ,",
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
