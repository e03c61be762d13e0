"""From a bad merge to its repair, with no model: the real Argo CD, Helm and Kubernetes."""

import re
import subprocess

import pytest

from mergeops.core.resources import dig
from tests.harness import eventually
from tests.lab.desk import APPLIED, InProcess
from tests.lab.story import CHART, Story, server_settings

VALUES = "charts/web/values-staging.yaml"


@pytest.fixture
def story(github, lab_cluster, namespace, kubectl, monkeypatch):
    for name, value in server_settings(lab_cluster, namespace).items():
        monkeypatch.setenv(name, value)
    return Story(github, InProcess(), kubectl, namespace)


def let_argo_cd_see(story):
    story.kubectl("annotate", "application", story.namespace, "-n", "argocd", "argocd.argoproj.io/refresh=normal")


def merge_a_bad_image(story):
    """As a person would, with no plan, and with a harmless change after it."""
    pull = story.repo.open_pull("maintainer", "Move web to 404", {VALUES: '# Staging\nsize: 1\ntag: "404"\n'})
    pull.merge("maintainer", method="squash")
    story.repo.push({"charts/web/values.yaml": CHART["charts/web/values.yaml"] + "unused: 1\n"}, "Tidy the defaults")
    let_argo_cd_see(story)
    eventually(lambda: "ErrImageNeverPull" in story.kubectl("get", "pods", "-n", story.namespace))
    return pull


def suggested(briefing):
    return re.search(r"```\n/mergeops (.*)\n```\s*<!--", briefing)[1]


def test_a_bad_merge_is_traced_to_its_line_and_the_suggested_comment_repairs_it(story, serve_git):
    story.deploy_with_argo_cd(serve_git(story.repo.git.path))
    eventually(lambda: dig(story.application(), "status", "health", "status") == "Healthy")
    assert story.server.ask(story.issue, "investigate web in staging").startswith("I found nothing wrong")

    pull = merge_a_bad_image(story)
    briefing = story.server.ask(story.issue, "investigate web in staging")
    assert re.match(r"\*\*Root cause\*\* for \w+ in staging: .*busybox:404", briefing), briefing
    assert f"**Caused by** [`#{pull.number}`]" in briefing
    assert f"/blob/{pull.merge_commit}/{VALUES}#L3)" in briefing
    kinds = re.findall(r"^\| \d{4}-[^|]+\| ([a-z ]+) \|", briefing, re.MULTILINE)
    assert kinds[kinds.index("pull request") :][:5] == ["pull request", "commit", "sync", "rollout", "event"]

    assert (receipt := story.merge(story.plan(suggested(briefing)))).startswith(APPLIED), receipt
    assert story.running() == ("1", 1)


def test_drift_and_a_failed_sync_are_found(story, serve_git, cli):
    def investigate():
        finished = cli("investigate", "web", "--env", "staging", "--repo", story.repo.git.path, "--json")
        assert finished.code == 1, finished.out + finished.err
        return finished.json

    story.deploy_with_argo_cd(serve_git(story.repo.git.path))
    story.kubectl("scale", "deployment", "web", "-n", story.namespace, "--replicas=0")
    let_argo_cd_see(story)
    eventually(lambda: story.application()["status"]["sync"]["status"] == "OutOfSync")
    found = investigate()
    assert (found["findings"][0]["rule"], found["doubt"]) == ("argocd-drift", None)
    assert "Deployment/web" in found["root_cause"]
    plan = cli("plan", found["suggested_request"], "--repo", story.repo.git.path, "--json").json
    assert [each["op"] for each in plan["actions"]] == [each["op"] for each in found["suggested_actions"]]

    story.repo.push({VALUES: 'tag: "1"\nsize: -1\n'}, "Shrink web")
    let_argo_cd_see(story)
    eventually(lambda: "must be greater" in (dig(story.application(), "status", "operationState", "message") or ""))
    found = investigate()
    assert found["findings"][0]["rule"] == "argocd-sync-failed"
    assert "spec.replicas" in found["root_cause"]
    assert (found["culprit"]["link"], found["culprit"]["subject"]) == ("changed_shortly_before", "Shrink web")
    assert found["suggested_actions"] == []


def test_a_failed_apply_carries_an_investigation(story, cli, tmp_path, monkeypatch):
    story.deploy_with_helm()
    install = ["helm", "install", "web", story.repo.git.path / "charts/web", "-n", story.namespace]
    subprocess.run(install, check=True, capture_output=True)
    pull = story.plan("set image web to 404 in staging")
    receipt = story.merge(pull)
    assert receipt.startswith("**Failed"), receipt
    assert f"**Caused by** [`#{pull.number}`]" in receipt
    assert "Helm release web, revision 2" in receipt
    assert receipt.index("**Root cause**") < receipt.index("**Planned in")

    monkeypatch.chdir(tmp_path)
    outside = cli("investigate", "-n", story.namespace)
    assert (outside.code, "busybox:404" in outside.out.partition("\n")[0]) == (1, True), outside
