"""Tells a snapshot what the rest of its commit says about the secrets in a file.

Nothing is rendered. Each kind of file is read only when a file that it could bear on is about to be shown.
"""

import re
from base64 import b64encode

from mergeops.apps.secret_flows.charts import ChartFlows
from mergeops.apps.secret_flows.generators import generator_inputs
from mergeops.apps.secret_flows.terraform import MODULE_SUFFIXES, secret_inputs
from mergeops.core.caching import cached_property
from mergeops.repo.snapshot import Snapshot, decode
from mergeops.secrets.flows import NO_FLOW, Flow, Keys
from mergeops.secrets.in_data import decoded
from mergeops.secrets.in_text import secrets_in_file
from mergeops.secrets.patterns import lazily
from mergeops.secrets.signs import Sign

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
            return NO_FLOW if is_manifest and not HOLDS_VALUES.search(text) else Flow(self._charts.keys_for(path))
        return NO_FLOW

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
