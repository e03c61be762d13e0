"""Containers: their ports, variables, resources, probes and privileges."""

import re
from collections.abc import Iterator
from dataclasses import replace

from mergeops.contracts.node import Node
from mergeops.integrations.kubernetes.rules.validation.checks import (
    Format,
    Table,
    amount,
    at_most_one_of,
    exactly_one_of,
    exceeding,
    fields,
    forbidden,
    in_versions,
    inside,
    keys,
    not_blank,
    one_of,
    required,
    unique,
    when,
)
from mergeops.integrations.kubernetes.rules.validation.formats import (
    DATA_KEY,
    DNS_LABEL,
    DNS_NAME,
    NO_NEGATIVE_AMOUNT,
    NOT_NEGATIVE,
    PORT,
    PORT_NAME,
    PORT_OR_NAME,
    PORT_OR_UNSET,
    POSITIVE,
    RELATIVE_PATH,
    USER_ID,
    matching,
)
from mergeops.integrations.kubernetes.schemas.problems import Problem
from mergeops.kube.quantities import UNITS, quantity

PROBES = ("livenessProbe", "readinessProbe", "startupProbe")
PROTOCOL = one_of("TCP UDP SCTP")
PULL_POLICY = one_of("Always IfNotPresent Never")
VARIABLE_NAME = Format("printable ASCII with no `=`", lambda value: re.fullmatch(r"[ -<>-~]+", str(value)))
PLAIN_VARIABLE_NAME = matching(r"[A-Za-z_.-][A-Za-z0-9_.-]*", "letters, digits, `_`, `-` and `.`, with no digit first")
# The server checks this name as it does a `generateName`, which may end in `-`.
SOURCE_NAME = Format(DNS_NAME.wanted, lambda value: DNS_NAME.accepts(re.sub(r".-$", "a", str(value))))
RESOURCE_NAME = matching(
    r"cpu|memory|ephemeral-storage|hugepages-.+|.+/.+",
    "`cpu`, `memory`, `ephemeral-storage`, `hugepages-SIZE` or `domain/name`",
)
CONTAINER_RESOURCE = matching(
    r"(limits|requests)\.(cpu|memory|ephemeral-storage|hugepages-.+)", "a resource, such as `limits.memory`"
)
DIVISOR = Format("one of a unit, such as `1m` or `1Mi`", lambda value: quantity(value) in (None, 0, *UNITS.values()))
POD_FIELD = matching(
    r"metadata\.(name|namespace|uid|(labels|annotations)\['.+'\])|spec\.(nodeName|host|serviceAccountName)"
    r"|status\.(host|pod)IPs?",
    "one of the pod's fields that a variable may hold, such as `metadata.name` or `status.podIP`",
    max_chars=400,
)


def requests_within_limits(resources: Node) -> Iterator[Problem]:
    for request in resources.at("requests"):
        limit = resources.at("limits", request.key)
        yield from exceeding(request, limit, "its limit")
        if _is_extended(request.key) and (limit.value is None or (amount(request) or 0) < (amount(limit) or 0)):
            yield Problem("value", request, "must have a limit that is equal to it", rests_on=(limit,))
    for each in (*resources.at("requests"), *resources.at("limits")):
        if _is_extended(each.key) and (found := amount(each)) and found != found.to_integral_value():
            yield Problem("value", each, "must be a whole number", shows_value=True)


def _is_extended(resource: str) -> bool:
    """Such as a GPU, which cannot be shared or overcommitted."""
    return "/" in resource and "kubernetes.io/" not in resource


def no_probes_on_init(container: Node) -> Iterator[Problem]:
    if not container.at("restartPolicy"):
        for problem in forbidden(*PROBES, "lifecycle")(container):
            yield replace(problem, text="must not be set on an init container, unless its `restartPolicy` is `Always`")


def privileged_mounts(container: Node) -> Iterator[Problem]:
    privileged = container.at("securityContext", "privileged")
    for propagation in (mount.at("mountPropagation") for mount in container.at("volumeMounts")):
        if propagation.text == "Bidirectional" and not privileged.is_true:
            yield Problem("value", propagation, "may be `Bidirectional` only if privileged", rests_on=(privileged,))


def consistent_privileges(context: Node) -> Iterator[Problem]:
    escalation = context.at("allowPrivilegeEscalation")
    if escalation.is_false and context.at("privileged").is_true:
        yield Problem("value", escalation, "must not be false in a privileged container")
    if escalation.is_false and "CAP_SYS_ADMIN" in context.at("capabilities", "add").texts:
        yield Problem("value", escalation, "must not be false in a container that adds `CAP_SYS_ADMIN`")


