"""Decides whether a command line only reads. It runs nothing; `tools.commands` does that.

`verdict.judge` has `shell` parse the line into pipelines of literal words. Each pipeline must be one read by `aws`,
`az`, `gcloud` or `kubectl`, followed by `filters`. Programs, subcommands and flags are all allow-lists.
"""
