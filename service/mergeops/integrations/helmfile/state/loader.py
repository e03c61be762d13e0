"""Loads a helmfile for one environment: each of its parts in turn, its bases, and the helmfiles nested in it."""

import posixpath
import re
from dataclasses import dataclass, field, replace
from typing import Any

from mergeops.apps.render.rendered import SHAPE_ERRORS, shape_problem
from mergeops.apps.tree import Tree
from mergeops.core.errors import InputError
from mergeops.core.resources import dig
from mergeops.integrations.helmfile.state.environment import DEFAULT, Environment, extended, values_from
from mergeops.integrations.helmfile.state.files import Files
from mergeops.integrations.helmfile.state.merging import is_true, merge_fields, read_fields
from mergeops.integrations.helmfile.templates.evaluator import Templates, each_of
from mergeops.integrations.helmfile.templates.unknowns import Trail, UnknownError

MAX_DEPTH = 10
MAX_STATES = 2000
REPOSITORY_FIELDS = {
    "name", "url", "caFile", "certFile", "keyFile", "username", "password", "registryConfig", "managed", "oci",
    "verify", "keyring", "passCredentials", "skipTLSVerify", "plainHttp",
}  # fmt: skip
STATE_FILE = re.compile(r"\.ya?ml(\.gotmpl)?$")
ONLY_IN_A_TEMPLATE = re.compile(r"\{\{-? *(`|\"\{\{)")
HELMFILES_OWN_DATA = re.compile(r"\{\{[^{}\n]*(\.Environment\.|\.StateValues\.|\benv |\brequiredEnv )")
GIVES_VALUES = re.compile(r"^(?:bases|environments|values):.*\n(?:(?:[ #-].*)?\n)*", re.MULTILINE)


@dataclass(frozen=True)
class Inclusion:
    """A helmfile, or a folder of them, with what the one above passes to it."""

    path: str
    overrides: dict[str, Any] | None = None
    selectors: tuple[str, ...] = ()
    depth: int = 0


@dataclass
class State:
    inclusion: Inclusion
    environment: Environment
    files: Files
    fields: dict[str, Any] = field(default_factory=dict)
    nested: "list[State]" = field(default_factory=list)
    error: InputError | None = None
    is_skipped: bool = False
    """It does not have this environment."""
    unread_entry: dict[str, Any] | None = None
    """Set if it stands only for an entry under `helmfiles` that could not be followed."""

    @property
    def path(self) -> str:
        return self.inclusion.path

    def walk(self) -> "list[State]":
        return [self, *(each for child in self.nested for each in child.walk())]


