"""What the lab's comparison with Argo CD cannot show: other times than now, and inherited windows."""

from datetime import UTC, datetime

import pytest

from mergeops.integrations.argocd.client import Application
from mergeops.integrations.argocd.sync_windows import freeze_of
from mergeops.kube.cluster import Reader
from tests.fakes.kubernetes import manifest
from tests.integrations.argocd.objects import application, project

FRIDAY_NIGHT = datetime(2026, 7, 3, 22, 30, tzinfo=UTC)


def window(kind, schedule, duration, **more):
    return {"kind": kind, "schedule": schedule, "duration": duration, "namespaces": ["shop"], **more}


@pytest.fixture
def freeze(api, tmp_path):
    return lambda: freeze_of(Application(application()), Reader("hub", api.cluster(tmp_path)), FRIDAY_NIGHT)


@pytest.mark.parametrize(
    ("windows", "said"),
    [
        ([window("deny", "0 22 * * *", "1h30m")], "blocks web until 2026-07-03 23:30 UTC"),
        ([window("deny", "0 22 * * *", "1h", timeZone="Europe/Oslo")], "allow a sync now"),
        ([window("deny", "0 22 * * *", "1h"), window("allow", "0 9 * * 1-5", "8h")], "until 2026-07-06 09:00 UTC"),
        (
            [window("deny", "* * * * *", "1h"), window("deny", "never", "1h")],
            "blocks web: deny at `* * * * *` UTC for 1h.",
        ),
    ],
)
def test_it_says_when_a_sync_may_start_again(api, freeze, windows, said):
    api.add(project(syncWindows=windows))
    assert said in freeze().description


def test_a_global_projects_windows_are_inherited(api, freeze):
    selector = "- projectName: everyone\n  labelSelector: {matchExpressions: [{key: exempt, operator: DoesNotExist}]}"
    api.add(project(), project("everyone", syncWindows=[window("deny", "0 22 * * *", "1h")]))
    assert freeze() is None
    api.add(manifest("ConfigMap", "argocd-cm", "argocd", data={"globalProjects": selector}))
    assert freeze().is_in_force and not freeze().lets_people_pass
