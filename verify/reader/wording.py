"""Words that start or end a sentence, or name a property. The phrases within a sentence are in `phrases`."""

import re


def word_set(text: str) -> frozenset[str]:
    return frozenset(text.split())


ABBREVIATIONS = word_set("ie eg cf eq eqs resp wlog wrt st thm lem prop")
# With a capital, these start a sentence even where a full stop is missing.
STARTERS = word_set("let fix assume suppose define set then")
CONCLUDING = word_set("then moreover furthermore hence therefore show prove")
# Text outside a statement that names one of these properties may be adding it, unless the statement has it too.
PROPERTY_WORDS = word_set(
    "convex concave strongly smooth lipschitz bounded nonnegative positive symmetric unit normalized normalised "
    "unbiased quadratics small exceed exceeds"
)


def properties_named(written: str) -> frozenset[str]:
    """A smooth function is often said to have a Lipschitz gradient, and the other way round."""
    named = PROPERTY_WORDS.intersection(re.findall("[a-z]+", written.lower()))
    return named if named.isdisjoint({"smooth", "lipschitz"}) else named | {"smooth", "lipschitz"}
