"""Finds a key that is written twice in one mapping."""

from collections.abc import Iterator

import yaml

from mergeops.apps.comparison import Comparison, TargetChange
from mergeops.apps.key_lines import KeyLines
from mergeops.apps.source_lines import Row
from mergeops.apps.trace import Tracer
from mergeops.contracts.edit_rule import EditedSetting, IdleEdit, certain
from mergeops.contracts.rule import RuleSet

DUPLICATE_KEY = "effect/duplicate-key"
# A string under one of these keys is YAML too.
EMBEDDING_KEYS = ("values", "patch", ".yaml", ".yml")


def duplicate_keys(comparison: Comparison, target: TargetChange, tracer: Tracer) -> Iterator[EditedSetting]:
    for path in {edit.path for edit in tracer.edits if edit.added and edit.path.endswith((".yaml", ".yml"))}:
        lines = tracer.lines_of(path)
        for first, second in lines.repeated_keys:
            lost, kept = lines.block(first), lines.block(second)
            cause = tracer.first_added([second, first, *lost])
            is_lost = not {each.text for each in lost} <= {each.text for each in kept} and first.value not in (
                "{}",
                "[]",
            )
            if cause and is_lost and _is_one_mapping(lines, first, second):
                message = (
                    f"`{first.line.key}` is written twice in one mapping, on lines {first.number} and {second.number}, "
                    "so the first value is lost. Merge the two."
                )
                yield certain(IdleEdit(DUPLICATE_KEY, "medium", message, target.target.app, cause))


def _is_one_mapping(lines: KeyLines, first: Row, second: Row) -> bool:
    """The outline goes by indentation alone. This rules out a script's lines, and the two branches of a template."""
    texts = [scope for scope in first.scopes[1:] if scope.value.startswith(("|", ">"))]
    if not all(each.key.endswith(EMBEDDING_KEYS) for each in texts):
        return False
    between = [each.text for each in lines.rows[first.number - 1 : second.number]]
    if any(text.lstrip().startswith(("{{", "{%", "---")) for text in between):
        return False
    # The first key may stand after the dash of a list's item.
    column = first.text.index(first.line.key) - first.text.lstrip("- ").index(first.line.key)
    snippet = "\n".join([" " * column + first.text[column:], *between[1:]]).replace("{{", "((").replace("}}", "))")
    try:
        return _top_keys(snippet).count(first.line.key) > 1
    except yaml.YAMLError:
        return False


def _top_keys(text: str) -> list[str]:
    """Scanning leaves aliases alone, whose anchors may stand outside the text."""
    keys, depth, is_key = [], 0, False
    for token in yaml.scan(text, yaml.CSafeLoader):
        name = type(token).__name__
        depth += name.endswith(("MappingStartToken", "SequenceStartToken"))
        depth -= name.endswith(("BlockEndToken", "MappingEndToken", "SequenceEndToken"))
        if is_key and depth == 1 and isinstance(token, yaml.ScalarToken):
            keys.append(token.value)
        is_key = isinstance(token, yaml.KeyToken)
    return keys


RULES = RuleSet("kubernetes", {DUPLICATE_KEY: "A key is written twice in one mapping, so its first value is lost."})
