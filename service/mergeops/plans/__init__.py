"""Turns actions into a plan: the edits, their risk, how they are delivered, and the checks that will prove them.

`ops` reads the actions. `build` makes their edits in a new commit, pins what live actions assume, and hands the result
to `derive`. From the plan's intent and the two commits, `derive` works out everything else: the `deliveries`, the
`effects` in git and live, the review's findings, the `denials` and the `risk`. It ends with the `digest`.

The same derivation runs when a plan is made, when its pull request is checked, and after the merge. The plan file is
therefore never trusted: a plan is applied only if its digest comes out the same. What is particular to a system comes
from that system's actions, deployer and policy, through the registry.
"""
