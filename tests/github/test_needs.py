from pydantic import ValidationError

from mergeops.github.manifest import AUTOMATIC_EVENTS, EVENTS, compare_permissions, least_permissions
from mergeops.github.webhooks import job_for
from mergeops.secrets.redactor import Redactor
from tests.fakes.github import app
from tests.fakes.github.administration import webhook_events


def is_read(event):
    """An event that is passed over may have any shape."""
    try:
        job_for(event, "1", b"{}", Redactor())
    except ValidationError:
        return True
    return False


def test_the_app_subscribes_to_exactly_those_of_githubs_events_that_are_read():
    assert set(filter(is_read, webhook_events())) == set(EVENTS) | AUTOMATIC_EVENTS


def test_the_least_permissions_are_those_under_which_every_other_test_runs():
    assert least_permissions() == app.PERMISSIONS
    assert list(EVENTS) == app.EVENTS


def test_a_level_that_is_too_low_is_missing_and_one_that_is_too_high_is_surplus():
    difference = compare_permissions(app.PERMISSIONS | {"contents": "read", "merge_queues": "write", "members": "read"})

    assert difference.missing == ["contents (write)"]
    assert difference.surplus == ["members (read)", "merge_queues (write)"]
