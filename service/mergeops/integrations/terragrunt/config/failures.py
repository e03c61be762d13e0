"""Explains why an expression in one of Terragrunt's files could not be evaluated."""

from mergeops.integrations.terraform.render import blocks
from mergeops.integrations.terraform.render.expressions import Failure
from mergeops.integrations.terraform.render.files import reads_files
from mergeops.integrations.terraform.render.values import describe
from mergeops.integrations.terragrunt.config.functions import READING
from mergeops.integrations.terragrunt.config.reader import CHECKOUT


def problem_of(failure: Failure) -> str | None:
    """A sentence, if it is a missing file or key. Terragrunt may accept other arguments than mergeops' functions do."""
    if is_missing_file(failure):
        named = ", ".join(map(describe, failure.operands[:1])).replace(f"{CHECKOUT}/", "")
        return f"`{failure.operation}({named})` finds no file in the repository."
    if failure.operation != "index":
        return None
    collection, key = failure.operands
    if not isinstance(collection.data, dict) or type(key.data) is not str:
        return None
    holder = blocks.address(failure.reference)
    return f"`{holder}` has no `{key.data}`." if holder else f"A map has no `{key.data}`."


def is_missing_file(failure: Failure) -> bool:
    name = failure.operation
    return name in (*READING, "find_in_parent_folders") or (reads_files(name) and name != "templatefile")
