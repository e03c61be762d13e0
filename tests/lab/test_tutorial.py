"""docs/tutorial.md, from the first command to the receipt, on a real cluster."""

from tests.docs.tutorial import COMMANDS, Reader
from tests.lab.cluster_fixtures import IMAGE

PUBLIC_IMAGE = "busybox:1.37"


def test_the_tutorial_ends_with_a_verified_change(tmp_path, kubectl, monkeypatch):
    monkeypatch.setenv("MERGEOPS_SETTLE_SECONDS", "1")
    reader = Reader(tmp_path)
    # The lab cannot pull, so it runs its own build of the same program.
    values = tmp_path / "mergeops/infra/tutorial/charts/web/values.yaml"
    assert PUBLIC_IMAGE in values.read_text()
    values.write_text(values.read_text().replace(PUBLIC_IMAGE, f"{IMAGE}:1"))
    assert any(line.endswith(": ok") for _, shown in COMMANDS for line in shown)
    try:
        reader.follow(COMMANDS)
    finally:
        kubectl("delete", "namespace", "tutorial-staging", "--ignore-not-found")
