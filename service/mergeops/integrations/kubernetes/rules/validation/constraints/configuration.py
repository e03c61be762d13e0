"""ConfigMaps and Secrets, and a namespace's quotas and limits."""

import base64
import json
from collections.abc import Iterator

from mergeops.contracts.node import Node
from mergeops.integrations.kubernetes.rules.validation.checks import (
    Check,
    Table,
    exceeding,
    fields,
    forbidden,
    keys,
    not_blank,
    one_of,
    required,
    unique,
    when,
)
from mergeops.integrations.kubernetes.rules.validation.constraints.containers import RESOURCE_NAME
from mergeops.integrations.kubernetes.rules.validation.formats import (
    DATA_KEY,
    DNS_LABEL,
    NO_NEGATIVE_AMOUNT,
    between,
    matching,
)
from mergeops.integrations.kubernetes.schemas.built_in_walk import is_base64
from mergeops.integrations.kubernetes.schemas.problems import Problem, is_placeholder

MAX_DATA_BYTES = 1024 * 1024
# A Secret of each type needs one key from each group.
SECRET_KEYS = {
    "kubernetes.io/tls": [["tls.crt"], ["tls.key"]],
    "kubernetes.io/dockerconfigjson": [[".dockerconfigjson"]],
    "kubernetes.io/dockercfg": [[".dockercfg"]],
    "kubernetes.io/basic-auth": [["username", "password"]],
    "kubernetes.io/ssh-auth": [["ssh-privatekey"]],
}
QUOTA_NAME = matching(
    r"(requests\.|limits\.)?(cpu|memory|ephemeral-storage)|(requests\.)?(storage|hugepages-.+)|.+/.+|pods|secrets"
    r"|services(\.nodeports|\.loadbalancers)?|configmaps|persistentvolumeclaims|replicationcontrollers|resourcequotas",
    "something that a quota can limit, such as `requests.cpu` or `count/jobs.batch`",
)
QUOTA_SCOPE = one_of(
    "Terminating NotTerminating BestEffort NotBestEffort PriorityClass CrossNamespacePodAffinity VolumeAttributesClass"
)


def fits_in_store(plain: str, encoded: str) -> Check:
    def check(root: Node) -> Iterator[Problem]:
        sizes = {each.key: len(each.text.replace("\n", "").rstrip("=")) * 3 // 4 for each in root.at(encoded)}
        sizes |= {each.key: len(each.text.encode(errors="replace")) for each in root.at(plain)}
        if sum(sizes.values()) > MAX_DATA_BYTES:
            yield Problem("value", root.at(plain if root.at(plain) else encoded), "must hold at most 1 MiB")

    return check


def keys_in_one_place(config_map: Node) -> Iterator[Problem]:
    for each in config_map.at("binaryData"):
        if each.key in (config_map.at("data").value or ()):
            yield Problem("value", each, "must not also be in `data`")


def keys_of_type(secret: Node) -> Iterator[Problem]:
    secret_type = secret.at("type").text
    entries = {each.key: each for each in (*secret.at("data"), *secret.at("stringData"))}
    holder = secret.at("stringData" if secret.at("stringData") else "data")
    for group in SECRET_KEYS.get(secret_type, ()):
        if entries.keys().isdisjoint(group) and not any(map(is_placeholder, entries)):
            names = " or ".join(f"`{name}`" for name in group)
            yield Problem("required", holder, f"needs the key {names} in a Secret of type `{secret_type}`")
        elif group[0].startswith(".docker") and group[0] in entries and not _may_be_json(entries[group[0]]):
            yield Problem("value", entries[group[0]], "must hold a JSON object")
    account = secret.at("metadata", "annotations", "kubernetes.io/service-account.name")
    if secret_type == "kubernetes.io/service-account-token" and not account:
        yield Problem("required", account, f"is required in a Secret of type `{secret_type}`")


def _may_be_json(entry: Node) -> bool:
    is_encoded = entry.path[0] == "data"
    if is_encoded and not is_base64(entry.text):
        return True  # That is reported for itself.
    try:
        text = base64.b64decode(entry.text).decode(errors="replace") if is_encoded else entry.text
        return is_placeholder(text) or isinstance(json.loads(text), dict | None)
    except (ValueError, RecursionError):
        return False


def ordered_limits(item: Node) -> Iterator[Problem]:
    order = ("min", "defaultRequest", "default", "max")
    for position, lower in enumerate(order):
        for each in item.at(lower):
            for higher in order[position + 1 :]:
                yield from exceeding(each, item.at(higher, each.key), f"`{higher}`")


def no_defaults(item: Node) -> Iterator[Problem]:
    return (
        Problem("value", item.at(name), "must not be set") for name in ("default", "defaultRequest") if item.at(name)
    )


def bounds_storage(item: Node) -> Iterator[Problem]:
    if not any("storage" in (item.at(name).value or ()) for name in ("min", "max")):
        yield Problem("required", item, "needs `min.storage` or `max.storage`")


def user_priority(priority_class: Node) -> Iterator[Problem]:
    """Higher values are kept for Kubernetes' own classes."""
    if not priority_class.at("metadata", "name").text.startswith("system-"):
        yield from fields(value=between(-(2**31), 1_000_000_000))(priority_class)


TABLE: Table = {
    "core.ConfigMap": [
        keys("data", DATA_KEY),
        keys("binaryData", DATA_KEY),
        keys_in_one_place,
        fits_in_store("data", "binaryData"),
    ],
    "core.Secret": [
        keys("data", DATA_KEY),
        keys("stringData", DATA_KEY),
        keys_of_type,
        fits_in_store("stringData", "data"),
    ],
    "core.ResourceQuotaSpec": [keys("hard", QUOTA_NAME), fields(hard=NO_NEGATIVE_AMOUNT, scopes=QUOTA_SCOPE)],
    "core.ScopedResourceSelectorRequirement": [
        fields(scopeName=QUOTA_SCOPE, operator=one_of("In NotIn Exists DoesNotExist")),
        when("operator", "In NotIn", required("values")),
        when("operator", "Exists DoesNotExist", forbidden("values")),
    ],
    "core.LimitRangeSpec": [unique("limits", "type")],
    "core.LimitRangeItem": [
        fields(
            type=matching(r"Container|Pod|PersistentVolumeClaim|.+/.+", "`Container`, `Pod` or `PersistentVolumeClaim`")
        ),
        when(
            "type",
            "Container Pod",
            *(keys(name, RESOURCE_NAME) for name in ("min", "max", "default", "defaultRequest")),
        ),
        when("type", "Pod", no_defaults),
        when("type", "PersistentVolumeClaim", bounds_storage),
        ordered_limits,
    ],
    "scheduling.PriorityClass": [
        fields(preemptionPolicy=one_of("PreemptLowerPriority Never")),
        not_blank("preemptionPolicy"),
        user_priority,
    ],
    "node.RuntimeClass": [fields(handler=DNS_LABEL)],
}
