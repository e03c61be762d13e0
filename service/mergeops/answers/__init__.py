"""Exact answers: a value, a difference, a history or a list of uses, computed from renderings and with no model.

`queries` holds what can be asked, `results` what comes back, and `run` is the way in.
"""
