"""Approves, executes and verifies a merged plan. Only this package holds the right to write to a cluster.

`merged_plan` works the plan out again from the commits that landed. `approval` compares that with what was checked, and
judges who merged it. `execute` runs the live steps through the writers that `clusters` builds, and `verify` watches the
plan's checks until it has a result. No model takes part.
"""
