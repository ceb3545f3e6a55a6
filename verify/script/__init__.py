"""A counterexample as a short Python script that checks it again with SymPy and mpmath alone. Not trusted.

The script defines the instance, and evaluates each hypothesis and both sides of the broken relation. A hypothesis
about every point or index is tried at a few, and the script says so. No text of a document becomes code: names are
rebuilt from their letters, and formulas are quoted as strings.

program      the script, from top to bottom
expressions  terms as Python
statements   formulas as Python
preamble     the functions that a script may need
"""

from verify.script.program import script

__all__ = ["script"]
