"""Tells a snapshot what the rest of its commit says about the secrets in a file.

Nothing is rendered. Each kind of file is read only when a file that it could bear on is about to be shown.
"""

import re

from mergeops.apps.secret_flows.charts import ChartFlows
from mergeops.apps.secret_flows.generators import generator_inputs
from mergeops.apps.secret_flows.terraform import MODULE_SUFFIXES, secret_inputs
from mergeops.core.caching import cached_property
from mergeops.repo.snapshot import Snapshot, decode
from mergeops.secrets.flows import NO_FLOW, Flow, Keys
from mergeops.secrets.in_data import decoded
from mergeops.secrets.in_text import secrets_in_file
from mergeops.secrets.known import ID_LIKE
from mergeops.secrets.signs import Sign

TERRAFORM_SUFFIXES = (*MODULE_SUFFIXES, ".tfvars", ".tfvars.json", "terragrunt.hcl")
VALUES_SUFFIXES = (".yaml", ".yml", ".json", ".gotmpl")
MANIFEST = re.compile(r"^apiVersion:", re.MULTILINE)
HOLDS_VALUES = re.compile(r"^ +values(?:Object|Inline)?:", re.MULTILINE)
# A file with a Secret, or with a long value beside a telling word.
MAY_HOLD_SECRETS = (
    rb"(?i)kind\W+secret\b|(?:pass|secret|token|key|cred)\w{0,20}\W{1,40}(?:value\W+)?[\w-]*[0-9a-f-]{20}"
)


class RepositoryFlows:
    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot = snapshot
        self._charts = ChartFlows(snapshot)

    def flow(self, path: str, text: str) -> Flow:
        is_manifest = path.endswith(VALUES_SUFFIXES) and MANIFEST.search(text)
        if not is_manifest and not path.endswith(MODULE_SUFFIXES) and path in self._generator_inputs:
            return self._generator_inputs[path]
        if path.endswith(TERRAFORM_SUFFIXES):
            return Flow(self._terraform_inputs)
        if path.endswith(VALUES_SUFFIXES) and "/templates/" not in f"/{path}":
            return NO_FLOW if is_manifest and not HOLDS_VALUES.search(text) else Flow(self._charts.keys_for(path))
        return NO_FLOW

    @cached_property
    def known(self) -> frozenset[str]:
        """The commit's secrets that could pass for a digest or an id in another file."""
        import re2

        pattern, known = re2.compile(MAY_HOLD_SECRETS), set[str]()
        for file, content in self._snapshot.scan(list(self._snapshot.files.values())):
            if file.path in self._generator_inputs or file.path.endswith(".tfvars") or pattern.search(content):
                text = decode(content)
                found = secrets_in_file(file.path, text, self.flow(file.path, text))
                values = (each.value for each in found if each.sign is Sign.CONFIDENT)
                known.update(form for value in values for form in (value, decoded(value).strip()))
        return frozenset(filter(ID_LIKE.search, known))

    @cached_property
    def _generator_inputs(self) -> dict[str, Flow]:
        return generator_inputs(self._snapshot)

    @cached_property
    def _terraform_inputs(self) -> frozenset[Keys]:
        return secret_inputs(self._snapshot)
