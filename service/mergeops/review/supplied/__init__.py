"""Reviews the plans and manifests that a team supplies. An integration reads each kind into `SuppliedTarget`s.

`judging` runs the rules on them, `tracing` finds the lines of the repository, and `credit` decides which changed files
they let count as reviewed.
"""
