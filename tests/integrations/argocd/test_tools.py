import pytest

from tests.fakes.kubernetes import pod
from tests.integrations.argocd.objects import application, held, live, project
from tests.samples import deployment, dump, manifest

PASSWORD = "s3cr3t-Passw0rd"


@pytest.mark.parametrize(
    "source",
    [
        {"helm": {"values": f"db:\n  password: {PASSWORD}\n"}},
        {"helm": {"values": f"secrets:\n  DSN: {PASSWORD}\n"}},
        {"helm": {"valuesObject": {"env": [{"name": "API_TOKEN", "value": PASSWORD}]}}},
        {"helm": {"parameters": [{"name": "auth.password", "value": PASSWORD}]}},
        {"plugin": {"env": [{"name": "VAULT_TOKEN", "value": PASSWORD}]}},
        {"repoURL": f"https://{PASSWORD}@git.example.com/infra"},
        {"repoURL": f"https://bot:{PASSWORD}@git.example.com/infra"},
    ],
)
def test_a_secret_in_a_source_shows_neither_there_nor_in_a_message(api, read, source):
    echo = source.get("repoURL", PASSWORD)
    api.add(live(application(**source), status={"conditions": [{"type": "ComparisonError", "message": f"bad {echo}"}]}))
    text = read("argocd_application", app="web")
    assert "ComparisonError: bad" in text and PASSWORD not in text


def test_values_that_do_not_parse_are_withheld(api, read):
    api.add(live(application(helm={"values": f"a: [{PASSWORD}"})))
    text = read("argocd_application", app="web")
    assert "not valid YAML" in text and PASSWORD not in text


def test_projects_show_no_credential_and_only_those_in_scope(api, read):
    api.add(project(sourceRepos=[f"https://{PASSWORD}@git.example.com/*"]), project("payments"))
    text = read("argocd_projects")
    assert "git.example.com/*" in text and PASSWORD not in text and "payments" not in text


def test_a_near_name_gets_choices_from_its_own_projects(api, read):
    api.add(live(application("web-staging")), live(application("web-payments", "payments")))
    assert read("argocd_application", app="web").endswith("Which do you mean? web-staging")


def test_a_long_list_is_bounded_and_starts_with_trouble(api, read):
    well = {"sync": {"status": "Synced"}, "health": {"status": "Healthy"}}
    api.add(*(live(application(f"app-{n}"), status=well) for n in range(600)))
    api.add(live(application("zebra"), status=well | {"health": {"status": "Degraded"}}))
    lines = read("argocd_applications").splitlines()
    assert lines[3].startswith("zebra |") and lines[-1] == "… and 501 more, 601 in all"


def test_an_unknown_cluster_is_not_taken_for_argo_cds_own(api, read):
    api.add(live(application(server="https://10.0.0.1"), held("ConfigMap", "flags", health={"status": "Missing"})))
    assert "ConfigMap/flags: Synced, Missing, not read" in read("argocd_resource_tree", app="web")
    assert "not compared. The cluster https://10.0.0.1 is not in scope" in read("argocd_diff", app="web")


def test_a_diff_is_of_the_live_spec_at_the_commit_that_argo_cd_compared(api, read, checkout):
    def flags(value):
        return manifest("ConfigMap", "flags", data={"color": value})

    compared = checkout.commit({"web/flags.yaml": dump(flags("blue"))})
    checkout.commit({"web/flags.yaml": dump(flags("green"))})
    stale = held("ConfigMap", "old", status="OutOfSync", requiresPruning=True)
    api.add(live(application(), stale, status={"sync": {"revision": compared}}), live(flags("red"), namespace="shop"))
    text = read("argocd_diff", app="web")
    assert 'data.color | "blue" | "red"' in text and "The default branch is at" in text
    assert "ConfigMap/old in shop | deletes it, but only with prune" in text


def test_another_repository_is_not_rendered_from_a_folder_of_the_same_name(api, read, checkout):
    checkout.commit({"web/web.yaml": deployment()})
    api.add(live(application(), status={"sync": {"revision": "f" * 40}}))
    assert "not one commit of this repository" in read("argocd_diff", app="web")


def test_the_tree_hides_a_secret_that_a_pods_status_quotes_from_its_spec(api, read):
    body = pod("web-0", crashing=True, env=[{"name": "DB_PASSWORD", "value": PASSWORD}])
    waiting = {"reason": "RunContainerError", "message": f"cannot run connect-{PASSWORD}"}
    body["status"]["containerStatuses"][0]["state"] = {"waiting": waiting}
    body["metadata"]["uid"] = "uid-web-0"
    api.add(live(application(), held("Pod", "web-0")), body)
    assert "UNHEALTHY: app: cannot run connect-[redacted]" in read("argocd_resource_tree", app="web")
