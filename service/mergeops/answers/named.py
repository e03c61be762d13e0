"""Finds a field by what a person calls it: a variable's name, a path or the end of one, or some of its words."""

import difflib
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from mergeops.answers.deployed import Deployed
from mergeops.answers.fields import Field, fields_in, keys_of, variable_field, variable_name
from mergeops.apps.fields import Selector, Steps, path_in, spell
from mergeops.core.resources import Resource
from mergeops.kube.pod_specs import pod_spec_path
from mergeops.repo.search.words import stems

MAX_SUGGESTIONS = 8
# In `env[name=A]`, the key before `=` says nothing.
SEPARATOR = re.compile(r"""\[\w+=|[\s./\[\]"'\\]""")
VALUES_PREFIX = re.compile(r"^\.?(spec\.)?values\.(?=.)", re.IGNORECASE)


class Candidate(NamedTuple):
    resource: Resource
    steps: Steps

    @property
    def name(self) -> str:
        return variable_name(self.resource, self.steps) or keys_of(self.steps[-1:]) or keys_of(self.steps)


def fields_at_path(app: Deployed, wanted: str) -> list[Field]:
    """A field beats a block, an object beats the values behind it, and a whole path beats the end of one."""
    keys = _keys(VALUES_PREFIX.sub("", wanted))
    ranked = [(rank, each) for each in candidates(app) if keys and (rank := _rank(each, keys))]
    best = min((rank for rank, _ in ranked), default=None)
    return [as_field(app, each) for rank, each in ranked if rank == best]


def fields_with_words(app: Deployed, wanted: str) -> list[Field]:
    """Those whose own name has some of the words and the fewest others, with the rest of the words above it."""
    words, ranked = set(stems(wanted)), []
    for each in candidates(app):
        own = set(stems(each.name))
        if words & own and words <= own.union(stems(f"{each.resource.label} {spell(each.steps)}")):
            ranked.append(((len(words - own), each.resource.family == "values"), len(own - words), each))
    best = min((rank for rank, *_ in ranked), default=None)
    return [as_field(app, each) for rank, _, each in sorted(ranked, key=lambda each: each[:2]) if rank == best]


def suggestions(apps: Sequence[Deployed], wanted: str, also: Sequence[str]) -> list[str]:
    names = set(also)
    for each in (each for app in apps for each in candidates(app)):
        names.add(keys_of(each.steps) if "." in wanted and each.resource.family == "values" else each.name)
    by_spelling = {name.lower(): name for name in sorted(names)}
    close = [by_spelling[each] for each in difflib.get_close_matches(wanted.lower(), by_spelling, MAX_SUGGESTIONS, 0.7)]
    worded = (field.what for app in apps for field in fields_with_words(app, wanted))
    return [apps[0].redactor.text(each) for each in dict.fromkeys([*close, *worded]) if each != wanted][
        :MAX_SUGGESTIONS
    ]


def candidates(app: Deployed) -> Iterator[Candidate]:
    # A dependency's values are also among those of the chart that has it.
    dependencies = {key for each in app.settings if each.kind == "HelmValues" for key in each.body}
    objects = (each for each in app.objects if each.family != "values" or each.name not in dependencies)
    for resource in (*app.settings, *objects):
        if resource.kind != "CustomResourceDefinition" and resource.family != "chart":
            for steps, value in fields_in(resource.body):
                # The name of an item only repeats its place.
                if steps and steps[-2:] != (Selector("name", value), "name"):
                    yield Candidate(resource, steps)


def as_field(app: Deployed, candidate: Candidate) -> Field:
    resource, steps = candidate
    if name := variable_name(resource, steps):
        return variable_field(app, resource, steps, name)
    inside = steps
    if (pod := pod_spec_path(resource)) and steps[: len(pod)] == pod:
        inside = steps[len(pod) :]
    elif resource.kind in ("ConfigMap", "Secret") and steps[0] in ("data", "stringData"):
        return Field(app, resource, steps, keys_of(steps[1:]), app.neutral(resource.label))
    return Field(app, resource, steps, spell(inside), app.neutral(resource.label))


def _keys(text: str) -> list[str]:
    return [each for each in SEPARATOR.split(text) if each]


def _rank(candidate: Candidate, wanted: list[str]) -> tuple[bool, ...] | None:
    """None if it does not match. The lowest is the best."""
    resource, last = candidate.resource, wanted[-1].lower()
    address = {each.lower() for each in _keys(f"{resource.kind} {resource.name}")}
    if not (
        last in address or last.isdigit() or last in spell(candidate.steps).lower() or last == candidate.name.lower()
    ):
        return None
    is_values, ranks = resource.family == "values", []
    # The path may start with the resource, as in `Deployment/web spec.replicas` or `aws_db_instance.main.engine`.
    named = next((at for at, each in enumerate(wanted) if each.lower() not in address), len(wanted))
    for keys in (wanted[start:] for start in range(named + 1)):
        for spelling in _spellings(candidate):
            path, part = (f".{'.'.join([*each, ''])}" for each in (spelling, keys))
            if part.lower() in path.lower() and (keys or len(wanted) > 1):
                is_block = not keys or not path.lower().endswith(part.lower())
                is_inner = not path.lower().startswith(part.lower())
                ranks.append(
                    (is_block, is_values != (is_block and not is_inner), is_values and is_inner, part not in path)
                )
    return min(ranks, default=None)


def _spellings(candidate: Candidate) -> list[list[str]]:
    """With the items of lists by name, by index, and left out."""
    resource, steps = candidate
    by_name = [str(each.value if isinstance(each, Selector) else each) for each in steps]
    spellings = [by_name, [str(each) for each in path_in(resource.body, steps)], [keys_of(steps)]]
    if name := variable_name(resource, steps):
        spellings.append([*by_name[:-2], name])
    return [_keys(".".join(each)) for each in spellings]
