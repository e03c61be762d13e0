"""Finds an ExternalSecret whose template reads a key that it does not fetch."""

import re
from collections.abc import Iterator

from mergeops.contracts.node import body
from mergeops.contracts.references import UNRESOLVED, each_at, names_in
from mergeops.contracts.rule import RuleSet, Violation
from mergeops.core.resources import Resource
from mergeops.core.spelling import similar

ACTION = re.compile(r"\{\{(.*?)\}\}", re.DOTALL)
FIELD = re.compile(r"(?<![\w)$.])\.([A-Za-z_]\w*)")
QUOTED = re.compile(r'"(?:[^"\\]|\\.)*"|`[^`]*`')
# Inside these, a dot no longer stands for the fetched keys, or a missing key may be meant.
INDIRECT = re.compile(r"\b(range|with|define|if|default)\b")


def unfetched_keys(resource: Resource) -> Iterator[Violation]:
    spec = body(resource).at("spec")
    if (resource.group, resource.kind) != ("external-secrets.io", "ExternalSecret") or spec.at("dataFrom"):
        return
    fetched = names_in(each_at(spec, "data.*.secretKey"))
    for entry in spec.at("target", "template", "data") if fetched else ():
        code = QUOTED.sub("", " ".join(ACTION.findall(entry.text)))
        for key in () if INDIRECT.search(code) else dict.fromkeys(FIELD.findall(code)):
            if key not in fetched:
                nearest = f" The nearest is `{meant}`." if (meant := similar(key, fetched)) else ""
                message = (
                    f"The template of {resource.label} reads `.{key}`, which no `secretKey` provides. "
                    f"Its Secret will not be created or refreshed.{nearest}"
                )
                yield Violation(UNRESOLVED, "high", entry.path, message, key, in_plan="warning")


RULES = RuleSet("kubernetes", state=[unfetched_keys])
