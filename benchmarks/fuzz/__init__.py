"""Generated input for the readers and the replay loader: `python -m benchmarks.fuzz --inputs N --seed S`.

Each input is made from the seed and its own number alone, so one can be run again with `--only`.

documents   LaTeX and Markdown from a grammar, and mutants of the project's own files
reading     what must hold of any document that is read
formulas    well-typed formulas, which must be read back with their values
reports     mutants of a JSON report, which must not replay as something else
running     one input, and the counts over many
"""
