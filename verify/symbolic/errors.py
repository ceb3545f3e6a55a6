"""The language's one error, and where the author's code is."""

import sys

from verify.terms import IllTyped, Source


class LanguageError(IllTyped):
    """A mistake in a lemma as written. The message is one line."""


def author_source() -> Source:
    """The line being run in the nearest caller outside this package."""
    frame = sys._getframe()
    while frame.f_back and frame.f_globals.get("__package__") == __package__:
        frame = frame.f_back
    return Source(frame.f_code.co_filename, frame.f_lineno)
