"""Ratios of whole commands, in wall time. Cold means that the cache is a new, empty folder.

running    one command, with its time, memory and report
start_up   one lemma, against importing SymPy
library    the library with one worker and two, and its replay
generated  documents and suites of any size
growth     ten times the lemmas or the steps, and checking again
"""
