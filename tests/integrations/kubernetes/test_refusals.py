import pytest

from mergeops.integrations.kubernetes.refusals import is_about_the_object, reasons_in
from mergeops.kube.api import ApiError


@pytest.mark.parametrize(
    ("status", "message", "expected"),
    [
        (403, 'pods "a" is forbidden: violates PodSecurity "baseline:latest": privileged', True),
        (403, 'admission webhook "gatekeeper.sh" denied the request: User "a" cannot do that', True),
        (403, 'pods "a" is forbidden: exceeded quota: all, requested: pods=1', True),
        (403, 'pods "a" is forbidden: [maximum cpu usage per Container is 1, but limit is 2]', True),
        (403, 'pods "a" is forbidden: User "applier" cannot patch resource "pods"', False),
        (403, 'pods "a" is forbidden: ', False),
        (403, 'roles "a" is forbidden: user "applier" is attempting to grant RBAC permissions', False),
        (422, 'Service "a" is invalid: spec.ports: Required value', True),
        (500, "failed to create typed patch object: .spec.typo: field not declared in schema", True),
        (500, "etcdserver: request timed out", False),
        (409, "the object has been modified", False),
    ],
)
def test_whether_the_server_judged_the_object(status, message, expected):
    assert is_about_the_object(ApiError(status, message)) is expected


def test_a_list_of_reasons_is_split_outside_quotes_and_brackets():
    invalid = 'Pod "a" is invalid: [spec.a: Invalid value: "x, y": bad, spec.b[0]: Required value]'
    assert reasons_in(invalid) == {'spec.a: Invalid value: "x, y": bad', "spec.b[0]: Required value"}
    warning = 'would violate PodSecurity "baseline:latest": hostPort (ports 80, 81), privileged (container "a")'
    assert reasons_in(warning) == {"hostPort (ports 80, 81)", 'privileged (container "a")'}
    assert reasons_in("denied request: one, two") == {"denied request: one, two"}
