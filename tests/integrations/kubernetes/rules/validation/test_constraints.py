"""One example of each group of constraints. The lab's `test_validity` compares them all with the real API server."""

import pytest

from tests.integrations.kubernetes.rules.validation.judging import GONE, changed, violations_of


@pytest.mark.parametrize(
    ("kind", "changes", "said"),
    [
        ("Deployment", {"metadata.name": "My_App"}, "`metadata.name` is `My_App`, but must be lower-case"),
        ("Deployment", {"metadata.labels.tier": "1.2+build"}, "must be at most 63 letters"),
        ("Deployment", {"metadata.annotations": {"a/b/c": ""}}, "is a key that must be a name"),
        ("Deployment", {"spec.template.metadata.labels.app": "store"}, "must be `shop` to match the selector"),
        ("Deployment", {"spec.template.metadata.labels.tier": GONE}, "must meet the selector's `matchExpressions`"),
        ("Deployment", {"spec.strategy.type": "Recreate"}, "must not be set when `type` is `Recreate`"),
        ("Deployment", {"spec.strategy.rollingUpdate.maxSurge": "0%"}, "must not be 0 when `maxSurge` is 0"),
        ("Deployment", {"spec.minReadySeconds": 300}, "must be above `minReadySeconds`"),
        ("Deployment", {"pod.restartPolicy": "Never"}, "must be `Always`"),
        ("Deployment", {"pod.containers.1.name": "migrate"}, "must not be repeated"),
        ("Deployment", {"pod.volumes.1.name": "tsl"}, "must name one of the pod's volumes. Did you mean `tsl`?"),
        ("Deployment", {"pod.volumes.1.secret.defaultMode": 644}, "511 in decimal"),
        ("Deployment", {"pod.volumes.1.emptyDir": {}}, "must not be set together with `secret`"),
        ("Deployment", {"web.resources.limits.memory": "128Mi"}, "must not be above its limit, which is `128Mi`"),
        ("Deployment", {"web.resources.limits.memory": "512MB"}, "Did you mean `512Mi`?"),
        ("Deployment", {"web.resources.limits.mem": "1Gi"}, "is a key that must be `cpu`, `memory`"),
        ("Deployment", {"web.imagePullPolicy": "always"}, "Did you mean `Always`?"),
        ("Deployment", {"web.ports.1.name": "prometheus-metrics"}, "at most 15"),
        ("Deployment", {"web.ports.1.containerPort": 0}, "from 1 to 65535"),
        ("Deployment", {"web.livenessProbe.tcpSocket.port": "8080"}, "without quotes"),
        ("Deployment", {"web.livenessProbe.successThreshold": 2}, "must be 1 in a liveness or startup probe"),
        ("Deployment", {"web.livenessProbe.tcpSocket": GONE}, "needs `httpGet` or `tcpSocket`"),
        ("Deployment", {"web.env.1.value": "a"}, "must not be set together with `value`"),
        ("Deployment", {"web.securityContext.privileged": True}, "must not be false in a privileged container"),
        ("StatefulSet", {"spec.volumeClaimTemplates.0.metadata.name": "disk"}, "must name one of the pod's volumes"),
        ("DaemonSet", {"pod.tolerations.1.operator": "Exists"}, "must not be set when `operator` is `Exists`"),
        ("DaemonSet", {"web.ports.0.hostPort": 9101}, "must equal `containerPort`"),
        ("Job", {"pod.restartPolicy": GONE}, "must be `Never` or `OnFailure` in a Job"),
        ("Deployment", {"apiVersion": "https://apps.example/v1"}, "Use `apps/v1`"),
        ("ValidatingAdmissionPolicy", {"spec.variables.0.name": "size"}, "`variables.count`, which is not declared"),
        ("ValidatingAdmissionPolicy", {"spec.matchConstraints": GONE}, "is required"),
        ("ValidatingAdmissionPolicyBinding", {"spec.validationActions.1": "Warn"}, "both `Deny` and `Warn`"),
        ("HorizontalPodAutoscaler", {"spec.behavior.scaleDown.policies": []}, "must not be empty"),
        ("CustomResourceDefinition", {"spec.versions.0.schema.openAPIV3Schema.type": GONE}, "is required"),
        ("Namespace", {"metadata.labels": {"pod-security.kubernetes.io/warn": "restrict"}}, "mean `restricted`?"),
        ("CronJob", {"metadata.name": "r" * 53}, "at most 52 characters"),
        ("CronJob", {"spec.timeZone": "Europe/Londen"}, "must be a time zone"),
        ("Service", {"spec.ports.1.name": GONE}, "is required when there are several ports"),
        ("Service", {"spec.ports.1.port": 80}, "must not be repeated"),
        ("Service", {"spec.ports.0.nodePort": 30080}, "must be unset when `type` is `ClusterIP`"),
        ("Ingress", {"spec.rules.0.host": "https://shop.example.com"}, "with no scheme"),
        ("Ingress", {"spec.rules.0.http.paths.0.path": "api"}, "starts with `/`"),
        ("Ingress", {"spec.rules.0.http.paths.0.pathType": GONE}, "is required"),
        ("NetworkPolicy", {"spec.egress.0.to.0.ipBlock.except.0": "11.0.0.0/16"}, "a smaller range inside `cidr`"),
        ("HorizontalPodAutoscaler", {"spec.minReplicas": 10}, "must not be above `maxReplicas`, which is `9`"),
        ("HorizontalPodAutoscaler", {"spec.metrics.0.type": "Pods"}, "is required when `type` is `Pods`"),
        ("PodDisruptionBudget", {"spec.minAvailable": 1}, "must not be set together with `minAvailable`"),
        ("PersistentVolumeClaim", {"spec.accessModes": []}, "is required"),
        ("ConfigMap", {"data": {"app/settings": ""}}, "is a key that must be made of letters"),
        ("ConfigMap", {"data.region": "x" * 2**20}, "at most 1 MiB"),
        ("Secret", {"data": {"tls.crt": "aGVsbG8="}}, "needs the key `tls.key`"),
        ("Secret", {"data.password": "not base64"}, "must be base64. Encode it, or move it to `stringData`."),
        ("LimitRange", {"spec.limits.0.default.cpu": 4}, "must not be above `max`"),
        ("Role", {"rules.0.apiGroups": GONE}, "is required"),
        ("ClusterRoleBinding", {"subjects.0.namespace": GONE}, "is required when `kind` is `ServiceAccount`"),
        ("CustomResourceDefinition", {"spec.names.plural": "baskets"}, "must be the plural and the group"),
        ("ValidatingWebhookConfiguration", {"webhooks.0.timeoutSeconds": 60}, "from 1 to 30"),
    ],
)
def test_one_mistake_is_one_finding(kind, changes, said):
    (violation,) = violations_of(changed(kind, changes))
    assert said in violation.message


