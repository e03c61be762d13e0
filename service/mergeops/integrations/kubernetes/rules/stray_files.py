"""Finds a new file that lies among plain manifests and holds no object."""

import posixpath

from mergeops.apps.comparison import Comparison
from mergeops.apps.documents import MANIFEST_SUFFIXES, load
from mergeops.apps.render.rendered import is_object
from mergeops.apps.source_lines import rows_of
from mergeops.apps.targets import ManifestSource, Target
from mergeops.apps.trace import Cause
from mergeops.contracts.edit_rule import IdleEdit
from mergeops.contracts.rule import RuleSet
from mergeops.core.severity import Severity
from mergeops.repo.snapshot import split_lines

NO_OBJECT = "invalid/no-object"


def file_without_object(comparison: Comparison, path: str) -> tuple[Target, IdleEdit] | None:
    head, tree = comparison.head, comparison.head.tree
    documents = [each for each in load(tree.text(path)) if each is not None]
    if not documents or any(map(is_object, documents)) or posixpath.basename(path).startswith("."):
        return None
    beside = {each for each in tree.folders[posixpath.dirname(path)] if each.endswith(MANIFEST_SUFFIXES)}
    # A folder that already held other data is not applied as a whole.
    if not (earlier := beside & comparison.base.tree.files.keys()) or not earlier <= head.claimed:
        return None
    owner = next((each for each in head.targets if earlier & _plain_manifests(each)), None)
    if not owner:
        return None
    is_meant_as_object = any(isinstance(each, dict) and each.keys() & {"kind", "apiVersion"} for each in documents)
    severity: Severity = "high" if is_meant_as_object else "low"
    message = (
        "No document here has an `apiVersion` and a `kind`, so the file deploys nothing, "
        "and `kubectl apply` of its folder fails."
    )
    rows = rows_of(path, split_lines(tree.text(path)))
    row = next((each for each in rows if each.line.key), rows[0])
    return owner, IdleEdit(NO_OBJECT, severity, message, path, Cause(path, row.number, "head", row))


def _plain_manifests(target: Target) -> set[str]:
    return {path for each in target.sources if isinstance(each, ManifestSource) for path in each.paths}


RULES = RuleSet("kubernetes", {NO_OBJECT: "A new file among plain manifests holds no object."})
