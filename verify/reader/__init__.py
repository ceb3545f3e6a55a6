"""Reads the lemmas and proofs of a LaTeX or Markdown document. Trusted as a reader.

A document's files become one stream of tokens that know their place, with its macros expanded. Its structure gives
passages: each statement, its proof, the assumptions, and the text around them. A passage becomes sentences of words
and formulas. Sentences and formulas are parsed by two grammars, with no regard to types; a second pass builds terms,
and lets types settle the notation.

Nothing is dropped in silence. What cannot be read is a fault with its place, and whatever might be a hypothesis that
was not understood is a doubt, under which nothing may be refuted. A formula with several readings gives one lemma
for each. No TeX is run. Lines are numbered in one sequence across all files, and `Sources` maps them back.

Files and macros
tokens        characters and commands with their places, faults, and the limits
timing        the limits on reading time
sources       which files may be read, and the numbers of their lines
stream        the tokens that are still to be read
macros        definitions, and the arguments of a use
conditionals  TeX's conditionals
preambles     includes, packages, and declarations of theorem environments
expansion     the expander, its groups and its limits

Structure and context
headings      data: the names of results; and their numbers
latex         the passages of a LaTeX file
markup        the markup of Markdown, Quarto and MyST
markdown      and the passages that it gives
passages      what those two find
directives    `verify:` comments, and `comments` for what each applies to
references    the assumptions, hypotheses and equations that a statement cites
surroundings  hypotheses that may stand outside a result, and `conventions` for those in words alone
prose         a passage as sentences of words and formulas
entries       one result, as a lemma for each reading
document      a whole document
answers       proofs in one document of the statements in another

Formulas
rows          a display without its layout
displays      its rows, as chains and remarks
notation      data: the symbols of formulas
decoration    removes what only changes a formula's looks
iterates      x^{(k)} and x^k, rewritten as x_k
letters       one spelling for each letter
lexer         a formula's tokens as the grammar's terminals
peg           runs a grammar
formulas      the grammar of formulas (formula.peg), and its untyped tree
usage         a first look: which letters are indices, sequences and random
scope         what each symbol means, and the choice among readings
names         which scripts belong to a symbol's name, and `scripts` for what the others do
expressions   the tree as a typed term, with `products` for what is written side by side
ranging       sums and limits
spans         finite lists such as x_1, …, x_n
extremes      minima, minimizers, projections and proximal points
chance        expectations, probabilities and integrals against a measure
regions       intervals and boxes
sets          spaces, named sets and balls
domains       functions that are defined on a set only
comparisons   what a relation says of its two sides
facts         relations, declarations and definitions
definitions   the value that a definition gives, and `templates` for a name with several arguments
sequences     recurrences, and indices with no written range

Statements
wording       data: words that start or end a sentence, or name a property
phrases       data: the phrases of statements
qualities     data: what each adjective and noun means
listing       lists and closing remarks
adverbs       what is taken out of a sentence, and what its author left out
methods       methods that are named in words, as recurrences
paraphrases   turns of phrase, and the plainer words that replace them; `objects` has more
rewriting     applies them
excerpts      the parts of a formula that those quote
glosses       words that a formula goes on to make precise
epithets      what a symbol is called where a formula defines or declares it
asides        notes and citations within a statement or proof
ambiguities   wording with two meanings, which is refused
phrasing      words and formulas as terminals
parsing       the grammar of sentences (sentence.peg)
syntax        commands, clauses and quantifiers
antecedents   what "it" and a named method refer to
describing    adjectives and nouns as clauses
predicates    noun phrases, verbs and quantifiers
sentences     how far each quantifier reaches
descriptions  what "be convex and L-smooth" says
assertions    what one clause declares, defines or states
quantifiers   "for all" and "with probability at least"
clauses       a sentence's commands, as hypotheses
conclusions   the parts of a claim
statement     hypotheses and the claim

Proofs
proof_wording data: the phrases of proofs, and `cues` for finding them
situations    words that may narrow a proof with no formula
commentary    whether every other word is accounted for, with `vocabulary` as its data
argument      cases, inductions and contradictions
suppositions  what each of those supposes
branches      the assumptions in force at one point
introductions what a proof defines and declares
proof         steps, and the prose that governs them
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
