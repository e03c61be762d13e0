"""Substitutes variables as kustomize-controller does: in the YAML text of each object, which is then read again.

An expression whose value git does not tell stays as it is written. Each use of one is a gap with a fingerprint of
its own, so only a change that adds a use, or changes the hidden value, is left unreviewed.
"""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

from mergeops.apps.documents import YamlError, load
from mergeops.apps.render.rendered import DOCUMENT_START, Gap, Rendered, as_resources, fingerprint_of
from mergeops.apps.source_lines import as_written
from mergeops.core.errors import InputError
from mergeops.core.resources import Resource, dig, items_at, leaves
from mergeops.integrations.flux.render.envsubst import (
    DEFAULT_OPERATORS,
    MAX_VALUE_CHARS,
    Expression,
    SubstitutionError,
    apply_operator,
    parse,
)
from mergeops.integrations.flux.render.referents import Referent

SWITCH = "kustomize.toolkit.fluxcd.io/substitute"
VALID_NAME = re.compile(r"[A-Za-z_][A-Za-z0-9_]*")


@dataclass(frozen=True)
class Variable:
    name: str
    value: str | None
    """None if it is secret or encrypted, or itself holds a variable."""
    holder: str = ""
    """Such as `ConfigMap settings`. Empty for one in `substitute`."""
    digest: str = ""
    """Of a value that is not known."""
    overridable_by: tuple[str, ...] = ()
    """The later holders that are not in git."""


@dataclass(frozen=True)
class Variables:
    defined: tuple[Variable, ...] = ()
    unseen_holders: tuple[str, ...] = ()
    """The ConfigMaps and Secrets that are not in git, and so may define any variable."""
    is_certain: bool = True
    """False if Flux may find no variable at all, in which case it substitutes nothing."""


def variables_of(post_build: Any, find: Callable[[str, str], Referent | None]) -> Variables | None:
    """None if Flux substitutes nothing. `find` gives an object in the Kustomization's namespace by kind and name."""
    references = [each for _, each in items_at(post_build, "substituteFrom")]
    holders = [f"{dig(each, 'kind')} {dig(each, 'name')}" for each in references]
    referents = [find(str(dig(each, "kind")), str(dig(each, "name"))) for each in references]
    unseen = [at for at, referent in enumerate(referents) if not referent]

    defined: dict[str, Variable] = {}
    for at, referent in enumerate(referents):
        if referent:
            later = tuple(holders[each] for each in unseen if each > at)
            defined |= {each.name: each for each in _held_by(referent, holders[at], later)}
    for path, value in items_at(post_build, "substitute"):
        name = str(path[-1])
        defined[name] = Variable(name, "" if value is None else as_written(value).replace("\n", ""))

    is_required = any(not dig(references[at], "optional") for at in unseen)
    is_certain = bool(defined) or is_required or dig(post_build, "substituteStrategy") == "Always"
    if not is_certain and not unseen:
        return None
    return Variables(tuple(defined[name] for name in sorted(defined)), tuple(holders[at] for at in unseen), is_certain)


def _held_by(referent: Referent, holder: str, later: tuple[str, ...]) -> list[Variable]:
    variables = [Variable(name, None, holder, hidden["digest"]) for name, hidden in referent.hidden.items()]
    for name, text in referent.data.items():
        if "${" in text:
            variables.append(Variable(name, None, holder, fingerprint_of(text)))
        else:
            variables.append(Variable(name, text.replace("\n", ""), holder, overridable_by=later))
    return variables


