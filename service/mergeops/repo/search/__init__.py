"""Ranked search over a snapshot, with no index.

`query` turns a question into terms. `shortlist` scans every file once, to weigh those terms and choose the files that
are worth reading. `outline` gives each of their lines its key path, `scoring` rates the lines, and `passages` returns
the best stretches.
"""
