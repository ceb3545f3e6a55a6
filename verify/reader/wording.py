"""Words that start or end a sentence, as data. The phrases within one are in `phrases`."""

ABBREVIATIONS = frozenset(["ie", "eg", "cf", "eq", "eqs", "resp", "wlog", "wrt", "st", "thm", "lem", "prop"])
STARTERS = frozenset(["let", "fix", "assume", "suppose", "define", "set", "then"])  # with a capital, even with no full stop
CONCLUDING = frozenset(["then", "moreover", "furthermore", "hence", "therefore", "show", "prove"])
