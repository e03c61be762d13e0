import pytest

from mergeops.apps.render.rendered import as_resources
from mergeops.integrations.kubernetes.rules.durations import renewals_beyond_lifetime, unreadable_durations
from tests.samples import manifest


def found(api_version, **spec):
    (resource,) = as_resources([manifest("Thing", "a", api_version, spec=spec)], "shop")
    return list(unreadable_durations(resource))


@pytest.mark.parametrize(("typed", "fix"), [("45d", "1080h"), ("2 weeks", "336h"), ("5min", "5m"), (30, None)])
def test_a_duration_that_go_cannot_read(typed, fix):
    (violation,) = found("velero.io/v1", template={"ttl": typed})
    assert (violation.field, violation.fix, violation.in_plan) == (("spec", "template", "ttl"), fix, "failure")


def test_other_durations_are_left_alone():
    assert found("source.toolkit.fluxcd.io/v1", interval="1h30m", timeout="0", values={"interval": "1d"}) == []
    assert found("monitoring.coreos.com/v1", interval="1d") == []


@pytest.mark.parametrize(
    ("spec", "is_rejected"),
    [
        ({"duration": "360h", "renewBefore": "360h0m0s"}, True),
        ({"renewBefore": "2400h"}, True),
        ({"duration": "1h30m", "renewBefore": "80m"}, False),
        ({"duration": "${LIFETIME}", "renewBefore": "2400h"}, False),
        ({"duration": "24h"}, False),
    ],
)
def test_a_certificate_must_outlast_its_renewal(spec, is_rejected):
    (certificate,) = as_resources([manifest("Certificate", "a", "cert-manager.io/v1", spec=spec)], "shop")
    assert [each.field for each in renewals_beyond_lifetime(certificate)] == [("spec", "renewBefore")] * is_rejected
