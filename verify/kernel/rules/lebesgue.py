"""The space L², and Fréchet derivatives from a bound on the remainder."""

from verify.kernel.rules.rule import Rule

RULES: tuple[Rule, ...] = ()
