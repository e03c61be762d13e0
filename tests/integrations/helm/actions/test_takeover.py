"""A replica takes over an upgrade whose helm was started on another machine."""

import secrets
import time

import pytest

from mergeops.core.errors import MergeopsError
from mergeops.integrations.helm.actions import release
from mergeops.integrations.helm.actions.chart import Upgrade
from mergeops.integrations.helm.client import MARKER_LABEL
from mergeops.kube.cluster import Reader
from tests.integrations.helm.stored import revision

UPGRADE = Upgrade(release="web", namespace="shop", chart="chart", from_revision=1)


@pytest.fixture
def taken_over(api, tmp_path, monkeypatch):
    def find(started_seconds_ago, ends_as):
        marker = secrets.token_hex(12)

        def write(status):
            stored = revision(2, status)
            stored["metadata"]["labels"] |= {
                MARKER_LABEL: marker,
                "createdAt": str(int(time.time()) - started_seconds_ago),
            }
            api.add(stored)

        api.add(revision(1))
        write("pending-upgrade")
        monkeypatch.setattr(release.time, "sleep", lambda _: write(ends_as))
        return UPGRADE.find(Reader("prod", api.cluster(tmp_path)).unmasked(), None, marker)

    return find


def test_it_reports_how_the_release_ends(taken_over):
    assert taken_over(5, "deployed") == "Upgraded the release web: revision 2."
    with pytest.raises(MergeopsError, match="is failed"):
        taken_over(5, "failed")


def test_it_does_not_wait_longer_than_helm_may_run(taken_over):
    with pytest.raises(MergeopsError, match="pending-upgrade"):
        taken_over(3600, "deployed")
