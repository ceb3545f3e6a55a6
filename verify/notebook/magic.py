"""The `%%verify` cell."""

import argparse
import keyword
import shlex
from collections.abc import Callable
from typing import Any, NoReturn

from IPython.core.error import UsageError
from IPython.core.magic import no_var_expand

from verify.engine.options import SETTING_RANGES, BadOption
from verify.notebook.cells import check_cell
from verify.results import Report


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise UsageError(f"{message}\n{self.format_usage().strip()}")


def _parser() -> _Parser:
    parser = _Parser(
        prog="%%verify",
        description="Checks the cell: results in LaTeX or Markdown, or the sentences of one statement and its proof.",
        add_help=False,
        argument_default=argparse.SUPPRESS,
    )
    parser.add_argument("--as", metavar="NAME", help="keep the report in this variable")
    parser.add_argument("--timeout", type=float, metavar="SECONDS", help="limit for each result")
    parser.add_argument("--preamble", metavar="FILE", help="take macros from this file")
    for name in ("jobs", *SETTING_RANGES):
        parser.add_argument(f"--{name.replace('_', '-')}", type=int, metavar="N", help="as for `verify check`")
    return parser


def cell_magic(shell: Any) -> Callable[[str, str], Report]:
    parser = _parser()

    def verify(line: str, cell: str) -> Report:
        words = shlex.shlex(line, posix=True)
        words.whitespace_split, words.escape = True, ""  # a backslash may be part of a path
        try:
            options = vars(parser.parse_args(list(words)))
        except ValueError as error:
            parser.error(str(error))
        name = options.pop("as", None)
        if name is not None and (not name.isidentifier() or keyword.iskeyword(name)):
            raise UsageError(f"--as needs the name of a variable, and {name!r} is not one")
        try:
            report = check_cell(cell, **options)
        except BadOption as error:
            raise UsageError(f"--{error.name.replace('_', '-')} must be {error.demand}") from None
        if name:
            shell.user_ns[name] = report
        return report

    verify.__doc__ = parser.format_help()
    no_var_expand(verify)  # type: ignore[no-untyped-call, unused-ignore]  # or IPython evaluates {…} and $…
    return verify
