"""Approves, executes and verifies a merged plan. Only this package holds the right to write to a cluster.

`merged_plan` works the plan out again from the commits that landed. `approval` compares that with what was checked, and
judges who merged it. `execute` runs the live steps through the writers that `clusters` builds. No model takes part.

Verification knows no plan. `touched` says which objects a change is about, and which checks follow from their kinds.
`baseline` notes how they were before it. `look` observes the checks once, and `outcome` turns a look into results, with
what `rule_findings` adds. Only `verify` waits. `merges` does the same for a merge that is no plan.
"""
