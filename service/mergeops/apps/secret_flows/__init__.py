"""Follows values into Secrets, secret stores and sensitive variables, and tells `secrets` where they come from.

A key need not say that its value is secret. `repository` finds such values in a commit's files without rendering
anything, and `charts` follows them through a chart's templates. `templated_values` follows them one step further back,
to the values of an environment.
"""
