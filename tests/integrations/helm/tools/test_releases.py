import pytest

from tests.fakes.kubernetes import manifest
from tests.integrations.helm.stored import revision
from tests.samples import claim, deployment

DEFAULTS = {"replicas": 1, "image": {"tag": "1.0", "pullPolicy": "Never"}, "probe": {"path": "/"}}


def body(result):
    assert not result.is_error, result.text
    return result.text.partition("\n")[2]


@pytest.fixture
def web(api):
    first = {"replicas": 2, "env": [{"name": "A", "value": "1"}, {"name": "B", "value": "2"}]}
    second = {
        "image": {"tag": "1.10"},
        "probe": None,
        "env": [{"name": "B", "value": "3"}, {"name": "A", "value": "1"}],
    }
    api.add(
        revision(9, values=first, defaults=DEFAULTS, text=f"{deployment('web', replicas=2)}---\n{claim()}"),
        revision(
            10,
            "failed",
            values=second,
            defaults=DEFAULTS,
            text=deployment("web", "api:1.10", replicas=2),
            description="pre-upgrade hooks failed",
            hooks=["{apiVersion: batch/v1, kind: Job, metadata: {name: migrate}}"],
            notes="Open http://web.shop",
        ),
    )


def test_lists_the_latest_revisions_in_scope_with_trouble_first(api, web, use):
    api.add(revision(name="cron", namespace="jobs"), revision(name="vault", namespace="other"))
    assert body(use("list_releases")).split("\n")[1:] == [
        "shop | web | 10 | failed | site | 1.10.0 | 7.2 | 2025-03-01 11:10:00",
        "jobs | cron | 1 | deployed | site | 1.1.0 | 7.2 | 2025-03-01 11:01:00",
    ]
    assert "web" not in body(use("list_releases", matching="CRON"))


def test_a_long_list_reads_only_the_releases_that_it_shows(api, tools_for):
    api.add(*(revision(name=f"web-{number}") for number in range(600)))
    assert body(tools_for(namespaces=["*"])("list_releases")).endswith("and 500 more, 600 in all")
    assert sum("sh.helm" in path for path, _ in api.requests) == 100


def test_namespaces_that_cannot_be_read_are_named(api, tools_for):
    api.add(manifest("Namespace", "shop"))
    api.forbidden.add("Secret")
    use = tools_for(namespaces=["*"])
    assert "may not list in: shop." in use("list_releases").text
    assert "may not list in: shop." in use("get_release", release="web").text


@pytest.mark.parametrize(
    "tool", ["list_releases", "get_release", "get_release_history", "get_release_values", "get_release_manifest"]
)
def test_no_tool_leaves_the_scope(api, use, tool):
    api.add(revision(namespace="other"))
    result = use(tool, namespace="other", **({} if tool == "list_releases" else {"release": "web"}))
    assert result.is_error and "outside this repository's scope" in result.text
    assert not [path for path, _ in api.requests if "other" in path]


def test_a_name_cannot_widen_the_selector(use):
    assert "should match pattern" in use("get_release", release="web,owner!=x").text


def test_never_guesses_between_namespaces(api, web, use):
    api.add(revision(namespace="jobs"))
    assert use("get_release", release="web").text.endswith("In which namespace? jobs; shop")


def test_status(api, web, use):
    status = {"replicas": 3, "readyReplicas": 2, "updatedReplicas": 1}
    api.add(manifest("Deployment", "web", "shop", spec={"replicas": 2}, status=status))
    assert body(use("get_release", release="web")).split("\n") == [
        "status: failed, since 2025-03-01 11:10:00",
        "chart: site 1.10.0, app version 7.2",
        "description: pre-upgrade hooks failed",
        "The deployed revision is 9.",
        "object | namespace | now",
        "Deployment/web | shop | 2 of 2 ready; the rollout is unfinished, with 1 updated",
        "hook | runs at | last run",
        "Job/migrate | pre-upgrade | Failed",
        "notes:",
        "Open http://web.shop",
    ]


def test_a_damaged_revision_does_not_hide_the_others(api, web, use):
    api.add(revision(8, "superseded") | {"data": {"release": "AAAA"}})
    rows = body(use("get_release_history", release="web")).split("\n")[1:]
    assert [row.split(" | ")[0] for row in rows] == ["10", "9", "8"]
    assert rows[0].endswith("pre-upgrade hooks failed") and rows[2].endswith("is damaged.")


def test_values(web, use):
    assert body(use("get_release_values", release="web", key="image")) == 'tag: "1.10"'
    computed = body(use("get_release_values", release="web", computed=True))
    assert "pullPolicy: Never" in computed and "probe" not in computed
    assert body(use("get_release_values", release="web", revision=9, matching="REPL")) == "replicas: 2"
    assert use("get_release_values", release="web", key="image.name").text.endswith("image has: tag")
    assert use("get_release_values", release="web", revision=3).text.endswith("Helm has kept: 10; 9")


def test_differences_match_items_by_name_and_tell_a_reorder_once(web, use):
    assert body(use("get_release_values", release="web", since=9, computed=True)).split("\n") == [
        "replicas: 2 -> 1",
        'image.tag: "1.0" -> "1.10"',
        "probe.path: / -> (not set)",
        'env[name=B].value: "2" -> "3"',
        "env is reordered: A, B -> B, A",
    ]
    assert body(use("get_release_manifest", release="web", since=9)).split("\n") == [
        "Deployment/web spec.template.spec.containers[name=web].image: api:1.0 -> api:1.10",
        "PersistentVolumeClaim/data is removed",
        "Job/migrate is added",
    ]


def test_a_long_manifest_is_listed_and_can_be_narrowed(api, use):
    api.add(revision(text="---\n".join(deployment(f"app-{number}") for number in range(80))))
    assert "Deployment/app-79 | shop | 1 | api:1.0" in body(use("get_release_manifest", release="web"))
    one = body(use("get_release_manifest", release="web", kind="deployment", object_name="app-7"))
    assert one.count("kind: Deployment") == 1 and "name: app-7\n" in one


def test_a_cluster_that_is_down_is_not_taken_for_an_empty_one(api, use):
    api.is_down = True
    result = use("list_releases")
    assert result.is_error and not result.evidence
