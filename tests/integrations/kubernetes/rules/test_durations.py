import pytest

from mergeops.apps.render.rendered import as_resources
from mergeops.integrations.kubernetes.rules.durations import unreadable_durations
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
