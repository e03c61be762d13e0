"""Finds a key that a changed file has twice in one mapping. No rendering shows that, since only the last one counts."""

from collections import Counter
from collections.abc import Iterator

from mergeops.apps.comparison import Comparison, TargetChange
from mergeops.apps.documents import Node, parse
from mergeops.apps.trace import Tracer
from mergeops.apps.tree import Tree
from mergeops.contracts.rule import PlacedViolation, RuleSet, Violation
from mergeops.core.errors import InputError

Repeat = tuple[tuple[str, ...], int, int]
"""The keys that lead to it, the line of the value that is lost, and the line of the one that wins."""


def repeated_keys(comparison: Comparison, target: TargetChange, tracer: Tracer) -> Iterator[PlacedViolation]:
    resources = [each.resource for each in target.changes] or target.now.resources
    for path in target.paths if resources and not target.now.error else ():
        repeats = _repeats_in(comparison.head.tree, path)
        old = Counter(keys for keys, _, _ in _repeats_in(comparison.base.tree, path)) if repeats else Counter()
        for keys, lost, kept in repeats:
            causes = [tracer.nearest(path, line) for line in (kept, lost)]
            old[keys] -= 1
            if old[keys] < 0:
                cause = min(causes, key=lambda each: min(abs(each.line - kept), abs(each.line - lost)))
                message = (
                    f"`{keys[-1]}` is set on line {lost} and again on line {kept}. "
                    "Only the last one counts, and strict readers such as Kustomize reject a manifest that has both."
                )
                resource = next(
                    (each for each in resources if {each.kind, each.name} <= cause.document_names), resources[0]
                )
                yield PlacedViolation(Violation("yaml/repeated-key", "medium", (), message), resource, cause)


def _repeats_in(tree: Tree, path: str) -> list[Repeat]:
    # Both branches of a template's `if` may set a key.
    if not path.endswith((".yaml", ".yml")) or path not in tree.files or "templates" in path.split("/"):
        return []
    try:
        return [repeat for root in parse(tree.text(path)) for repeat in _repeats(root, ())]
    except InputError:
        return []


def _repeats(node: Node, keys: tuple[str, ...]) -> Iterator[Repeat]:
    if node.is_alias or node.is_merged or node.members is None:
        return
    if isinstance(node.members, list):
        yield from (repeat for item in node.members for repeat in _repeats(item, keys))
        return
    for name, member in node.members.items():
        lost = member.replaces
        if lost and lost.key and member.key and lost.value != member.value:
            yield (*keys, name), lost.key.line, member.key.line
        yield from _repeats(member, (*keys, name))


RULES = RuleSet("kubernetes", {"yaml/repeated-key": "A mapping has one key twice, so the first value is lost."})
