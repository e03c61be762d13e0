"""Finds what `terraform validate` and `terraform plan` would reject, as far as that needs no provider and no state.

`references` and `declarations` read a module's text, so what they find holds for any input. `variables` and
`operations` look at one evaluation, with one choice of tfvars files. Each gives `Mistake`s. The rule in
`rules.mistakes` looks for them on both sides of a change, and reports the new ones.
"""
