"""Reads a plan that the team made, as `terraform show -json` prints it, so that the rules judge real values.

`matching` finds the root that it is for, whose own evaluation supplies the lines. `soundness` tells whether the plan
is whole, and made from this change.
"""
