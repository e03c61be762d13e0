"""A pod as a whole: its volumes, where it may run, and how its containers fit together."""

from collections.abc import Iterator

from mergeops.contracts.node import Node
from mergeops.integrations.kubernetes.rules.validation.checks import (
    FUTURE,
    Check,
    Format,
    Table,
    at_most_one_of,
    exactly_one_of,
    fields,
    forbidden,
    in_versions,
    inside,
    not_blank,
    one_of,
    required,
    unique,
    when,
)
from mergeops.integrations.kubernetes.rules.validation.constraints.containers import PULL_POLICY, no_probes_on_init
from mergeops.integrations.kubernetes.rules.validation.constraints.metadata import labels, labels_and_annotations
from mergeops.integrations.kubernetes.rules.validation.formats import (
    ABSOLUTE_PATH,
    CSI_DRIVER,
    DNS_LABEL,
    DNS_NAME,
    FILE_IN_VOLUME,
    FILE_MODE,
    IP_ADDRESS,
    LABEL_KEY,
    LABEL_VALUE,
    NO_NEGATIVE_AMOUNT,
    NO_PARENT_STEPS,
    POSITIVE,
    USER_ID,
    between,
    matching,
)
from mergeops.integrations.kubernetes.schemas.near_names import nearest
from mergeops.integrations.kubernetes.schemas.problems import Problem

TAINT_EFFECT = one_of("NoSchedule PreferNoSchedule NoExecute")
HOST_PATH_TYPE = one_of("Directory DirectoryOrCreate File FileOrCreate Socket CharDevice BlockDevice")
POD_FILE = matching(
    r"metadata\.(name|namespace|uid|(labels|annotations)(\['.+'\])?)",
    "one of the pod's fields that a file may hold, such as `metadata.labels`",
    max_chars=400,
)
SYSCTL = matching(r"[a-z0-9]([a-z0-9_-]*[a-z0-9])?([./][a-z0-9]([a-z0-9_-]*[a-z0-9])?)*", "the name of a sysctl")
SEARCH_DOMAIN = matching(r"[a-z0-9_.-]+", "a domain name in lower case")


def mounts_have_volumes(pod: Node, claim_templates: Node) -> Iterator[Problem]:
    """A StatefulSet's claim templates are volumes too."""
    names = (
        *(each.at("name") for each in pod.at("volumes")),
        *(each.at("metadata", "name") for each in claim_templates),
    )
    known = [name.text for name in names]
    for container in (*pod.at("containers"), *pod.at("initContainers")):
        for name in (each.at("name") for each in (*container.at("volumeMounts"), *container.at("volumeDevices"))):
            if name and name.text not in known:
                meant = nearest(name.text, known)
                hint = f"Did you mean `{meant}`?" if meant and DNS_LABEL.accepts(meant) else ""
                yield Problem("value", name, "must name one of the pod's volumes", True, hint, rests_on=names)


def one_source(volume: Node) -> Iterator[Problem]:
    """With none, it is an empty folder."""
    sources = [each.key for each in volume if isinstance(each.value, dict)]
    return iter(at_most_one_of(*sources)(volume))


def distinct_files(projected: Node) -> Iterator[Problem]:
    paths = [item.at("path") for source in projected.at("sources") for kind in source for item in kind.at("items")]
    for position, path in enumerate(paths):
        if path and path.text in (each.text for each in paths[:position]):
            yield Problem("value", path, "must not be used twice in one volume", shows_value=True)


def host_ports(pod: Node) -> Iterator[Problem]:
    seen = set()
    for port in (port for container in pod.at("containers") for port in container.at("ports")):
        host, own = port.at("hostPort"), port.at("containerPort")
        identity = host.text, port.at("protocol").text or "TCP", port.at("hostIP").text
        if host and identity in seen:
            yield Problem("value", host, "must not be used twice in one pod", shows_value=True)
        if host and pod.at("hostNetwork").is_true and host.value != own.value:
            yield Problem("value", host, "must equal `containerPort` on the host's network", True, rests_on=(own,))
        seen.add(identity)


def toleration_without_key(toleration: Node) -> Iterator[Problem]:
    operator = toleration.at("operator")
    if not toleration.at("key") and operator.text != "Exists":
        yield Problem("value", operator, "must be `Exists` when there is no `key`")
    effect = toleration.at("effect")
    if toleration.at("tolerationSeconds").value is not None and effect.text != "NoExecute":
        yield Problem("value", effect, "must be `NoExecute` when `tolerationSeconds` is set")


def at_most_items(name: str, limit: int) -> Check:
    text = f"must have at most {limit} items"
    return lambda node: [Problem("value", node.at(name), text)] if len(node.at(name).texts) > limit else ()


