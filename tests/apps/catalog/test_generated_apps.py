"""In a repository whose charts generate Applications, a change runs Helm only for what it reaches."""

import pytest

from mergeops.core import results
from mergeops.core.settings import load_settings
from mergeops.flows.review import compare, review_by_rules
from mergeops.repo.config import RepoConfig
from mergeops.repo.snapshot import Snapshot
from mergeops.secrets.redactor import Redactor
from tests import generated_apps


@pytest.mark.parametrize(
    ("change", "changed", "runs"),
    [
        # The production owner's new side, and both sides of one app.
        ("an image tag", {"apps in production", "app0007 in production"}, 3),
        # Both sides of three targets. Its folder does not make it a values file of the chart `apps`.
        ("an app's values", {"app0011 in dev", "app0011 in staging", "app0011 in production"}, 6),
    ],
)
def test_the_next_pull_request_pays_only_for_itself(checkout, tmp_path, renderer_runs, change, changed, runs):
    def reviewed(base, head):
        renderer_runs.restart()
        sides = (Snapshot(checkout.path, each, Redactor()) for each in (base, head))
        comparison = compare(load_settings(), RepoConfig(), *sides)
        assert review_by_rules(comparison).complete
        return {each.target.label for each in comparison.targets}, len(renderer_runs.programs)

    results.keep_on_disk(tmp_path / "data", 100)
    base, head = checkout.commit(generated_apps.files(12)), checkout.commit(generated_apps.CHANGES[change])
    reviewed(base, base)
    assert reviewed(base, head) == (changed, runs)
    assert reviewed(base, head) == (changed, 0)