PROFILE = [
    fields(type=one_of("RuntimeDefault Localhost Unconfined")),
    when("type", "Localhost", required("localhostProfile")),
    when("type", "RuntimeDefault Unconfined", forbidden("localhostProfile")),
]
ONE_SUCCESS = fields(successThreshold=Format("1 in a liveness or startup probe", lambda value: value in (0, 1)))

TABLE: Table = {
    "core.Container": [
        required("image"),
        fields(name=DNS_LABEL, imagePullPolicy=PULL_POLICY, restartPolicy=one_of("Always Never OnFailure")),
        fields(terminationMessagePolicy=one_of("File FallbackToLogsOnError")),
        unique("ports", "name"),
        unique("volumeMounts", "mountPath"),
        inside("livenessProbe", ONE_SUCCESS),
        inside("startupProbe", ONE_SUCCESS),
        inside("readinessProbe", forbidden("terminationGracePeriodSeconds")),
        inside("resources", keys("limits", RESOURCE_NAME), keys("requests", RESOURCE_NAME), requests_within_limits),
        inside("resources", fields(limits=NO_NEGATIVE_AMOUNT, requests=NO_NEGATIVE_AMOUNT)),
        privileged_mounts,
    ],
    "core.ContainerPort": [
        fields(name=PORT_NAME, containerPort=PORT, hostPort=PORT_OR_UNSET, protocol=PROTOCOL),
    ],
    "core.ContainerResizePolicy": [
        fields(resourceName=one_of("cpu memory"), restartPolicy=one_of("NotRequired RestartContainer")),
    ],
    "core.EnvVar": [
        fields(name=VARIABLE_NAME),
        in_versions(0, 29, fields(name=PLAIN_VARIABLE_NAME)),
        at_most_one_of("value", "valueFrom"),
    ],
    "core.EnvVarSource": [
        exactly_one_of("secretKeyRef", "configMapKeyRef", "fieldRef", "resourceFieldRef", "fileKeyRef"),
        inside("fieldRef", fields(fieldPath=POD_FIELD)),
    ],
    "core.EnvFromSource": [fields(prefix=VARIABLE_NAME), exactly_one_of("configMapRef", "secretRef")],
    "core.ConfigMapEnvSource": [required("name"), fields(name=SOURCE_NAME)],
    "core.SecretEnvSource": [required("name"), fields(name=SOURCE_NAME)],
    "core.ConfigMapKeySelector": [required("name"), fields(name=DNS_NAME, key=DATA_KEY)],
    "core.SecretKeySelector": [required("name"), fields(name=DNS_NAME, key=DATA_KEY)],
    "core.ObjectFieldSelector": [fields(apiVersion=one_of("v1"))],
    "core.ResourceFieldSelector": [fields(resource=CONTAINER_RESOURCE, divisor=DIVISOR)],
    "core.VolumeMount": [
        fields(subPath=RELATIVE_PATH, subPathExpr=RELATIVE_PATH),
        fields(mountPropagation=one_of("None HostToContainer Bidirectional")),
        not_blank("mountPropagation"),
        at_most_one_of("subPath", "subPathExpr"),
    ],
    "core.Probe": [
        exactly_one_of("httpGet", "tcpSocket", "exec", "grpc"),
        fields(initialDelaySeconds=NOT_NEGATIVE, timeoutSeconds=NOT_NEGATIVE, periodSeconds=NOT_NEGATIVE),
        fields(successThreshold=NOT_NEGATIVE, failureThreshold=NOT_NEGATIVE, terminationGracePeriodSeconds=POSITIVE),
    ],
    "core.LifecycleHandler": [exactly_one_of("exec", "httpGet", "tcpSocket", "sleep")],
    "core.ExecAction": [required("command")],
    "core.GRPCAction": [fields(port=PORT)],
    "core.HTTPGetAction": [fields(port=PORT_OR_NAME, scheme=one_of("HTTP HTTPS"))],
    "core.HTTPHeader": [fields(name=matching(r"[A-Za-z0-9-]+", "letters, digits and `-`"))],
    "core.SleepAction": [fields(seconds=NOT_NEGATIVE)],
    "core.TCPSocketAction": [fields(port=PORT_OR_NAME)],
    "core.SecurityContext": [
        fields(runAsUser=USER_ID, runAsGroup=USER_ID, procMount=one_of("Default Unmasked")),
        consistent_privileges,
    ],
    "core.SeccompProfile": [*PROFILE, fields(localhostProfile=RELATIVE_PATH)],
    "core.AppArmorProfile": PROFILE,
}
