"""Tells a snapshot what the rest of its commit says about the secrets in a file.

Nothing is rendered. Each kind of file is read only when a file that it could bear on is about to be shown.
"""

import posixpath
import re
from base64 import b64encode
from collections.abc import Iterator
from contextlib import suppress

from mergeops.apps.documents import load
from mergeops.apps.secret_flows.charts import ChartFlows
from mergeops.apps.secret_flows.templated_values import passed_to_secrets
from mergeops.core.caching import cached_property
from mergeops.core.errors import InputError
from mergeops.core.resources import dig, items_at
from mergeops.repo.snapshot import Snapshot, decode
from mergeops.secrets.flows import NO_FLOW, Flow, Keys
from mergeops.secrets.in_data import decoded
from mergeops.secrets.in_text import secrets_in_file
from mergeops.secrets.names import is_secret_name
from mergeops.secrets.patterns import lazily
from mergeops.secrets.places import STORE_ARGUMENTS, Storage
from mergeops.secrets.signs import Sign

MODULE_SUFFIXES = (".tf", ".tofu")
SENSITIVE = lazily(r"\b(?:sensitive|ephemeral) *= *\"?true\b")
BLOCK_START = lazily(r'\n(?=[a-z]+ +["{])')
HEADER = lazily(r'\s*(\w+) +"([\w-]+)"')
ARGUMENT = lazily(r"\n  (\w+) *=((?:.|\n(?=   |\n))*)")
PASSED_ON = lazily(r"\n[ \t]*+(\w++) *+= *+(?:var|local)\.([\w-]++)[ \t\r]*+(?=\n)")
INPUT = lazily(r"\b(?:var|local)((?:\.[\w-]+)+)")
MAX_MODULE_DEPTH = 5

KUSTOMIZATION_NAMES = ("kustomization.yaml", "kustomization.yml", "Kustomization")
DATA_SUFFIXES = (".yaml", ".yml", ".json")

TERRAFORM_SUFFIXES = (*MODULE_SUFFIXES, ".tfvars", ".tfvars.json", "terragrunt.hcl")
VALUES_SUFFIXES = (".yaml", ".yml", ".json", ".gotmpl")
MANIFEST = lazily(r"^apiVersion:", re.MULTILINE)
HOLDS_VALUES = lazily(r"^ +values(?:Object|Inline)?:", re.MULTILINE)
# A file with a Secret, or with a long value beside a telling word.
MAY_HOLD_SECRETS = (
    rb"(?i)kind\W+secret\b|(?:pass|secret|token|key|cred)\w{0,20}\W{1,40}(?:value\W+)?[\w-]*[0-9a-f-]{20}"
)


