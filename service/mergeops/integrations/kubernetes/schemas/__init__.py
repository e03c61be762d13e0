"""Finds the schema of a Kubernetes object, and compares the object with it.

`built_in` has the schemas of Kubernetes' own kinds, and `custom` finds those of the others. `walk` compares an object
with either sort, and gives a `Problem` for each difference. The rules in `rules/validation` turn those into findings.
"""
