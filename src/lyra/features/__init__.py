"""One folder for each kind of thing that Lyra keeps. Its `__init__` registers it.

actions.py defines what can be done. rules.py proposes those actions from English patterns,
checks.py from a model's suggestions, and context.py gives the feature's state to a prompt.
"""
