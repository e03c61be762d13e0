"""Finds annotations and labels that are a slip away from one that a controller acts on."""

from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache

from mergeops.contracts.rule import RuleSet, Violation
from mergeops.core.resources import Resource
from mergeops.core.spelling import mistyped
from mergeops.integrations.kubernetes.rules.known_annotations import KNOWN
from mergeops.integrations.kubernetes.rules.pod_parts import Part
from mergeops.integrations.kubernetes.rules.sections import NOT_SETTINGS, sections, setting_name

MISSPELT = "effect/misspelt-annotation"


def marks_of(resource: Resource) -> Iterator[Part]:
    """Its mappings of annotations, labels and node selectors, at any depth."""
    metadata_alone = replace(resource, kind="", body={"metadata": resource.body.get("metadata")})
    found = sections(metadata_alone if resource.kind in NOT_SETTINGS else resource)
    return (each for each in found if each.node.key.lower().endswith(("annotations", "labels", "nodeselector")))


def misspelt_annotations(resource: Resource) -> Iterator[Violation]:
    for section in marks_of(resource):
        for entry in section.node:
            if (meant := _meant(entry.key)) and meant not in section.node.value:
                effect = "no node matches" if section.node.key.endswith("Selector") else "nothing acts on it"
                message = f"`{entry.key}` is not spelt as its controller expects, so {effect}. Did you mean `{meant}`?"
                subject = setting_name(section, entry.key)
                yield Violation(MISSPELT, "medium", entry.path, message, subject, in_plan="warning")


@lru_cache(maxsize=1024)
def _meant(key: str) -> str | None:
    """Either the prefix or the name may be mistyped, but the other must be right."""
    prefix, _, name = key.rpartition("/")
    if prefix in KNOWN:
        right_name = None if name in KNOWN[prefix] else mistyped(name, KNOWN[prefix])
        return right_name and f"{prefix}/{right_name}"
    right_prefix = mistyped(prefix, (each for each, names in KNOWN.items() if name in names))
    return right_prefix and f"{right_prefix}/{name}"


RULES = RuleSet(
    "kubernetes",
    {MISSPELT: "A well-known annotation, label or option is misspelt, so nothing acts on it."},
    state=[misspelt_annotations],
)
