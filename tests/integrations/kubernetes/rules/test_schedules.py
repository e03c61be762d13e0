import pytest

from tests.integrations.kubernetes.rules.harm import verdicts
from tests.integrations.kubernetes.rules.judging import manifest


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("0 0 1 * *", "0 0 30 2 *", ["schedule-never-fires medium"]),
        (None, "0 0 31 apr,jun *", ["schedule-never-fires medium"]),
        (None, "0 0 31 2 *", ["schedule-never-fires low"]),
        (None, "0 0 29 2 *", []),
        (None, "0 0 31 2-3 *", []),
        (None, "0 0 31 2 1", []),
    ],
)
def test_days_that_do_not_exist(old, new, expected):
    before, after = (each and manifest("CronJob", f"spec: {{schedule: '{each}'}}") for each in (old, new))
    assert verdicts(after, before) == expected
