"""Renders a unit as Terragrunt would run it.

`folder` lays the unit's own and `generated` files over its module, `variables` works out what Terraform is given, and
`settings` keeps the rest of the unit, such as its hooks and its backend, as one more resource.
"""
