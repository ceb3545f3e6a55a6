"""Words that start or end a sentence, as data. The phrases within one are in `phrases`."""


def word_set(text: str) -> frozenset[str]:
    return frozenset(text.split())


ABBREVIATIONS = word_set("ie eg cf eq eqs resp wlog wrt st thm lem prop")
# With a capital, these start a sentence even where a full stop is missing.
STARTERS = word_set("let fix assume suppose define set then")
CONCLUDING = word_set("then moreover furthermore hence therefore show prove")
