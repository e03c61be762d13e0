"""Finds removed objects that take data with them. A rename is a removal too: the new object starts empty."""

import re
from collections.abc import Iterator, Sequence

from mergeops.apps.pruning import Fate
from mergeops.contracts.node import Node, body
from mergeops.contracts.rule import RuleSet, Transition, Violation
from mergeops.core.resources import Resource
from mergeops.core.severity import Severity
from mergeops.integrations.kubernetes.rules.lifecycle import KEEP_MARKS, OPERATOR_MARKS, find_mark, is_hook

BUILT_IN_HOLDERS = {
    "PersistentVolumeClaim": "the data on its volume, unless its storage class retains it",
    "PersistentVolume": "the data on it",
    "Namespace": "everything in it, volume claims included",
    "CustomResourceDefinition": "every object of its kind",
}
STORE_KIND = re.compile(
    r"Database|Bucket|ObjectBucketClaim|(?:DB|RDS|SQL|CloudSQL|Redis|Spanner|Bigtable)(?:Instance|Cluster)|SQLDatabase"
    r"|(?:Storage|S3)Bucket|BigQuery(?:Dataset|Table)|[Pp]ostgresql|PostgresCluster|Percona\w*(?:Cluster|MongoDB|MySQL)"
    r"|MariaDB|InnoDBCluster|MongoDB(?:Community)?|Elasticsearch|OpenSearchCluster|Kafka(?:Topic)?|RabbitmqCluster"
    r"|(?:Cassandra|Crdb|Tidb|Scylla|SG)(?:Datacenter|Cluster)|ClickHouseInstallation"
    r"|Ceph(?:Cluster|BlockPool|Filesystem|ObjectStore)"
)
# Names such as `Cluster` mean a store only in some API groups.
GENERIC_STORE_KINDS = {"Cluster", "Instance", "Table", "Tenant", "FlexibleServer", "FileSystem"}
STORE_GROUP = re.compile(r"postgres|sql|\brds\b|dynamodb|docdb|redshift|\befs\b|\bmin\.io")
# Azure Service Operator names a kind by its path in Azure's API, as in `FlexibleServersDatabase`.
AZURE_STORE_KIND = re.compile(
    r"ResourceGroup|Server|Redis(?:Enterprise)?|Vault|Registry|Disk"
    r"|\w*(?:Database|DatabaseAccount|StorageAccount|Container|Share|Table|Queue|Topic|Collection)"
)
RETAINING_FIELDS = ("deletionPolicy", "persistentVolumeReclaimPolicy", "databaseReclaimPolicy")


def removed_holder(step: Transition) -> Iterator[Violation]:
    gone = step.before
    if not gone or step.after or is_hook(gone) or not (contents := contents_of(gone)):
        return
    known = {resource.identity for resource in step.all_before}
    successors = [new for new in step.all_after if new.kind == gone.kind and new.identity not in known]
    is_replaced = bool(successors) and gone.kind != "CustomResourceDefinition"
    severity: Severity
    if step.fate.outcome == "abandoned":
        severity = "high"
        message = f"{gone.label} and its data stay behind, as {step.fate.by} starts afresh in another cluster."
    elif not (keeper := _keeper(gone, step.fate) or _retained_volume(gone, step.all_before)):
        severity = "critical" if step.is_production else "high"
        message = f"Removing {gone.label} deletes {contents}."
        if step.heir:
            message = (
                f"{gone.label} passes to {step.heir}, but {step.fate.by} may delete it first, and with it {contents}. "
                "Turn pruning off for it in an earlier change."
            )
    else:
        # Nothing is deleted, but a workload that comes back under another name does not find its data.
        severity = "high" if gone.kind == "StatefulSet" and is_replaced else "medium" if is_replaced else "low"
        message = f"{gone.label} is removed; {keeper} keeps its data, which nothing manages from then on."
    if is_replaced and len(successors) == 1:
        message += f" If {successors[0].label} replaces it, it starts empty."
    yield Violation("loss/removed", severity, (), message)


