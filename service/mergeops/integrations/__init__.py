"""One package for each outside system, with all that mergeops knows about it.

A package's `__init__.py` is its manifest, described in `mergeops.registry`. Its parts have the same names everywhere:
`client` reads the system, `writer` changes it, `tools` are for the model, `actions` go into plans, `checks` verify
them, `rules` judge changes, `policy` limits plans, `render` turns files into objects, and `deploy` delivers them.
"""
