import pytest

from tests.integrations.kubernetes.rules.harm import verdicts, workload
from tests.integrations.kubernetes.rules.judging import manifest

ONCE = "accessModes: [ReadWriteOnce]"


@pytest.mark.parametrize(
    ("claim", "spec", "is_found"),
    [
        (ONCE, "replicas: 2, strategy: {type: Recreate}", True),
        (ONCE, "replicas: 1", True),
        (ONCE, "strategy: {rollingUpdate: {maxUnavailable: 0}}", True),
        (ONCE, "strategy: {type: Recreate}", False),
        (ONCE, "strategy: {rollingUpdate: {maxUnavailable: 1}}", False),
        (f"{ONCE}, storageClassName: local-path", "replicas: 2", False),
        (f"{ONCE}, volumeName: share", "replicas: 2", False),
        ("accessModes: [ReadWriteOncePod], storageClassName: local-path", "replicas: 2", True),
        ("accessModes: [ReadWriteMany]", "replicas: 2", False),
    ],
)
def test_a_claim_for_one_node(claim, spec, is_found):
    mounting = workload(pod="volumes: [{name: a, persistentVolumeClaim: {claimName: data}}]", spec=spec)
    found = verdicts(mounting, unchanged=[manifest("PersistentVolumeClaim", f"spec: {{{claim}}}", "data")])
    assert found == ["shared-claim medium"] * is_found
