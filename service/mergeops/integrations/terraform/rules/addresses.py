"""Whether a resource that is missing after a change is really gone."""

import re

from mergeops.contracts.rule import Transition
from mergeops.core.resources import Resource, Unknown
from mergeops.integrations.terraform.render.evaluate import MODULE_SOURCE

INSTANCE_KEY = re.compile(r'\[(?:"(?:[^"\\]|\\.)*"|[^\]]*)\]')
# How a setting that is a resource of its own names what it belongs to.
OWNER_ARGUMENTS = ("bucket", "file_system_id")


def may_live_on(removed: Resource, change: Transition) -> bool:
    """It may when Terraform moves it by itself, or when it now lies within something that is not known in detail."""
    block = _block_of(removed)
    for other in change.all_after:
        if other.kind == removed.kind and other.name.removesuffix("[0]") == removed.name.removesuffix("[0]"):
            return removed.kind != "module"  # Adding or dropping `count` moves a resource, but not a module.
        if other.kind == MODULE_SOURCE and removed.kind == "module" and _block_of(other) == block:
            return True  # The module could not be read before, and now its resources stand in place of its arguments.
        is_undecided = isinstance(other.body.get("count") or other.body.get("for_each"), Unknown)
        if is_undecided and f"{block}.".startswith(f"{_block_of(other)}."):
            return True
        if other.kind == "module" and "source" in other.body and removed.name.startswith(f"{other.name}."):
            return True
    if "[*]" in removed.name:
        return any(_block_of(other) == block for other in change.all_after)
    return False


def is_left_behind(setting: Resource, change: Transition) -> bool:
    """Whether the removal of a setting, such as a bucket's versioning, leaves its owner in place and without it."""
    owner, remaining = _owner(setting), {other.name for other in change.all_after}
    if any(_names(owner, other) and other.name not in remaining for other in change.all_before):
        return False
    is_replaced = any(other.kind == setting.kind and _owner(other) == owner for other in change.all_after)
    return not is_replaced and not may_live_on(setting, change)


def settings_of(owner: Resource, change: Transition) -> list[Resource]:
    return [other for other in change.all_after if _names(_owner(other), owner)]


def _block_of(resource: Resource) -> str:
    return INSTANCE_KEY.sub("", resource.name)


def _owner(setting: Resource) -> object:
    return next((setting.body[name] for name in OWNER_ARGUMENTS if name in setting.body), None)


def _names(reference: object, resource: Resource) -> bool:
    if isinstance(reference, Unknown) and reference.expression.startswith(f"{resource.name}."):
        return True
    own_name = resource.body.get("bucket") if resource.kind == "aws_s3_bucket" else None
    is_planned_owner = resource.planned and resource.kind == "aws_efs_file_system"
    return reference is not None and reference == (resource.body.get("id") if is_planned_owner else own_name)