class RepositoryFlows:
    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot = snapshot
        self._charts = ChartFlows(snapshot)
        self._verdicts: dict[str, bool] = {}
        self._secrets: dict[str, str] = {}

    def flow(self, path: str, text: str) -> Flow:
        is_manifest = path.endswith(VALUES_SUFFIXES) and MANIFEST.search(text)
        if not is_manifest and not path.endswith(MODULE_SUFFIXES) and path in self._generator_inputs:
            return self._generator_inputs[path]
        if path.endswith(TERRAFORM_SUFFIXES):
            return Flow(self._terraform_inputs)
        if path.endswith(VALUES_SUFFIXES) and "/templates/" not in f"/{path}":
            return NO_FLOW if is_manifest and not HOLDS_VALUES.search(text) else self._of_values(path)
        return Flow(self._templated) if path.endswith(".env") and self._templated else NO_FLOW

    def _of_values(self, path: str) -> Flow:
        return Flow(self._charts.keys_for(path) | self._templated)

    @cached_property
    def _templated(self) -> frozenset[Keys]:
        has_templates = any(path.endswith((".yaml.gotmpl", ".yml.gotmpl")) for path in self._snapshot.files)
        return passed_to_secrets(self._snapshot, self._charts.keys_for("")) if has_templates else frozenset()

    def is_secret(self, word: str) -> bool:
        if word not in self._verdicts:
            # Base64 ends differently if a line break was encoded too.
            forms = word.encode(), b64encode(word.encode())[:-4]
            holders = (path for path, content in self._suspects.items() if any(each in content for each in forms))
            self._verdicts[word] = any(word in self._secrets_of(path) for path in holders)
        return self._verdicts[word]

    def _secrets_of(self, path: str) -> str:
        """One a line, as written and decoded."""
        if path not in self._secrets:
            text = decode(self._suspects[path])
            found = secrets_in_file(path, text, self.flow(path, text))
            values = (each.value for each in found if each.sign is Sign.CONFIDENT)
            self._secrets[path] = "\n".join(f"{value}\n{decoded(value)}" for value in values)
        return self._secrets[path]

    @cached_property
    def _suspects(self) -> dict[str, bytes]:
        """The files that may hold a secret which looks like an id."""
        import re2

        pattern = re2.compile(MAY_HOLD_SECRETS)
        return {
            file.path: content
            for file, content in self._snapshot.scan(list(self._snapshot.files.values()))
            if file.path.endswith((".env", ".tfvars")) or pattern.search(content)
        }

    @cached_property
    def _generator_inputs(self) -> dict[str, Flow]:
        return generator_inputs(self._snapshot)

    @cached_property
    def _terraform_inputs(self) -> frozenset[Keys]:
        return secret_inputs(self._snapshot)


def generator_inputs(snapshot: Snapshot) -> dict[str, Flow]:
    kustomizations = [file for path, file in snapshot.files.items() if path.endswith(KUSTOMIZATION_NAMES)]
    inputs: dict[str, Flow] = {}
    for file, content in snapshot.scan(kustomizations):
        if b"secretGenerator" in content:
            # A kustomization that is broken, or that points outside the repository, generates nothing.
            with suppress(InputError):
                for path, flow in _inputs_of(decode(content)):
                    inputs[snapshot.resolve(posixpath.join(posixpath.dirname(file.path), path))] = flow
    return inputs


def _inputs_of(kustomization: str) -> Iterator[tuple[str, Flow]]:
    for _, generator in (each for document in load(kustomization) for each in items_at(document, "secretGenerator")):
        for path in filter(None, (dig(generator, "env"), *(each for _, each in items_at(generator, "envs")))):
            yield str(path), Flow(storage=Storage.FEEDS)
        for _, source in items_at(generator, "files"):
            path = str(source).rpartition("=")[2]
            # Keys may show, where a file has any.
            yield path, Flow(storage=Storage.STORED) if path.endswith(DATA_SUFFIXES) else Flow(every_line=True)


def secret_inputs(snapshot: Snapshot) -> frozenset[Keys]:
    """They count in the whole repository, since a script can give any tfvars file to any module."""
    modules = [file for path, file in snapshot.files.items() if path.endswith(MODULE_SUFFIXES)]
    secret: set[Keys] = set()
    passed_on: set[tuple[str, str]] = set()
    for _, content in snapshot.scan(modules):
        text = decode(content)
        for block in BLOCK_START.split(text):
            secret.update(_made_secret_by(block))
            if block.startswith(("module", "locals")):
                passed_on.update(PASSED_ON.findall(block))
            else:
                secret.update((name,) for key, name in PASSED_ON.findall(block) if is_secret_name(key))
    for _ in range(MAX_MODULE_DEPTH):
        secret.update([(name,) for key, name in passed_on if (key,) in secret or is_secret_name(key)])
    return frozenset(secret)


def _made_secret_by(block: str) -> Iterator[Keys]:
    if not (header := HEADER.match(block)):
        return
    keyword, label = header.groups()
    if keyword == "variable" and SENSITIVE.search(block):
        yield (label,)
    stored = {"value"} if '"SecureString"' in block else STORE_ARGUMENTS.get(label, ())
    for name, expression in ARGUMENT.findall(block) if keyword == "resource" and stored else ():
        if name in stored:
            yield from (tuple(path.split(".")[1:]) for path in INPUT.findall(expression))