class Expansion:
    """One text with its variables substituted, and an account of those that had no known value."""

    def __init__(self, text: str, variables: Variables) -> None:
        self._variables = variables
        self.defined = {each.name: each for each in variables.defined}
        self.kept: list[tuple[str, str]] = []
        """The name of each variable whose value is unknown, with the expression that was left in its place."""
        self.blanked: set[str] = set()
        self.overridable_by: set[str] = set()
        values, size = [], 0
        for part in parse(text):
            values.append(self._value(part))
            size += len(values[-1])
            if size > len(text) + MAX_VALUE_CHARS:
                raise SubstitutionError(f"its variables add more than {MAX_VALUE_CHARS:,} characters")
        self.text = "".join(values)

    def _value(self, part: str | Expression) -> str:
        if isinstance(part, str):
            return part
        value = self._value_of_variable(part.name)
        has_default = part.operator in DEFAULT_OPERATORS
        if value and has_default:
            return value
        kept_before = len(self.kept)
        arguments = [self._value(each) for each in part.arguments]
        if value is None:
            written = f"${{{part.name}{part.operator}{''.join(arguments)}}}" if has_default else part.written
            self.kept.append((part.name, written))
            return written
        if len(self.kept) > kept_before and not has_default:
            self.kept.append((self.kept[-1][0], f"{part.written} of {fingerprint_of(value)}"))
            return part.written
        if part.name not in self.defined and not has_default:
            self.blanked.add(part.name)
        return apply_operator(part.operator, value, arguments)

    def _value_of_variable(self, name: str) -> str | None:
        if variable := self.defined.get(name):
            self.overridable_by.update(variable.overridable_by)
            return variable.value
        may_be_defined = self._variables.unseen_holders and VALID_NAME.fullmatch(name)
        return None if may_be_defined else ""


class Substitution:
    """Reads Kustomize's output, and notes in `account` what was blanked or could not be told."""

    def __init__(self, variables: Variables, namespace: str | None) -> None:
        self._variables, self._namespace = variables, namespace
        self.account = Rendered()

    def documents(self, output: str) -> list[Any]:
        for each in self._variables.defined:
            if not VALID_NAME.fullmatch(each.name):
                raise InputError(f"Flux refuses `{each.name}` as the name of a variable. Use letters, digits and `_`.")
        return [self._substituted(text, body) for text in DOCUMENT_START.split(output) for body in load(text)]

    def _substituted(self, text: str, body: Any) -> Any:
        switches = (dig(body, "metadata", key, SWITCH) for key in ("labels", "annotations"))
        if "$" not in text or "disabled" in switches:
            return body
        try:
            expansion = Expansion(text, self._variables)
            substituted = load(expansion.text)[0]
        except (SubstitutionError, YamlError) as error:
            cause = "the result is not valid YAML" if isinstance(error, YamlError) else str(error)
            problem = (
                f"Flux cannot substitute variables in {dig(body, 'kind')}/{dig(body, 'metadata', 'name')}: {cause}."
            )
            if self._variables.is_certain:
                raise InputError(problem) from error
            condition = f"That holds only if {' or '.join(self._variables.unseen_holders)} exists."
            self.account.gaps.append(
                Gap(f"{problem} {condition}", fingerprint=fingerprint_of(text), is_assumption=True)
            )
            return body
        for resource in as_resources([substituted], self._namespace):
            self.account.blanked |= {(resource.identity, name) for name in expansion.blanked}
            self.account.gaps += self._gaps(resource, expansion)
        return substituted

    def _gaps(self, resource: Resource, expansion: Expansion) -> Iterator[Gap]:
        for (name, written), count in Counter(expansion.kept).items():
            variable = expansion.defined.get(name)
            if variable:
                reason = f"whose value in {variable.holder} is secret or not final"
            else:
                reason = f"which may be set in {' or '.join(self._variables.unseen_holders)}, outside git"
            text = (
                f"{resource.label} uses the variable `{name}`, {reason}. Check what it becomes. "
                "If it is no secret, set it in `postBuild.substitute` or in a ConfigMap in git."
            )
            expression = " ".join(written.split())
            uses = _fields_with(resource, expression) or ["(unplaced)"] * count
            for field, total in Counter(uses).items():
                for ordinal in range(total):
                    use = (resource.identity, field, ordinal, expression, variable and variable.digest)
                    digest = fingerprint_of(use, variable or self._variables.unseen_holders)
                    yield Gap(text, fingerprint=digest, is_assumption=True)
        for holder in sorted(expansion.overridable_by):
            yield Gap(
                f"{holder} is not in git, and may override variables that are. "
                "Check its keys, or list it first in `substituteFrom`.",
                fingerprint=fingerprint_of("override", holder),
                is_assumption=True,
            )


def _fields_with(resource: Resource, expression: str) -> list[str]:
    """One entry for each use. List positions are left out, so that an item added before a use does not move it."""
    fields = []
    for path, value in leaves(resource.body):
        field = ".".join(step for step in path if isinstance(step, str))
        fields += [field] * " ".join(f"{field} {value}".split()).count(expression)
    return fields