class Loader:
    def __init__(self, tree: Tree, templates: Templates, environment: str) -> None:
        self._tree, self._templates, self._environment = tree, templates, environment
        self._count = 0

    def load(self, inclusion: Inclusion, trail: Trail) -> list[State]:
        """Never raises for bad input: a state says what is wrong with it."""
        folder = self._tree.folders.get(inclusion.path)
        paths = [inclusion.path] if folder is None else list(filter(STATE_FILE.search, folder))
        return each_of(paths, lambda path: self._state(replace(inclusion, path=path), trail.copy()))

    def _state(self, inclusion: Inclusion, trail: Trail) -> State:
        files = Files(self._tree, self._templates, posixpath.dirname(inclusion.path), trail)
        state = State(inclusion, Environment(self._environment), files)
        self._count += 1
        try:
            if inclusion.depth > MAX_DEPTH or self._count > MAX_STATES:
                raise UnknownError(f"Helmfiles are nested more than {MAX_DEPTH} deep, or number over {MAX_STATES}.")
            self._read_parts(state)
            if not state.is_skipped:
                nested = each_of(state.fields.get("helmfiles") or (), lambda entry: self._nested(state, entry))
                state.nested = [each for states in nested for each in states]
        except InputError as error:
            state.error = error
        except SHAPE_ERRORS as error:
            state.error = InputError(f"In {inclusion.path}, {shape_problem(error)}.")
        return state

    def _read_parts(self, state: State, *, is_base: bool = False) -> None:
        """Each part is a template, and sees the values that the parts before it have given the environment."""
        text = state.files.text(state.path).replace("\r\n", "\n")
        is_old_template = not state.path.endswith(".gotmpl") and _is_old_template(text)
        overrides, lines_above = state.inclusion.overrides, 0
        for part in text.split("\n---\n"):
            seen = state.environment.overridden(overrides or {})
            # The blank lines make the line numbers in an error those of the file.
            part, lines_above = "\n" * lines_above + part, lines_above + part.count("\n") + 2
            if is_old_template:
                foreseen = self._declarations(part, state, seen)
                if not is_base and self._is_absent_from(foreseen):
                    state.fields, state.is_skipped = foreseen, True
                    return
                part = self._evaluated(part, state, extended(seen, foreseen, state.files))
            elif state.path.endswith(".gotmpl"):
                part = self._evaluated(part, state, seen)
            fields = self._with_bases(part, state, seen, is_base=is_base)
            state.fields = merge_fields(state.fields, fields, appends=False)
            if not is_base and self._is_absent_from(state.fields):
                state.is_skipped = True
                return
            state.environment = extended(seen, fields, state.files)
        # A nested helmfile has no environment but the default, unless it declares some or is given values.
        is_alone = bool(state.inclusion.depth) and overrides is None and not state.fields.get("environments")
        state.is_skipped = is_alone and not is_base and self._environment != DEFAULT

    def _is_absent_from(self, fields: dict[str, Any]) -> bool:
        declared = fields.get("environments")
        return bool(declared) and self._environment not in (DEFAULT, *(declared or ()))

    def _evaluated(self, part: str, state: State, seen: Environment) -> str:
        return self._templates.evaluate(part, seen.template_data(), state.path, state.files.folder, state.files.trail)

    def _declarations(self, part: str, state: State, seen: Environment) -> dict[str, Any]:
        """Before version 1, Helmfile read a part twice, so that its templates could use the values that it declares."""
        declarations = self._evaluated("".join(GIVES_VALUES.findall(f"{part}\n")), state, seen)
        return self._with_bases(declarations, state, seen, is_base=False)

    def _with_bases(self, part: str, state: State, seen: Environment, *, is_base: bool) -> dict[str, Any]:
        own: dict[str, Any] = {}
        try:
            for document in read_fields(part):
                own = merge_fields(own, document, appends=True)
        except InputError as error:
            raise state.files.trail.error(f"{state.path}: {error}") from error
        for entry in own.get("repositories") or ():
            if stray := sorted(entry.keys() - REPOSITORY_FIELDS):
                raise InputError(f"In {state.path}, a repository has the field `{stray[0]}`, which Helmfile rejects.")
        if own.get("bases") and is_base:
            raise InputError(f"{state.path} is a base, and Helmfile does not let a base have bases.")

        def read_base(written: str) -> dict[str, Any]:
            base = State(Inclusion(state.files.path_of(written)), seen, state.files)
            self._read_parts(base, is_base=True)
            return base.fields

        merged: dict[str, Any] = {}
        for layer in (*each_of(own.get("bases") or (), read_base), own):
            environments = merge_fields(merged.get("environments") or {}, layer.get("environments") or {}, appends=True)
            merged = merge_fields(merged, layer, appends=True) | {"environments": environments}
        return merged

    def _nested(self, parent: State, entry: Any) -> list[State]:
        entry = {"path": entry} if isinstance(entry, str) else entry
        files = replace(parent.files, trail=parent.files.trail.copy())
        inherits = entry.get("selectors") is None or is_true(entry.get("selectorsInherited"))
        selectors = parent.inclusion.selectors if inherits else tuple(entry["selectors"])
        try:
            paths = files.matching(entry["path"], parent.fields.get("missingFileHandler"))
            given = dig(entry, "values")
            overrides = values_from(given, Environment(self._environment), files) if given else None
        except UnknownError as error:
            # The releases beside it can still be reviewed.
            return [State(parent.inclusion, parent.environment, files, error=error, unread_entry=entry)]
        inclusions = [Inclusion(path, overrides, selectors, parent.inclusion.depth + 1) for path in paths]
        return [state for states in each_of(inclusions, lambda each: self.load(each, files.trail)) for state in states]


def _is_old_template(text: str) -> bool:
    """Before version 1, every helmfile was a template, whatever its name. Now only its releases' fields may be."""
    if "{{" not in text:
        return False
    try:
        read_fields(text)
    except InputError:
        return True
    return bool(ONLY_IN_A_TEMPLATE.search(text) or (HELMFILES_OWN_DATA.search(text) and ".Release." not in text))
