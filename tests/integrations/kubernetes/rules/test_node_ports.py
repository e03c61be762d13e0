import pytest

from tests.integrations.kubernetes.rules.judging import judge, manifest


@pytest.mark.parametrize(("port", "is_unusual"), [(8080, True), (32768, True), (30000, False), (0, False)])
def test_node_ports(port, is_unusual):
    found = judge(None, manifest("Service", f"spec: {{ports: [{{port: 80, nodePort: {port}}}]}}"))
    assert found == ["services/node-port-range medium spec.ports.0.nodePort"] * is_unusual