@pytest.mark.parametrize(
    "schedule", ["0 3 * * *", "@daily", "@every 1h30m", "0,30 */2 ? JAN-mar sun", "5/10 * 31 12 6"]
)
def test_valid_schedules(schedule):
    assert violations_of(changed("CronJob", {"spec.schedule": schedule})) == []


@pytest.mark.parametrize(
    "schedule",
    ["* * * *", "0 0 3 * * *", "60 * * * *", "0 24 * * *", "0 0 * * 7", "*/0 * * * *", "0 5-3 * * *", "@reboot"],
)
def test_invalid_schedules(schedule):
    (violation,) = violations_of(changed("CronJob", {"spec.schedule": schedule}))
    assert "five cron fields" in violation.message


@pytest.mark.parametrize(
    ("kind", "changes", "rejecting", "accepting"),
    [
        ("Deployment", {"web.env.0.name": "my:setting"}, 29, 34),
        ("Service", {"metadata.name": "9shop"}, 34, 37),
        ("CronJob", {"spec.schedule": "TZ=UTC 0 3 * * *", "spec.timeZone": GONE}, 34, 26),
    ],
)
def test_what_only_some_versions_reject_needs_the_version(kind, changes, rejecting, accepting):
    body = changed(kind, changes)
    assert [len(violations_of(body, minor)) for minor in (rejecting, accepting, None)] == [1, 0, 0]
