import pytest

from tests.integrations.kubernetes.rules.harm import verdicts, workload

HOST, URL = "{name: HOST, value: db}", "{name: URL, value: 'http://$(HOST)'}"


@pytest.mark.parametrize(
    ("container", "expected"),
    [
        (f"env: [{HOST}, {{name: HOST, value: other}}]", ["duplicate-variable medium"]),
        (f"env: [{HOST}, {HOST}]", ["duplicate-variable low"]),
        (f"env: [{HOST}, {{name: HOST, value: '$(HOST).shop'}}]", []),
        (f"env: [{URL}, {HOST}]", ["unexpanded-variable medium"]),
        (f"env: [{HOST}], args: ['$(HOTS)']", ["unexpanded-variable medium"]),
        (f"env: [{URL}]", ["unexpanded-variable medium"]),
        (f"env: [{HOST}, {URL}]", []),
        (f"env: [{URL}], envFrom: [{{secretRef: {{name: a}}}}]", []),
        ("args: ['$$(HOST)', '$(DB_SERVICE_HOST)']", []),
        ("command: [sh, -c, 'echo $(DATE)']", []),
    ],
)
def test_variables(container, expected):
    assert verdicts(workload(container)) == expected
