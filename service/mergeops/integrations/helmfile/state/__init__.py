"""Puts a helmfile together from its parts, as Helmfile does. The tests hold each step against the real program.

`loader` reads a helmfile with its bases and the helmfiles nested in it, for one environment. `environment` gives that
environment's values, and `releases` the releases that are installed in it. `merging` has the ways in which Helmfile
reads and merges YAML, and `files` finds and evaluates the files that a helmfile names.
"""