TABLE: Table = {
    "core.PodTemplateSpec": [
        required("spec"),
        inside("metadata", labels_and_annotations),
        inside("spec", forbidden("ephemeralContainers")),
    ],
    "core.Pod": [required("spec")],
    "core.PodSpec": [
        unique("containers initContainers", "name"),
        unique("volumes", "name"),
        unique("topologySpreadConstraints", "topologyKey", "whenUnsatisfiable"),
        fields(restartPolicy=one_of("Always OnFailure Never"), preemptionPolicy=one_of("PreemptLowerPriority Never")),
        fields(dnsPolicy=one_of("ClusterFirst ClusterFirstWithHostNet Default None")),
        fields(serviceAccountName=DNS_NAME, nodeName=DNS_NAME, priorityClassName=DNS_NAME, runtimeClassName=DNS_NAME),
        fields(hostname=DNS_LABEL, subdomain=DNS_LABEL, activeDeadlineSeconds=POSITIVE),
        not_blank("runtimeClassName", "preemptionPolicy"),
        labels("nodeSelector"),
        when("dnsPolicy", "None", required("dnsConfig.nameservers")),
        when("hostPID", "true", fields(shareProcessNamespace=Format("false", lambda value: not value))),
        inside("initContainers", no_probes_on_init),
        in_versions(0, 33, inside("containers", forbidden("restartPolicy"))),
        host_ports,
    ],
    "core.PodOS": [fields(name=one_of("linux windows"))],
    "core.PodReadinessGate": [fields(conditionType=LABEL_KEY)],
    "core.PodDNSConfig": [fields(nameservers=IP_ADDRESS, searches=SEARCH_DOMAIN), at_most_items("nameservers", 3)],
    "core.PodDNSConfigOption": [required("name")],
    "core.HostAlias": [fields(ip=IP_ADDRESS, hostnames=DNS_NAME)],
    "core.PodSecurityContext": [
        fields(runAsUser=USER_ID, runAsGroup=USER_ID, fsGroup=USER_ID, supplementalGroups=USER_ID),
        fields(fsGroupChangePolicy=one_of("OnRootMismatch Always")),
        not_blank("fsGroupChangePolicy"),
        unique("sysctls", "name"),
    ],
    "core.Sysctl": [fields(name=SYSCTL)],
    "core.Toleration": [
        fields(key=LABEL_KEY, effect=TAINT_EFFECT, operator=one_of("Equal Exists Lt Gt")),
        when("operator", "Equal", fields(value=LABEL_VALUE), default="Equal"),
        when("operator", "Exists", forbidden("value")),
        toleration_without_key,
    ],
    "core.NodeSelectorTerm": [inside("matchExpressions", fields(key=LABEL_KEY))],
    "core.NodeSelectorRequirement": [
        fields(operator=one_of("In NotIn Exists DoesNotExist Gt Lt")),
        when("operator", "In NotIn Gt Lt", required("values")),
        when("operator", "Gt Lt", at_most_items("values", 1)),
        when("operator", "Exists DoesNotExist", forbidden("values")),
    ],
    "core.NodeSelector": [
        in_versions(33, FUTURE, inside("nodeSelectorTerms", inside("matchExpressions", fields(values=LABEL_VALUE)))),
    ],
    "core.PreferredSchedulingTerm": [fields(weight=between(1, 100))],
    "core.WeightedPodAffinityTerm": [fields(weight=between(1, 100))],
    "core.PodAffinityTerm": [fields(topologyKey=LABEL_KEY, namespaces=DNS_LABEL)],
    "core.TopologySpreadConstraint": [
        fields(maxSkew=POSITIVE, minDomains=POSITIVE, whenUnsatisfiable=one_of("DoNotSchedule ScheduleAnyway")),
        fields(nodeAffinityPolicy=one_of("Honor Ignore"), nodeTaintsPolicy=one_of("Honor Ignore")),
        when("whenUnsatisfiable", "ScheduleAnyway", in_versions(27, FUTURE, forbidden("minDomains"))),
    ],
    "core.Volume": [fields(name=DNS_LABEL), one_source],
    "core.ConfigMapVolumeSource": [required("name"), fields(defaultMode=FILE_MODE)],
    "core.SecretVolumeSource": [required("secretName"), fields(defaultMode=FILE_MODE)],
    "core.KeyToPath": [fields(path=FILE_IN_VOLUME, mode=FILE_MODE)],
    "core.EmptyDirVolumeSource": [fields(sizeLimit=NO_NEGATIVE_AMOUNT)],
    "core.HostPathVolumeSource": [fields(path=NO_PARENT_STEPS, type=HOST_PATH_TYPE)],
    "core.NFSVolumeSource": [fields(path=ABSOLUTE_PATH)],
    "core.CSIVolumeSource": [fields(driver=CSI_DRIVER)],
    "core.ImageVolumeSource": [fields(pullPolicy=PULL_POLICY)],
    "core.EphemeralVolumeSource": [required("volumeClaimTemplate")],
    "core.DownwardAPIVolumeSource": [fields(defaultMode=FILE_MODE)],
    "core.DownwardAPIVolumeFile": [
        fields(path=FILE_IN_VOLUME, mode=FILE_MODE),
        exactly_one_of("fieldRef", "resourceFieldRef"),
        inside("fieldRef", fields(fieldPath=POD_FILE)),
        inside("resourceFieldRef", required("containerName")),
    ],
    "core.ProjectedVolumeSource": [fields(defaultMode=FILE_MODE), distinct_files],
    "core.VolumeProjection": [at_most_one_of("secret", "configMap", "downwardAPI", "serviceAccountToken")],
    "core.ConfigMapProjection": [required("name")],
    "core.SecretProjection": [required("name")],
    "core.ServiceAccountTokenProjection": [fields(expirationSeconds=between(600, 2**32), path=FILE_IN_VOLUME)],
}
