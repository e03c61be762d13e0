"""Keeps account of what a template leaves to a variable, a command or a secret, none of which git holds.

Each `Unknown` has a fingerprint of the lines that it decides. A change that leaves those alone is fully reviewed. One
that adds or edits such a line, or anything in a branch that it may switch on, is listed as not reviewed.
"""

import posixpath
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from mergeops.apps.render.rendered import Gap, fingerprint_of
from mergeops.apps.tree import Tree
from mergeops.core.errors import InputError
from mergeops.core.resources import leaves
from mergeops.integrations.helmfile.templates.stand_ins import OUTSIDE_FUNCTIONS, STAND_IN, is_optional
from mergeops.integrations.helmfile.templates.syntax import Action, actions_in, blocks_in, calls_in
from mergeops.repo.snapshot import is_within

KEY = re.compile(r"""[ -]*["']?([\w.-]+)["']?:""")
# Through these, a stand-in comes out as it went in, and shows in the values.
PLAIN_WORDS = frozenset(
    ("requiredEnv", "env", "fetchSecretValue", "required", "quote", "squote", "trim", "|", "$", ".")
)
COMPARISONS = {
    "eq",
    "ne",
    "lt",
    "le",
    "gt",
    "ge",
    "has",
    "contains",
    "hasPrefix",
    "hasSuffix",
    "regexMatch",
    "semverCompare",
}
SYNTAX_ERROR = re.compile(r"is not closed|unexpected |not defined|missing value for")
MISSING_KEY = "has no entry for key"
PATH = re.compile(r"[\w.-]*[./][\w./-]*")


class UnknownError(InputError):
    """The files may well be right, but cannot be evaluated with what git holds."""


@dataclass(frozen=True)
class Unknown:
    subject: str
    """Such as "the variable REGION"."""
    path: str | None
    fingerprint: str
    hides: bool = False
    """It decides over lines that may not be in the rendering at all, so their removal does not show either."""

    @property
    def gap(self) -> Gap:
        reason = f"It depends on {self.subject}, which git does not hold. Check what that decides here."
        return Gap(reason, self.path, fingerprint=self.fingerprint, is_assumption=True)


def subject_of(name: str) -> str:
    """What a stand-in of this name stands for."""
    kind, _, rest = name.partition(":")
    if kind.startswith("ref+"):
        return f"the secret {name.partition('?')[0]}"
    subjects = {"exec": "the output of the command", "host": "the address of", "encrypted": "the decrypted text of"}
    return f"{subjects[kind]} {rest}" if kind in subjects and rest else f"the variable {name}"


def stand_ins_among(values: Any) -> Iterator[tuple[tuple[str, ...], str]]:
    """The name of each stand-in, with the keys that lead to it."""
    for path, value in leaves(values):
        keys = tuple(step for step in path if isinstance(step, str))
        yield from ((keys, name) for name in STAND_IN.findall(" ".join((*keys, str(value)))))


@dataclass
class Trail:
    """What has gone into a state or a release so far."""

    files: set[str] = field(default_factory=set)
    unknowns: dict[Unknown, None] = field(default_factory=dict)
    unknown_keys: dict[str, str] = field(default_factory=dict)
    """The names of the values that are not known, each with what it depends on."""
    lacks_structure: bool = False
    """A command, a secret or a variable may have been meant to give whole blocks of YAML."""
    lacks_secrets: bool = False
    """A file of secrets could not be read, so not even its keys are known."""

    def copy(self) -> "Trail":
        return replace(self, files=set(self.files), unknowns=dict(self.unknowns), unknown_keys=dict(self.unknown_keys))

    def add(self, *unknowns: Unknown) -> None:
        self.unknowns |= dict.fromkeys(unknowns)

    def error(self, message: str) -> InputError:
        """A failure that a stand-in may have caused is no fault of the repository's."""
        is_mistake = SYNTAX_ERROR.search(message) or (MISSING_KEY in message and not self.lacks_secrets)
        may_be_stand_in = self.lacks_structure or (bool(self.unknowns) and not is_mistake)
        return UnknownError(message) if may_be_stand_in or "$«" in message else InputError(message)

    def note_values(self, values: Any) -> None:
        self.unknown_keys |= {keys[-1]: subject_of(name) for keys, name in stand_ins_among(values) if keys}

    def note_templates(self, path: str, templates: Iterable[str], used_by: Callable[[str], object]) -> None:
        for template in templates:
            names = dict(self.unknown_keys)
            for action in actions_in(template):
                if subject := _unknown_in(action, names):
                    self._note_action(path, template, action, subject, names)
            self.add(*branches_in(template, path, names, used_by))

    def _note_action(self, path: str, template: str, action: Action, subject: str, names: dict[str, str]) -> None:
        words = action.words
        for at in (at for at, word in enumerate(words) if word in (":=", "=")):
            names |= dict.fromkeys((each for each in words[:at] if each.startswith("$")), subject)
        if all(each in PLAIN_WORDS or each.startswith((".", '"')) for each in words):
            return
        key = KEY.match(template, template.rfind("\n", 0, action.start) + 1)
        if key and "env" in words and is_optional(action):
            self.unknown_keys[key[1]] = subject
        self.lacks_structure |= not {"exec", "envExec", "fromYaml", "fromJson"}.isdisjoint(words)
        self.add(Unknown(subject, path, fingerprint_of(path, key and key[1], words)))


def branches_in(
    template: str,
    path: str,
    names: Mapping[str, str],
    used_by: Callable[[str], object],
    *,
    only_comparisons: bool = False,
) -> Iterator[Unknown]:
    """The blocks whose condition is not known. `used_by` gives what else a block's text brings in."""
    for block in blocks_in(template):
        conditions = [each for each in block.conditions if not only_comparisons or COMPARISONS.intersection(each.words)]
        if subject := next(filter(None, (_unknown_in(each, names) for each in conditions)), None):
            yield Unknown(subject, path, fingerprint_of(path, block.text, used_by(block.text)), hides=True)


def values_named(values: Any, text: str) -> list[object]:
    words = set(re.findall(r"[\w-]+", text))
    return [(path, value) for path, value in leaves(values) if not words.isdisjoint(path)]


def files_named(tree: Tree, folder: str, text: str) -> list[object]:
    """The blob of each file that a text names, by its own path or by that of a folder below or beside `folder`."""
    paths = {posixpath.normpath(posixpath.join(folder, each)) for each in PATH.findall(text)}
    named = (path for path in sorted(paths) if not is_within(folder, path))
    return [tree.files[each] for path in named for each in (path, *tree.under(path)) if each in tree.files]


def _unknown_in(action: Action, names: Mapping[str, str]) -> str | None:
    for function, argument in calls_in(action, tuple(OUTSIDE_FUNCTIONS)):
        if argument is None or function == "expandenv":
            return f"what `{function}` gives"
        kind = {"exec": "exec:", "getHostByName": "host:"}.get(function, "")
        return subject_of(kind + argument)
    mentioned = (part for word in action.words if word[0] in '.$"' for part in word.strip('"').split("."))
    return next((names[each] for each in mentioned if each in names), None)
