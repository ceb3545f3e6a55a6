"""A name with several arguments, such as D(x, y). No term stands for it, so it is written out at each use."""

from collections.abc import Sequence
from typing import NamedTuple

from verify.reader.tokens import Token, Unread
from verify.terms import Term, as_term, build, substitute


class Template(NamedTuple):
    parameters: Sequence[Term]
    body: Term

    def at(self, arguments: Sequence[Term], place: Token) -> Term:
        if len(arguments) != len(self.parameters):
            raise Unread(f"this takes {len(self.parameters)} arguments", place)
        values = {}
        for parameter, argument in zip(self.parameters, arguments, strict=True):
            values[parameter] = build.zero(parameter.sort) if argument is as_term(0) else argument
            if values[parameter].sort != parameter.sort:
                raise Unread(f"an argument is {argument.sort}, and not {parameter.sort}", place)
        return substitute(self.body, values)
