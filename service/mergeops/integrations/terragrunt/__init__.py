"""Terragrunt, which mergeops reads and never runs.

`config` evaluates a unit's `terragrunt.hcl` with all that it includes and reads. `catalog` makes a target of each unit,
and `render` hands the unit's module, inputs and generated files to the Terraform evaluator, whose rules then apply.
"""

from mergeops.registry import Integration

INTEGRATION = Integration(
    name="terragrunt",
    requires=["terraform"],
    kinds=["terragrunt"],
    finder="catalog:TerragruntFinder",
    files=r"(^|/)terragrunt(\.stack)?\.hcl$",
    renderers={"terragrunt": "render.renderer:RENDERER", "terragrunt-stack": "render.renderer:UNREAD_RENDERER"},
    promoter="edit:promote",
    coverage=["coverage:changed_settings", "coverage:unseen_files"],
    target_rules=["rules:new_mistakes", "rules:idle_inputs"],
)
