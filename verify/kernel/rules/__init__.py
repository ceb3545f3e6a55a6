"""The trusted rules: textbook facts, stated as the lemmas of a user are."""

from types import MappingProxyType

from verify.kernel.rules import analysis, expectations, lebesgue, sequences
from verify.kernel.rules.rule import Rule

RULES = MappingProxyType(
    {rule.name: rule for topic in (analysis, sequences, expectations, lebesgue) for rule in topic.RULES}
)

__all__ = ["RULES", "Rule"]
