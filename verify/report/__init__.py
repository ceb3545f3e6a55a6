"""Renders the data of `verify.results`. It holds no mathematics, and text from the input stays text.

certificate  a kernel theorem's certificate, in words
as_json      the JSON report
page         plain lines on a terminal
detail       one result in full: its statement, verdicts and evidence
summary      the terminal report of a run
rules        the list of trusted rules
"""
