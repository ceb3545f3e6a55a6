"""`pytest --verify`: each result of a suite or document is a test.

Before pytest walks its arguments, they are planned together, as `verify check` would plan them. Each test then sends
its result to one worker, which lives until the run ends. Under xdist every process plans, and has a worker, for itself.

entry     the options. It is installed as the top-level package `_verify_pytest`, and is all that other runs load
settings  the options and ini keys, to the engine's limits
finding   which files are read, and which of them owns each result
nodes     files and results as pytest's nodes, and verdicts as its outcomes
hooks     the plugin that `--verify` registers
"""