def contents_of(resource: Resource) -> str | None:
    """What would go with an object, for one that holds data."""
    if resource.kind in BUILT_IN_HOLDERS:
        return BUILT_IN_HOLDERS[resource.kind]
    if resource.kind == "StatefulSet" and body(resource).at("spec", "volumeClaimTemplates"):
        return "the data on its volumes"
    if resource.group.endswith("fluxcd.io"):
        return None  # Flux's Bucket only reads from one.
    if resource.group.endswith(".azure.com") and AZURE_STORE_KIND.fullmatch(resource.kind):
        return "the data that it stores"
    is_generic_store = resource.kind in GENERIC_STORE_KINDS and STORE_GROUP.search(resource.group)
    return "the data that it stores" if is_generic_store or STORE_KIND.fullmatch(resource.kind) else None


def _keeper(resource: Resource, fate: Fate) -> str | None:
    spec = body(resource).at("spec")
    if fate.outcome == "kept":
        return fate.by
    # A deployer that is known heeds only its own marks, and those are in its fate already.
    if mark := find_mark(resource, KEEP_MARKS if fate.outcome == "unknown" else OPERATOR_MARKS):
        return f"`{mark.key}`"
    if policy := next((key for key in RETAINING_FIELDS if spec.at(key).text.lower() in ("retain", "orphan")), None):
        return f"`{policy}`"
    retains_by_default = {
        "PersistentVolume": spec.at("persistentVolumeReclaimPolicy"),
        "StatefulSet": spec.at("persistentVolumeClaimRetentionPolicy", "whenDeleted"),
    }
    if resource.group == "postgresql.cnpg.io":
        retains_by_default["Database"] = spec.at("databaseReclaimPolicy")
    if resource.kind in retains_by_default and retains_by_default[resource.kind].text.lower() != "delete":
        return "its retention policy"
    return None


def _retained_volume(claim: Resource, resources: Sequence[Resource]) -> str | None:
    bound = ("PersistentVolume", body(claim).at("spec", "volumeName").text)
    volume = next((resource for resource in resources if (resource.kind, resource.name) == bound), None)
    policy = body(volume).at("spec", "persistentVolumeReclaimPolicy").text
    return f"the reclaim policy of {volume.label}" if volume and policy in ("", "Retain") else None


def removed_claim_templates(step: Transition) -> Iterator[Violation]:
    if step.after and step.after.kind == "StatefulSet":
        old, new = (claim_templates(side) for side in (step.before, step.after))
        for name in sorted(old.keys() - new.keys()):
            message = f"The claim template `{name}` is removed or renamed, so the pods lose the data on its volumes."
            yield Violation("loss/removed", "high", ("spec", "volumeClaimTemplates"), message, name)


def claim_templates(resource: Resource | None) -> dict[str, Node]:
    return {claim.at("metadata", "name").text: claim for claim in body(resource).at("spec", "volumeClaimTemplates")}


def removed_versions(step: Transition) -> Iterator[Violation]:
    if not step.after or step.after.kind != "CustomResourceDefinition":
        return
    versions = body(step.after).at("spec", "versions")
    remaining = {version.at("name").text: version.at("served") for version in versions}
    for version in body(step.before).at("spec", "versions"):
        name = version.at("name").text
        served = remaining.get(name, Node(None, versions.path))
        if version.at("served").is_true and not served.is_true:
            severity: Severity = "high" if version.at("storage").is_true or not version.at("deprecated") else "medium"
            message = f"Version `{name}` is no longer served, so manifests and clients that use it fail."
            yield Violation("loss/crd-version", severity, served.path, message, name)


RULES = RuleSet(
    "kubernetes",
    {
        "loss/removed": "Something that holds data is removed or renamed.",
        "loss/crd-version": "A CRD stops serving a version.",
    },
    change=[removed_holder, removed_claim_templates, removed_versions],
)
