"""A pull request meets a real ValidatingAdmissionPolicy, Pod Security and RBAC, and changes nothing."""

import json
import subprocess

import pytest
import yaml

from tests.harness import Server, eventually
from tests.lab.cluster_fixtures import create
from tests.lab.story import server_settings
from tests.samples import deployment, dump, line_of, manifest

PATH = "web/web.yaml"
ADMISSION = "admissionregistration.k8s.io/v1"
VALIDATIONS = [
    {"expression": "object.spec.replicas <= 5"},
    {"expression": "'team' in object.metadata.?labels.orValue({})", "message": "Name a team.", "reason": "Forbidden"},
]
HTTP_PROBE = {"httpGet": {"path": "/", "port": 80}}


@pytest.fixture
def web(namespace):
    def files(team="shop", replicas=0, **container):
        body = yaml.safe_load(deployment("web", replicas=replicas, **({"readinessProbe": HTTP_PROBE} | container)))
        body["metadata"] |= {"namespace": namespace} | ({"labels": {"team": team}} if team else {})
        return {PATH: dump(body)}

    return files


@pytest.fixture(autouse=True)
def guarded(kubectl, namespace, lab_cluster, monkeypatch, web):
    """The namespace runs `web`, enforces the baseline Pod Security level, and has a policy of its own."""
    kubectl("label", "namespace", namespace, "pod-security.kubernetes.io/enforce=baseline")
    create(kubectl, yaml.safe_load(web()[PATH]))
    rule = {"apiGroups": ["apps"], "apiVersions": ["v1"], "resources": ["deployments"]}
    policy = {"matchConstraints": {"resourceRules": [rule | {"operations": ["CREATE", "UPDATE"]}]}}
    only_here = {"namespaceSelector": {"matchLabels": {"kubernetes.io/metadata.name": namespace}}}
    binding = {"policyName": namespace, "validationActions": ["Deny"], "matchResources": only_here}
    create(
        kubectl,
        manifest("ValidatingAdmissionPolicy", namespace, ADMISSION, spec=policy | {"validations": VALIDATIONS}),
        manifest("ValidatingAdmissionPolicyBinding", namespace, ADMISSION, spec=binding),
    )
    attempt = ["kubectl", "apply", "--server-side", "--dry-run=server", "-f", "-"]
    eventually(lambda: subprocess.run(attempt, input=web(replicas=9)[PATH].encode(), capture_output=True).returncode)

    settings = server_settings(lab_cluster, namespace)
    bindings = json.loads(settings["MERGEOPS_BINDINGS"])
    bindings["acme/infra"]["dry_run_pull_requests"] = True
    for name, value in (settings | {"MERGEOPS_BINDINGS": json.dumps(bindings)}).items():
        monkeypatch.setenv(name, value)

    def contents():
        shown = "jsonpath={range .items[*]}{.kind} {.metadata.name} {.metadata.generation} {.metadata.labels};{end}"
        return kubectl("get", "deployments,pods,services,roles,serviceaccounts", "-n", namespace, "-o", shown)

    before = contents()
    yield
    kubectl("delete", "validatingadmissionpolicy,validatingadmissionpolicybinding", namespace)
    assert contents() == before


@pytest.fixture
def repo(github, web):
    repo = github.add_repo("acme/infra", web())
    repo.roles["maintainer"] = "write"
    return repo


@pytest.fixture
def tried(bot, repo):
    """Gives the check's conclusion, the summary, and the lines that the cluster's findings are on."""

    def open_pull(files):
        pull = repo.open_pull("maintainer", "Change", files)
        bot.deliver(pull.opened)
        lines = [each["line"] for each in pull.review_comments if "admission/" in each["body"]]
        return repo.check_runs[-1]["conclusion"], pull.replies[0], lines

    return open_pull


def pod(namespace, spec=None, **container):
    body = manifest("Pod", "job", spec={"containers": [{"name": "job", "image": "job:1", **container}], **(spec or {})})
    body["metadata"]["namespace"] = namespace
    return body


def test_a_policy_rejects_the_line_that_breaks_it(tried, web):
    files = web(replicas=9, image="web:2.0")
    conclusion, summary, lines = tried(files)
    assert (conclusion, lines) == ("failure", [line_of(files[PATH], "replicas")]), summary
    assert "failed expression" in summary


def test_a_policys_403_for_a_removed_label_is_a_rejection(tried, web):
    conclusion, summary, _ = tried(web(team=None))
    assert (conclusion, "Name a team." in summary) == ("failure", True), summary


def test_a_403_from_rbac_is_not_tried(tried, namespace):
    quota = manifest("ResourceQuota", "all", spec={"hard": {"pods": "9"}})
    quota["metadata"]["namespace"] = namespace
    conclusion, summary, _ = tried({"web/quota.yaml": dump(quota)})
    assert (conclusion, "the applier may not change it" in summary) == ("neutral", True), summary


def test_pod_security_rejects_a_pod_and_warns_about_a_deployment(tried, web, namespace):
    text = dump(pod(namespace, securityContext={"privileged": True}))
    _, summary, lines = tried({"web/pod.yaml": text})
    assert ("rejects Pod/job" in summary, lines) == (True, [line_of(text, "privileged")]), summary

    files = web(image="web:2.0", ports=[{"containerPort": 80, "hostPort": 80}])
    _, summary, lines = tried(files)
    assert ("warns about Deployment/web" in summary, lines) == (True, [line_of(files[PATH], "hostPort")]), summary


def test_the_servers_own_validation_names_its_field(tried, web):
    for container, word in (({"imagePullPolicy": "Sometimes"}, "Sometimes"), ({"workdir": "/"}, "workdir")):
        files = web(replicas=2, **container)
        conclusion, summary, lines = tried(files)
        assert (conclusion, lines) == ("failure", [line_of(files[PATH], word)]), summary


def test_one_kind_of_probe_may_replace_another(tried, web):
    _, summary, _ = tried(web(readinessProbe={"tcpSocket": {"port": 80}}))
    assert "accepted 1 object" in summary


def test_a_pod_whose_account_comes_with_it_is_not_blamed(tried, namespace):
    account = manifest("ServiceAccount", "job")
    account["metadata"]["namespace"] = namespace
    _, summary, lines = tried({"web/pod.yaml": dump(account, pod(namespace, {"serviceAccountName": "job"}))})
    assert ("Not tried" in summary, "accepted 1 object" in summary, lines) == (True, True, []), summary


def test_an_old_rejection_is_not_blamed(tried, repo, web):
    repo.push(web(replicas=9))
    conclusion, summary, lines = tried(web(replicas=9, image="web:2.0"))
    assert (conclusion, "without this change too" in summary, lines) == ("neutral", True, []), summary


def test_the_real_server_takes_it_through_its_queues(repo, web, tmp_path):
    pull = repo.open_pull("maintainer", "Change", web(replicas=9))
    with Server(tmp_path / "server.log") as server:
        server.send(pull.opened)
        server.finish_jobs()
    assert [run["conclusion"] for run in repo.check_runs if run["name"] == "mergeops/review"] == ["failure"]
    assert "The cluster lab rejects" in pull.replies[0]
