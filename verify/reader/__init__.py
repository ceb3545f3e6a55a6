"""Reads the lemmas and proofs of a LaTeX or Markdown document. Trusted as a reader.

A file becomes tokens that know their place. Its structure gives passages: each statement, its proof, and the text
around them. A passage becomes sentences of words and formulas. Sentences and formulas are parsed by two grammars,
with no regard to types; a second pass builds terms, and lets types settle the notation.

Nothing is dropped in silence. What cannot be read is a fault with its place, and whatever might be a hypothesis that
was not understood is a doubt, under which nothing may be refuted. A formula with several readings gives one lemma
for each. Macros are not expanded.

tokens       characters and commands with their places, faults, and the limits
latex        the passages of a LaTeX file
markdown     and of a Markdown file
passages     what those two find
prose        a passage as sentences of words and formulas
displays     the rows of a display, as chains and remarks
notation     data: the symbols of formulas
lexer        a formula's tokens as the grammar's terminals
formulas     the grammar of formulas (formula.lark), and its untyped tree
wording      data: the phrases of sentences
sentences    the grammar of sentences (sentence.lark)
usage        a first look: which letters are indices, sequences and random
scope        what each symbol means, and the choice among readings
names        which scripts belong to a symbol's name
expressions  the tree as a typed term, with `products` for what is written side by side
ranging      sums and limits
chance       expectations, probabilities and integrals against a measure
regions      intervals and boxes
facts        relations, declarations and definitions
sequences    recurrences, and indices with no written range
descriptions what "be convex and L-smooth" says
clauses      a sentence's clauses and quantifiers
statement    hypotheses and the claim
renaming     symbols that a proof gives a new meaning
proof        steps, and the prose that governs them
surroundings hypotheses that may stand outside a result
document     a whole file
"""

from verify.reader.document import SUFFIXES, Document, read_document, read_file, read_text
from verify.reader.entries import Entry, Reading
from verify.reader.passages import Part
from verify.reader.sources import MARKDOWN_SUFFIXES, Access, Sources
from verify.reader.tokens import Fault, Refused

__all__ = [
    "MARKDOWN_SUFFIXES",
    "SUFFIXES",
    "Access",
    "Document",
    "Entry",
    "Fault",
    "Part",
    "Reading",
    "Refused",
    "Sources",
    "read_document",
    "read_file",
    "read_text",
]
