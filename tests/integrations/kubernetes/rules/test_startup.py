import pytest

from tests.integrations.kubernetes.rules.harm import verdicts, workload

LIMIT = "resources: {limits: {memory: 1Gi}}"


@pytest.mark.parametrize(
    ("container", "pod", "expected"),
    [
        ("securityContext: {runAsUser: 0}", "securityContext: {runAsNonRoot: true}", ["root-refused high"]),
        ("securityContext: {runAsUser: 0, runAsNonRoot: false}", "securityContext: {runAsNonRoot: true}", []),
        ("securityContext: {runAsUser: 5}", "securityContext: {runAsNonRoot: true, runAsUser: 0}", []),
        ("command: [python app.py]", "", ["command high"]),
        ("livenessProbe: {exec: {command: [cat /ready]}}", "", ["command high"]),
        ("command: [sh, -c], args: [python, app.py]", "", ["command medium"]),
        ("args: [--port 80]", "", ["command medium"]),
        ("command: [sh, -c, python app.py]", "", []),
        ("command: [sh, -c, 'exec $0', app]", "", []),
        ("args: [--title=two words]", "", []),
        (f"{LIMIT}, env: [{{name: JAVA_OPTS, value: -Xms1g -Xmx2g}}]", "", ["heap-above-limit medium"]),
        (f"{LIMIT}, args: [--max-old-space-size=4096]", "", ["heap-above-limit medium"]),
        ("env: [{name: JAVA_OPTS, value: -Xms2g -Xmx1g}]", "", ["heap-above-limit medium"]),
        (f"{LIMIT}, args: [-Xmx768m]", "", []),
        ("args: [-Xmx8g]", "", []),
        ("lifecycle: {preStop: {exec: {command: [sleep, '60']}}}", "", ["shutdown-cut-short medium"]),
        ("lifecycle: {preStop: {exec: {command: [sleep, '60']}}}", "terminationGracePeriodSeconds: 90", []),
        ("ports: [{containerPort: 80}]", "initContainers: [{name: a, ports: [{containerPort: 80}]}]", []),
        (
            "ports: [{containerPort: 80}]",
            "initContainers: [{name: a, restartPolicy: Always, ports: [{containerPort: 80}]}]",
            ["port-clash low"],
        ),
    ],
)
def test_containers(container, pod, expected):
    assert verdicts(workload(container, pod)) == expected
