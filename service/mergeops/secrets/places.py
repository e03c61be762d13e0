"""Where a value stands: the keys that lead to it, and whether it ends in a store of secrets.

Parsed data and plain text are walked by the same steps, so that a value is treated alike in both.
"""

import re
from collections.abc import Callable
from enum import IntEnum
from typing import NamedTuple

Sibling = Callable[[str], str]
"""Gives the plain value under another key of the same mapping, or the empty string."""

SECRET_DATA = frozenset({"data", "stringData", "binaryData", "binary_data", "data_wo"})
# In a Secret that was exported from a cluster, this repeats the data.
LAST_APPLIED = "kubectl.kubernetes.io/last-applied-configuration"
# The arguments of Terraform resources that hold what is stored.
STORE_ARGUMENTS = {
    kind: frozenset(arguments.split())
    for kinds, arguments in (
        ("Secret kubernetes_secret kubernetes_secret_v1 kubernetes_secret_v1_data", " ".join(SECRET_DATA)),
        ("aws_secretsmanager_secret_version", "secret_string secret_binary secret_string_wo"),
        ("aws_kms_ciphertext google_kms_secret_ciphertext", "plaintext"),
        ("google_secret_manager_secret_version", "secret_data secret_data_wo"),
        ("google_secret_manager_regional_secret_version", "secret_data"),
        ("azurerm_key_vault_secret gitlab_project_variable gitlab_group_variable doppler_secret", "value value_wo"),
        ("github_actions_secret github_actions_environment_secret", "plaintext_value value"),
        ("github_actions_organization_secret github_dependabot_secret", "plaintext_value value"),
        ("github_dependabot_organization_secret github_codespaces_secret", "plaintext_value value"),
        ("vault_generic_secret vault_kv_secret vault_kv_secret_v2", "data_json data_json_wo"),
        ("cloudflare_worker_secret cloudflare_workers_secret", "secret_text"),
        ("databricks_secret", "string_value"),
        ("docker_secret", "data"),
        ("local_sensitive_file", "content content_base64"),
    )
    for kind in kinds.split()
}
# By convention, charts put what is under these keys into a Secret.
SECRET_SECTIONS = frozenset(
    {"stringData", "secretEnv", "extraSecretEnv", "secretEnvs", "secretData", "secureJsonData"}
    | {"secretEnvVars", "envRenderSecret", "secretFiles", "set_sensitive", "sensitive_environment_variables"}
)
VALUE_KEYS = frozenset({"value", "Value", "ParameterValue", "default", "Default"})
NAMING_KEYS = ("name", "Name", "key", "Key", "ParameterKey")


class Storage(IntEnum):
    NONE = 0
    PART = 1
    """The value is deep inside a config that a chart keeps in a Secret. Most such values are plain settings."""
    FEEDS = 2
    """The value is copied into a Secret, a secret store or a sensitive variable."""
    STORED = 3
    """It stands in one."""


class Place(NamedTuple):
    keys: tuple[str, ...] = ()
    """The keys that lead to the value. A `value` goes by the `name` beside it, and an argument by its flag."""
    storage: Storage = Storage.NONE
    kind: str = ""
    """The kind of the object, or the type of the Terraform resource, that it is part of."""
    depth_in_flow: int = 0
    """How many keys it is below the one that is copied into a Secret."""
    is_listed: bool = False
    """It is an item of the list under the last key."""

    @property
    def key(self) -> str:
        return self.keys[-1] if self.keys else ""

    def member(self, key: str, sibling: Sibling = lambda _: "") -> "Place":
        """The place under a key of the mapping that stands here."""
        kind = (sibling("kind") if key in SECRET_DATA or not self.keys else "") or self.kind
        is_deep = self.storage is Storage.FEEDS and self.depth_in_flow > 0 and key not in VALUE_KEYS
        own_storage = self._storage_under(key, sibling)
        storage = max(Storage.PART if is_deep else self.storage, own_storage)
        depth = self.depth_in_flow + 1 if self.storage and not own_storage else 0
        if key in VALUE_KEYS:
            name = next(filter(None, map(sibling, NAMING_KEYS)), "")
            if name or self.keys:
                return Place((*self.keys, name) if name else self.keys, storage, kind, depth)
        return Place((*self.keys, key), storage, kind, depth)

    def item(self, previous: object) -> "Place":
        """The place of an item of the list that stands here, after the item `previous`."""
        if isinstance(previous, str) and previous.startswith("-") and "=" not in previous and " " not in previous:
            flag = previous.lstrip("-")
            if len(flag) > 1:
                return self._replace(keys=(*self.keys, flag))
        return self._replace(is_listed=True)

    def _storage_under(self, key: str, sibling: Sibling) -> Storage:
        if key in SECRET_DATA and sibling("kind").lower() == "secret":
            return Storage.STORED
        if not self.keys and key in STORE_ARGUMENTS.get(self.kind, ()):
            return Storage.STORED
        if (key == LAST_APPLIED and self.kind == "Secret") or (key == "literals" and self.key == "secretGenerator"):
            return Storage.STORED
        if key in VALUE_KEYS and _is_marked_sensitive(sibling):
            return Storage.STORED
        if key in SECRET_SECTIONS or (key == "data" and self.key in ("secret", "secrets")):
            return Storage.FEEDS
        # A header can go by any name.
        is_exporter_variable = key == "value" and re.fullmatch(r"OTEL_\w+_HEADERS", sibling("name"))
        if is_exporter_variable or (key == "headers" and self.kind == "OpenTelemetryCollector"):
            return Storage.FEEDS
        return Storage.NONE


TOP = Place()


def _is_marked_sensitive(sibling: Sibling) -> bool:
    is_secure_string = "SecureString" in (sibling("type"), sibling("Type"))
    return is_secure_string or any(sibling(flag).lower() == "true" for flag in ("sensitive", "NoEcho", "secure"))
