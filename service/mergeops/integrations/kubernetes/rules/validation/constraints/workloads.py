"""The controllers of pods, and the budgets that protect pods."""

from collections.abc import Iterator

from mergeops.contracts.node import Node
from mergeops.integrations.kubernetes.rules.validation.checks import (
    FUTURE,
    Table,
    amount,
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
from mergeops.integrations.kubernetes.rules.validation.formats import (
    COUNT_OR_PERCENTAGE,
    COUNT_OR_SHARE,
    DNS_LABEL,
    LABEL_VALUE,
    NOT_NEGATIVE,
    at_most_chars,
)
from mergeops.integrations.kubernetes.rules.validation.schedules import SCHEDULE, TIME_ZONE, WITHOUT_ZONE
from mergeops.integrations.kubernetes.schemas.problems import Problem
from mergeops.kube.selectors import selects

DEFAULT_PROGRESS_DEADLINE_SECONDS = 600
RETENTION = one_of("Retain Delete")


def selects_own_pods(spec: Node) -> Iterator[Problem]:
    selector, pod_labels = spec.at("selector"), spec.at("template", "metadata", "labels")
    exact, expressions = selector.at("matchLabels"), selector.at("matchExpressions")
    if selector.value is not None and not exact and not expressions:
        yield Problem("required", selector, "must not be empty")
    yield from _has_labels(pod_labels, exact)
    for each in expressions:
        is_readable = each.at("key") and each.at("operator").text in ("In", "NotIn", "Exists", "DoesNotExist")
        if is_readable and not selects({"matchExpressions": [each.value]}, pod_labels.value or {}):
            text = "must meet the selector's `matchExpressions`"
            yield Problem("value", pod_labels, text, rests_on=(each, pod_labels))


def _has_labels(pod_labels: Node, wanted: Node) -> Iterator[Problem]:
    for label in wanted:
        own = pod_labels.at(label.key)
        if (label.key not in (pod_labels.value or ()) or own.text != label.text) and LABEL_VALUE.accepts(label.text):
            names = tuple(Node(each.key) for each in pod_labels)
            yield Problem("value", own, f"must be `{label.text}` to match the selector", True, rests_on=(label, *names))


def deadline_after_readiness(spec: Node) -> Iterator[Problem]:
    deadline, ready = spec.at("progressDeadlineSeconds"), spec.at("minReadySeconds")
    seconds = DEFAULT_PROGRESS_DEADLINE_SECONDS if deadline.value is None else amount(deadline)
    if seconds is not None and seconds <= (amount(ready) or 0):
        yield Problem("value", deadline, "must be above `minReadySeconds`", bool(deadline), rests_on=(ready,))


def can_roll(update: Node) -> Iterator[Problem]:
    if _is_zero(update.at("maxUnavailable")) and _is_zero(update.at("maxSurge")):
        yield Problem("value", update.at("maxUnavailable"), "must not be 0 when `maxSurge` is 0")


def surges_or_stops(update: Node) -> Iterator[Problem]:
    """A DaemonSet does one or the other. By default it stops one pod, and does not surge."""
    surge, unavailable = update.at("maxSurge"), update.at("maxUnavailable")
    does_surge = surge.value is not None and not _is_zero(surge)
    if does_surge != _is_zero(unavailable):
        text = "must be 0 when `maxSurge` is not" if does_surge else "must not be 0 when `maxSurge` is 0"
        yield Problem("value", unavailable, text, rests_on=(surge,))


def _is_zero(node: Node) -> bool:
    return node.text in ("0", "0%")


def job_ends(spec: Node) -> Iterator[Problem]:
    policy = spec.at("template", "spec", "restartPolicy")
    if spec.at("template", "spec") and policy.text in ("", "Always"):
        yield Problem("value" if policy else "required", policy, "must be `Never` or `OnFailure` in a Job")
    if spec.at("podFailurePolicy").value is not None and policy.text == "OnFailure":
        yield Problem("value", policy, "must be `Never` in a Job with a `podFailurePolicy`")


def counts_completions(spec: Node) -> Iterator[Problem]:
    """With neither field, both are 1."""
    if spec.at("parallelism").value is not None:
        yield from required("completions")(spec)


def failure_rules_fit(spec: Node) -> Iterator[Problem]:
    pod = spec.at("template", "spec")
    names = tuple(each.at("name") for each in (*pod.at("containers"), *pod.at("initContainers")))
    for codes in (rule.at("onExitCodes") for rule in spec.at("podFailurePolicy", "rules")):
        name, values = codes.at("containerName"), codes.at("values")
        if name.value is not None and name.text not in (each.text for each in names):
            yield Problem("value", name, "must name one of the pod's containers", shows_value=True, rests_on=names)
        numbers = [amount(each) or 0 for each in values]
        if numbers != sorted(numbers) or (0 in numbers and codes.at("operator").text == "In"):
            yield Problem("value", values, "must be in rising order, and have 0 only with `NotIn`", rests_on=(values,))


def job_name_fits_label(job: Node) -> Iterator[Problem]:
    """The server labels the pods with the name, unless the Job brings its own selector."""
    if not job.at("spec", "manualSelector"):
        yield from inside("metadata", fields(name=at_most_chars(63)))(job)


def replication_selector(spec: Node) -> Iterator[Problem]:
    return _has_labels(spec.at("template", "metadata", "labels"), spec.at("selector"))


KEEPS_RUNNING = [
    inside("template.spec", fields(restartPolicy=one_of("Always")), forbidden("activeDeadlineSeconds")),
    fields(replicas=NOT_NEGATIVE, minReadySeconds=NOT_NEGATIVE),
]

TABLE: Table = {
    **{
        name: [required("spec")]
        for name in ("apps.Deployment", "apps.StatefulSet", "apps.DaemonSet", "apps.ReplicaSet", "batch.CronJob")
    },
    "apps.DeploymentSpec": [
        *KEEPS_RUNNING,
        selects_own_pods,
        deadline_after_readiness,
        fields(revisionHistoryLimit=NOT_NEGATIVE),
    ],
    "apps.DeploymentStrategy": [
        fields(type=one_of("RollingUpdate Recreate")),
        when("type", "Recreate", forbidden("rollingUpdate")),
    ],
    "apps.RollingUpdateDeployment": [fields(maxUnavailable=COUNT_OR_SHARE, maxSurge=COUNT_OR_PERCENTAGE), can_roll],
    "apps.ReplicaSetSpec": [*KEEPS_RUNNING, selects_own_pods, required("template")],
    "core.ReplicationControllerSpec": [*KEEPS_RUNNING, replication_selector, required("template")],
    "apps.DaemonSetSpec": [*KEEPS_RUNNING, selects_own_pods, fields(revisionHistoryLimit=NOT_NEGATIVE)],
    "apps.DaemonSetUpdateStrategy": [
        fields(type=one_of("RollingUpdate OnDelete")),
        when(
            "type",
            "RollingUpdate",
            inside("rollingUpdate", fields(maxUnavailable=COUNT_OR_SHARE, maxSurge=COUNT_OR_SHARE), surges_or_stops),
            default="RollingUpdate",
        ),
    ],
    "apps.StatefulSetSpec": [
        *KEEPS_RUNNING,
        selects_own_pods,
        fields(podManagementPolicy=one_of("OrderedReady Parallel"), serviceName=DNS_LABEL),
    ],
    "apps.StatefulSetUpdateStrategy": [
        fields(type=one_of("RollingUpdate OnDelete Recreate")),
        when("type", "OnDelete", forbidden("rollingUpdate")),
    ],
    "apps.RollingUpdateStatefulSetStrategy": [fields(partition=NOT_NEGATIVE)],
    "apps.StatefulSetOrdinals": [fields(start=NOT_NEGATIVE)],
    "apps.StatefulSetPersistentVolumeClaimRetentionPolicy": [fields(whenDeleted=RETENTION, whenScaled=RETENTION)],
    "batch.Job": [required("spec"), job_name_fits_label],
    "batch.JobTemplateSpec": [required("spec"), inside("spec", forbidden("selector"))],
    "batch.JobSpec": [
        fields(parallelism=NOT_NEGATIVE, completions=NOT_NEGATIVE, backoffLimit=NOT_NEGATIVE),
        fields(activeDeadlineSeconds=NOT_NEGATIVE, ttlSecondsAfterFinished=NOT_NEGATIVE),
        fields(completionMode=one_of("NonIndexed Indexed"), podReplacementPolicy=one_of("TerminatingOrFailed Failed")),
        not_blank("completionMode", "podReplacementPolicy"),
        when(
            "completionMode", "NonIndexed", forbidden("backoffLimitPerIndex", "maxFailedIndexes"), default="NonIndexed"
        ),
        when("completionMode", "Indexed", counts_completions),
        job_ends,
        failure_rules_fit,
    ],
    "batch.PodFailurePolicyRule": [
        fields(action=one_of("FailJob FailIndex Ignore Count")),
        exactly_one_of("onExitCodes", "onPodConditions"),
    ],
    "batch.PodFailurePolicyOnExitCodesRequirement": [fields(operator=one_of("In NotIn")), unique("values")],
    "batch.CronJobSpec": [
        fields(schedule=SCHEDULE, timeZone=TIME_ZONE, concurrencyPolicy=one_of("Allow Forbid Replace")),
        in_versions(29, FUTURE, fields(schedule=WITHOUT_ZONE)),
        not_blank("timeZone"),
        fields(startingDeadlineSeconds=NOT_NEGATIVE),
        fields(successfulJobsHistoryLimit=NOT_NEGATIVE, failedJobsHistoryLimit=NOT_NEGATIVE),
    ],
    "policy.PodDisruptionBudgetSpec": [
        at_most_one_of("minAvailable", "maxUnavailable"),
        fields(minAvailable=COUNT_OR_SHARE, maxUnavailable=COUNT_OR_SHARE),
        fields(unhealthyPodEvictionPolicy=one_of("IfHealthyBudget AlwaysAllow")),
        not_blank("minAvailable", "maxUnavailable", "unhealthyPodEvictionPolicy"),
    ],
}
