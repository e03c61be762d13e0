"""Finds secrets that a PR writes into a chart's values. They have leaked even if no template uses them."""

from collections.abc import Iterator
from contextlib import suppress

from mergeops.apps.comparison import Comparison, TargetChange
from mergeops.apps.display import values_files
from mergeops.apps.documents import TextNode, parse
from mergeops.apps.tree import Tree
from mergeops.contracts.rule import StateRule, Violation
from mergeops.core.errors import InputError
from mergeops.core.resources import Resource, dig
from mergeops.core.severity import rank
from mergeops.registry import integrations
from mergeops.review.findings import Hit
from mergeops.review.result import Finding
from mergeops.secrets.redactor import Redactor


def written_secrets(comparison: Comparison, target: TargetChange, redactor: Redactor) -> Iterator[Hit]:
    changed = sorted(values_files(target.target).intersection(target.paths))
    if not changed:
        return
    # One that only moves from another file is not new.
    known = {each.subject for path in target.paths for each, _ in _secrets(comparison.base.tree, path)}
    for path in changed:
        for violation, line in _secrets(comparison.head.tree, path):
            if violation.subject not in known and rank(violation.severity) >= rank("high"):
                finding = Finding(
                    rule=violation.rule,
                    severity=violation.severity,
                    path=path,
                    line=line,
                    resource=f"HelmValues/{target.target.app}",
                    message=redactor.text(violation.message),
                )
                yield Hit(finding, target.target, (path, "head", line))


def _secrets(tree: Tree, path: str) -> Iterator[tuple[Violation, int]]:
    """A file that is missing or broken has none; rendering reports it."""
    rules: list[StateRule] = [each.load(rule) for each in integrations() for rule in each.values_file_rules]
    with suppress(InputError):
        for root in (each for each in parse(tree.text(path)) if isinstance(each.value, dict)):
            values = Resource("values", "HelmValues", path, root.value)
            yield from ((each, _line_of(root, each)) for rule in rules for each in rule(values))


def _line_of(node: TextNode, violation: Violation) -> int:
    for step in violation.field:
        node = dig(node.members, step)
    return node.line
