"""Evaluates Terragrunt's files with the Terraform evaluator, so that every value remembers its lines.

A `Reader` is one unit's view of the repository. A `Config` is one file, and `merging` lays it over those that it
includes. `functions` are Terragrunt's own. Whatever only a run could tell is unknown.
"""
