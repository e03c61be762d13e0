"""Finds secrets that a PR writes into a chart's values. They have leaked even if no template uses them."""

from collections.abc import Iterator
from contextlib import suppress
from functools import cache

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


class WrittenSecrets:
    """Each file is read once, however many targets take it."""

    def __init__(self, comparison: Comparison, redactor: Redactor) -> None:
        self._redactor = redactor
        self._before = cache(lambda path: list(_secrets(comparison.base.tree, path)))
        self._after = cache(lambda path: list(_secrets(comparison.head.tree, path)))

    def hits_in(self, target: TargetChange) -> Iterator[Hit]:
        for path in sorted(values_files(target.target).intersection(target.paths)):
            for violation, line in self._after(path):
                if rank(violation.severity) >= rank("high") and not self._was_written(violation, target):
                    finding = Finding(
                        rule=violation.rule,
                        severity=violation.severity,
                        path=path,
                        line=line,
                        resource=f"HelmValues/{target.target.app}",
                        message=self._redactor.text(violation.message),
                    )
                    yield Hit(finding, target.target, (path, "head", line))

    def _was_written(self, violation: Violation, target: TargetChange) -> bool:
        """One that only moves from another file is not new."""
        return any(each.subject == violation.subject for path in target.paths for each, _ in self._before(path))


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
