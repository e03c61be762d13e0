"""Finds the real field behind the asker's words. Words that could mean two things mean none."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

from mergeops.answers.deployed import Deployed
from mergeops.answers.fields import keys_of, variable_name
from mergeops.answers.named import Candidate, as_field, candidates, fields_at_path
from mergeops.answers.queries import everyday_field
from mergeops.answers.questions.forms import Asks
from mergeops.repo.search.query import EQUIVALENT_STEMS, IDENTIFIER
from mergeops.repo.search.words import stems

# A command takes these as everyday fields. In a sentence they may mean something else: "which pods", "what env".
DOUBTFUL = frozenset({"pod", "pods", "env", "envs", "chart", "charts", "tags", "storage", "disk", "resources"})
REWORDED = {
    r"(?:number|count) of (?:instances|copies)": "replicas",
    r"(?:helm )?chart version|version of (?:the )?(?:helm )?chart": "chart version",
    r"(?:container|docker) image (tag|version)": "version",
    r"(?:container )?image (?:and|with) (?:tag|version)": "image",
    r"(?:public|external|ingress) (?:url|host|hostname|domain)s?": "hosts",
    r"(?:persistent volume(?: claim)?|data volume|pv) size": "storage size",
    r"size of (?:the )?(?:persistent )?(?:volume|pvc|disk)": "storage size",
    r"(cpu|memory) (?:requests? (?:and )?limits?|limits? (?:and )?requests?|requests?/limits?)": r"\1",
    r"(?:resource )?(?:requests?/limits?|limits? and requests?)": "requests and limits",
    r"(?:ram|mem) (request|limit)s?": r"memory \1",
    r"(?:cron ?job|cron|job) schedule": "schedule",
    r"build|release": "version",
    r"storageclass": "storage class",
}
COUNTED = re.compile(r"(?i)\b(?:pods|instances|copies|replicas)$")
MEASURED = re.compile(r"(?i)\b(?:storage|disk|(?:disk|storage) space)(?: request)?$")
AMOUNTS = ("cpu", "memory", "storage", "requests")
CALLED = re.compile(
    r"(?i)^(?:env(?:ironment)? )?(?:var(?:iable)?|setting) | (?:env(?:ironment)? )?(?:var(?:iable)?|setting|value)$"
)
# What a key's path may have without being asked: where settings are kept, and units.
UNSPOKEN = frozenset(
    stems("spec template containers config configuration settings global env extra vars data values default name")
    + stems("seconds secs minutes hours days ms")
)
LINKING = frozenset(stems("of the for"))


@dataclass(frozen=True)
class FieldName:
    name: str
    """As a query takes it."""
    part: str = ""
    """The workload or container whose values are meant, as in "the worker's memory"."""


def field_names(words: str, asks: Asks, apps: Sequence[Deployed]) -> list[FieldName]:
    """One for each field that is asked for. Empty unless all of them are clear."""
    if whole := _field_name(words, asks, apps):
        return [whole]
    # "CPU and memory limits" is two limits.
    both = re.fullmatch(r"(?i)(cpu|memory) (?:and )?(cpu|memory) (.+)", words)
    parts = [f"{both[1]} {both[3]}", f"{both[2]} {both[3]}"] if both else re.split(r"(?i) and (?:the )?", words)
    found = [name for each in parts if len(parts) > 1 and (name := _field_name(each, asks, apps))]
    return found if len(found) == len(parts) and not any(each.part for each in found) else []


def everyday_name(words: str, asks: Asks = "value") -> str | None:
    if asks == "number":
        return "replicas" if COUNTED.fullmatch(words) else None
    if asks == "amount" and MEASURED.fullmatch(words):
        return "storage"
    for wording, plain in REWORDED.items():
        if not words.isupper() and (found := re.fullmatch(wording, words.lower())):
            words = found.expand(plain)
    name = None if words.lower() in DOUBTFUL else everyday_field(words) or (words == "URL" and "hosts") or None
    return name if name and (asks != "amount" or name.startswith(AMOUNTS)) else None


def _field_name(words: str, asks: Asks, apps: Sequence[Deployed]) -> FieldName | None:
    # Terraform has no field that is always the version or the memory.
    has_everyday_fields = not any(each.target.is_terraform for each in apps)
    if has_everyday_fields and (everyday := everyday_name(words, asks)):
        return FieldName(everyday)
    words = CALLED.sub("", words)
    is_identifier = IDENTIFIER.fullmatch(words) or (words.isupper() and " " not in words)
    if is_identifier and not everyday_field(words) and any(fields_at_path(each, words) for each in apps):
        return FieldName(words)
    # "Enable caching for web" is no question.
    if asks != "name" and (key := _only_key(words, apps)):
        return FieldName(key)
    return _of_part(words, asks) if has_everyday_fields else None


def _of_part(words: str, asks: Asks) -> FieldName | None:
    """Whether there is such a part is seen only in the values."""
    if asks in ("history", "switch"):
        return None
    if (inverted := re.fullmatch(r"(?i)(.+?) (?:of|for) (?:the )?(\S+)", words)) and (
        name := everyday_name(inverted[1], asks)
    ):
        return FieldName(name, inverted[2])
    part, _, rest = words.partition(" ")
    return FieldName(name, part) if rest and (name := everyday_name(rest, asks)) else None


def _only_key(words: str, apps: Sequence[Deployed]) -> str | None:
    """The key whose path has all of the words, and no others that matter.

    A chart's value and the variable that it becomes are two such keys. They count as one if their values agree.
    """
    asked = meanings(words) - LINKING
    unspoken = meanings(" ".join([*UNSPOKEN, apps[0].target.app]))
    if asked <= unspoken:
        return None
    values: dict[str, set[tuple[Deployed, str]]] = {}
    for app in apps:
        for each in candidates(app):
            if not asked <= (said := meanings(path := _path(each))):
                continue
            if said - asked <= unspoken:
                values.setdefault(path, set()).add((app, str(as_field(app, each).value).lower()))
            elif len(asked) == 1:
                # Among several timeouts, "the timeout" is none.
                return None
    widest = max(values, key=lambda path: len(values[path]), default=None)
    return widest if widest and all(each <= values[widest] for each in values.values()) else None


def _path(candidate: Candidate) -> str:
    return variable_name(*candidate) or keys_of(candidate.steps)


@lru_cache(maxsize=10_000)
def meanings(text: str) -> frozenset[str]:
    """Its stems, with one for all that stand for each other."""
    return frozenset(EQUIVALENT_STEMS.get(each, [each])[0] for each in stems(text))
