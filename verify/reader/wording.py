"""Words that start or end a sentence, as data. The phrases within one are in `phrases`."""

ABBREVIATIONS = frozenset({"ie", "eg", "cf", "eq", "eqs", "resp", "wlog", "wrt", "st", "thm", "lem", "prop"})
# With a capital, these start a sentence even where a full stop is missing.
STARTERS = frozenset({"let", "fix", "assume", "suppose", "define", "set", "then"})
CONCLUDING = frozenset({"then", "moreover", "furthermore", "hence", "therefore", "show", "prove"})
