"""The variables of a Kustomization's `postBuild`, as far as git tells them."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from mergeops.apps.render.rendered import fingerprint_of
from mergeops.apps.source_lines import as_written
from mergeops.core.resources import dig, items_at
from mergeops.integrations.flux.render.referents import Referent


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
