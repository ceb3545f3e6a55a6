"""Renders the data of `verify.results`. It holds no mathematics, and text from the input stays text.

certificate  a kernel theorem's certificate, in words
evidence     what is said about a verdict, in every format
coverage     how much of the documents was checked, and what stands in the way
arrangement  what a report leads with, and what it leaves out of a long document
suspicion    an instance under a partial context, in a few lines
as_github    annotations for GitHub Actions
as_html      the HTML report, from `templates`
templating   the set-up that all HTML templates share
typeset      a formula as HTML
mathml       a formula that came from a term, as MathML
plots        a counterexample's plots, as SVG
graph        which result cites which, laid out
as_json      the JSON report
as_junit     the JUnit report
as_markdown  the Markdown report
as_scripts   the counterexamples' scripts, by file name
destination  the file that a report goes to
page         plain lines on a terminal
detail       one result in full: its statement, verdicts and evidence
summary      the table, notes and totals of a run
rules        the list of trusted rules
"""
