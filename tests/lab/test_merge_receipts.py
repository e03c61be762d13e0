"""People's merges, from the webhook to the receipt, while the real Argo CD deploys them. The test keeps the clock."""

import json

import pytest

from tests.harness import eventually
from tests.lab.story import Story, server_settings
from tests.merges import Rounds

VALUES = "charts/web/values-staging.yaml"


class Merges:
    def __init__(self, story, bot):
        self._story, self._bot, self.rounds = story, bot, Rounds(bot)

    def merge(self, tag, size):
        pull = self._story.repo.open_pull("maintainer", "Change web", {VALUES: f'tag: "{tag}"\nsize: {size}\n'})
        self._bot.deliver(pull.merge("maintainer", "squash"))
        return pull

    def patch_application(self, patch):
        name = self._story.namespace
        self._story.kubectl("patch", "application", name, "-n", "argocd", "--type=merge", "-p", json.dumps(patch))

    def poll(self):
        """Argo CD would do so only after minutes."""
        self.patch_application({"metadata": {"annotations": {"argocd.argoproj.io/refresh": "normal"}}})

    def sync(self):
        self.patch_application({"operation": {"sync": {"revision": self._story.repo.tip("main")}}})

    def receipts(self, *pulls):
        eventually(lambda: self.rounds.after(1) or not self._bot.services.watches.count(), timeout=240)
        assert [len(each.replies) for each in pulls] == [1] * len(pulls)
        return [each.replies[0] for each in pulls]


@pytest.fixture
def story(github, lab_cluster, namespace, kubectl, serve_git, monkeypatch):
    for name, value in (server_settings(lab_cluster, namespace) | {"MERGEOPS_VERIFY_SECONDS": "3000"}).items():
        monkeypatch.setenv(name, value)
    story = Story(github, None, kubectl, namespace)
    story.deploy_with_argo_cd(serve_git(story.repo.git.path))
    kubectl("rollout", "status", "deployment/web", "-n", namespace)
    return story


def test_each_merge_gets_the_right_receipt(story, bot):
    merges = Merges(story, bot)

    good = merges.merge("1", 2)
    merges.poll()
    (receipt,) = merges.receipts(good)
    assert receipt.startswith("**Live in staging"), receipt
    assert story.running() == ("1", 2)

    bad = merges.merge("404", 2)
    merges.poll()
    (receipt,) = merges.receipts(bad)
    assert receipt.startswith("**Failed in staging"), receipt
    assert "**Root cause**" in receipt
    assert f"/mergeops revert {bad.merge_commit[:12]} for {story.namespace} in staging" in receipt, receipt

    innocent = merges.merge("404", 1)
    merges.poll()
    (receipt,) = merges.receipts(innocent)
    assert receipt.startswith("**Already broken in staging"), receipt
    assert f"revert {innocent.merge_commit[:7]}" not in receipt

    merges.patch_application({"spec": {"syncPolicy": None}})
    late = merges.merge("2", 1)
    for seconds in (1, 1800, 1800):
        merges.rounds.after(seconds)
        assert "It waits for a manual sync" in late.replies[0], late.replies
    merges.sync()
    eventually(lambda: story.running()[0] == "2")
    merges.rounds.after(300)
    (receipt,) = merges.receipts(late)
    assert receipt.startswith("**Live in staging"), receipt

    in_a_row = [merges.merge("404", 1), merges.merge("404", 2), merges.merge("1", 2)]
    merges.sync()
    receipts = merges.receipts(*in_a_row)
    assert [each.split()[0] for each in receipts] == ["**Superseded", "**Live", "**Live"], receipts
    assert story.repo.pulls == [good, bad, innocent, late, *in_a_row]
