"""What the lab cannot show: large lists, long logs, metrics, and a cluster that fails."""

import pytest

from mergeops.contracts.output import MAX_CHARS
from mergeops.tools.servers import built_in_tools
from mergeops.tools.toolbox import Toolbox
from tests.fakes.kubernetes import ago, manifest, node, pod, usage


def test_no_cluster_offers_no_tools(workspace_of):
    assert Toolbox(workspace_of({"a": ""}), built_in_tools("kubernetes").tools).definitions() == []


def test_a_long_list_is_paged_counted_and_cut_with_its_problems_first(api, use):
    api.add(*(pod(f"api-{n}", crashing=n == 1199) for n in range(1200)), pod("api-0", "elsewhere", crashing=True))
    _, summary, _, first, *rest = use("list_resources", kind="pods").text.splitlines()
    assert (
        summary
        == "1,200 in all (1,199 Running, 1 CrashLoopBackOff), 1 with a problem. Only 100 are shown, problems first."
    )
    assert (
        first
        == "shop | api-1199 | 0/1 | CrashLoopBackOff | 7 | node-1 | 3d | app ended 3m ago: OOMKilled, exit code 137"
    )
    assert len(rest) == 99
    assert [(path, "continue" in query) for path, query in api.requests] == [
        ("/api/v1/namespaces/shop/pods", each) for each in (False, True, True)
    ]


def test_a_name_in_several_namespaces_is_not_guessed(api, tools_for):
    api.add(pod("api-0"), pod("api-0", "blog"))
    result = tools_for(namespaces=["shop", "blog"])("get_resource", kind="pod", named="api-0")
    assert result.is_error and result.text.endswith("Which do you mean? blog; shop")


@pytest.mark.parametrize(
    ("field", "shown"),
    [
        ("{.spec.containers[*].image}", "- example.com/api:1"),
        ("spec.containers[name=app].env[0].value", "[redacted]"),
        ("spec.containers[0].args", "- --password\n- '[redacted]'"),
        ("spec.containers[0].command[0]", "connect --to db/[redacted]"),
        ("metadata.labels.app.kubernetes.io/name", "api"),
        ("spec.hostNetwork", "It is not set."),
    ],
)
def test_one_field(api, use, field, shown):
    repeated = [{"name": "DB_PASSWORD", "value": value} for value in ("short", "Longer-than-8")]
    body = pod("api-0", env=repeated, args=["--password", "tiny"], command=["connect --to db/Longer-than-8"])
    body["spec"]["initContainers"] = [{"name": "setup", "env": repeated[1:]}]
    body["metadata"]["labels"]["app.kubernetes.io/name"] = "api"
    api.add(body)
    assert use("get_resource", kind="pod", named="api-0", field=field).text.partition("\n")[2] == shown


@pytest.mark.parametrize(
    ("tool", "arguments", "cause"),
    [
        ("get_resource", {"kind": "pod", "named": "a,metadata.namespace=b"}, "is not the name of an object"),
        ("get_resource", {"kind": "pod", "named": "a", "field": "spec..x"}, "is not a key"),
        ("list_resources", {"kind": "pods", "fields": "spec.colour=red"}, "field label not supported"),
        ("list_resources", {"kind": "pods", "cluster": "qa"}, "no cluster called qa"),
        ("get_logs", {"namespace": "shop"}, "exactly one of"),
        ("get_logs", {"namespace": "shop", "pod": "api-0", "container": "db"}, "It has: app"),
        ("get_logs", {"namespace": "shop", "workload": "service/outside"}, "selects no pods"),
        ("describe_node", {}, "either `node` or `pod`"),
        ("permissions_of", {"kind": "ServiceAccount", "subject": "ci"}, "NAMESPACE/NAME"),
    ],
)
def test_bad_input_is_named(api, use, tool, arguments, cause):
    api.add(pod("api-0"), manifest("Service", "outside", "shop", spec={"type": "ExternalName"}))
    result = use(tool, **arguments)
    assert result.is_error and cause in result.text


def test_wide_logs_keep_their_newest_lines_for_each_pod(api, use):
    api.add(*(pod(f"api-{n}", crashing=n == 4) for n in range(5)))
    api.logs = {(f"api-{n}", "app"): "".join(f"{line} {'x' * 700}\n" for line in range(1000)) for n in range(5)}
    result = use("get_logs", namespace="shop", labels="app=api", lines=1000)
    logs = [each for each in result.evidence if each.type == "log"]
    assert [each.source.split()[1] for each in logs] == ["Pod/api-4", "Pod/api-0", "Pod/api-1"]
    assert all(each.excerpt.splitlines()[-1].startswith("999 ") for each in logs)
    assert "5 in all" in result.text and len(result.text) < MAX_CHARS


def test_events_of_both_generations_are_sorted_newest_first(api, use):
    def event(name, about, **times):
        return manifest("Event", name, "shop", reason=name, involvedObject={"kind": "Pod", "name": about}, **times)

    api.add(
        event("Old", "api-0", lastTimestamp=ago(minutes=50)),
        event("Repeated", "api-1", eventTime=ago(days=1), series={"count": 9, "lastObservedTime": ago(minutes=3)}),
        event("Recent", "api", lastTimestamp=ago(minutes=10)),
        event("Unrelated", "apiary", lastTimestamp=ago(minutes=1)),
    )
    rows = use("get_events", about="deploy/api", since_minutes=30).text.splitlines()[2:]
    assert [row.split(" | ")[2] for row in rows] == ["Repeated", "Recent"]


def test_usage_shows_the_heaviest_and_sums_all(api, use):
    pods = [pod(f"api-{n}", resources={"limits": {"cpu": "1"}}) for n in range(600)]
    api.add(*pods, *(usage(each, cpu=f"{n}000000n", memory="1024Ki") for n, each in enumerate(pods)))
    _, summary, _, *rows = use("get_usage", sort_by="cpu").text.splitlines()
    assert summary.startswith("In all, 179700m of cpu and 600Mi of memory by 600 ")
    assert (rows[0], len(rows)) == ("shop | api-599 | app | 599m (60%) | none | 1000m | 1Mi | none | none", 40)


def test_a_metrics_api_that_is_down_is_told_from_a_cluster_that_is(api, use):
    api.metrics = "down"
    assert use("get_usage").unavailable == ["The metrics API of the cluster prod is down."]
    api.is_down = True
    for tool in ("get_usage", "cluster_health", "list_clusters"):
        assert use(tool).unavailable == ["The cluster prod is out of reach: it answered 503 Service Unavailable."]


def test_a_node_adds_up_requests_as_the_scheduler_does(api, tools_for):
    def asks(cpu, **more):
        return {"name": cpu, "resources": {"requests": {"cpu": cpu}}, **more}

    busy, done = pod("api-0", resources={"requests": {"cpu": "200m"}}), pod("job-0", resources={"requests": {"cpu": 1}})
    busy["spec"] |= {"initContainers": [asks("100m", restartPolicy="Always"), asks("0.8")], "overhead": {"cpu": "100m"}}
    done["status"]["phase"] = "Succeeded"
    taint = {"key": "gpu", "value": "a100", "effect": "NoSchedule"}
    api.add(node("node-1", ready=False, unschedulable=True, taints=[taint]), busy, done, pod("api-1", node="node-2"))
    text = tools_for(namespaces=["*"])("describe_node", pod="api-0").text
    assert "Problems: Ready=Unknown; cordoned" in text and "Taints: gpu=a100:NoSchedule" in text
    assert "cpu | 4000m | 1000m (25%)" in text and "pods | 110 | 1" in text and "Partial" not in text


def test_health_finds_quiet_failures_and_names_what_it_may_not_read(api, use):
    recovered = pod("api-0")
    ended = {"reason": "OOMKilled", "exitCode": 137, "finishedAt": ago(minutes=20)}
    recovered["status"]["containerStatuses"][0]["lastState"] = {"terminated": ended}
    deleted = {"deletionTimestamp": ago(hours=3), "finalizers": ["kubernetes.io/pvc-protection"]}
    stalled = {"type": "Progressing", "status": "False", "reason": "ProgressDeadlineExceeded"}
    api.add(
        recovered,
        manifest("PersistentVolumeClaim", "data", "shop", metadata=deleted),
        manifest(
            "Deployment", "api", "shop", spec={"replicas": 1}, status={"readyReplicas": 1, "conditions": [stalled]}
        ),
    )
    api.forbidden = {"Job"}
    text = use("cluster_health").text
    assert "app ended 20m ago: OOMKilled" in text and "ProgressDeadlineExceeded" in text
    assert "terminating for 3h, waiting for kubernetes.io/pvc-protection" in text
    assert "Not read: jobs. jobs is forbidden" in text


@pytest.mark.parametrize(("unavailable", "troubled"), [(1, 1), (0, 0)])
def test_old_pods_do_not_hide_a_rollout_that_is_stuck(api, use, unavailable, troubled):
    status = {"replicas": 3, "readyReplicas": 2, "updatedReplicas": 1, "unavailableReplicas": unavailable}
    api.add(manifest("Deployment", "api", "shop", spec={"replicas": 2}, status=status))
    text = use("cluster_health").text
    assert f"deployments: 1 in all, {troubled} with a problem" in text
    assert text.count("rollout unfinished: 1 new and 2 old pods, 1 unavailable") == troubled


def test_a_warning_that_every_pod_repeats_does_not_crowd_out_the_rest(api, use):
    def warning(name, reason, minutes):
        about, when = {"kind": "Pod", "name": name}, ago(minutes=minutes)
        return manifest("Event", name, "shop", type="Warning", reason=reason, involvedObject=about, lastTimestamp=when)

    api.add(*(warning(f"api-{n}", "DNSConfigForming", n) for n in range(30)), warning("db-0", "FailedMount", 50))
    _, *rows, note = use("cluster_health").text.partition("Warnings of the last hour:\n")[2].splitlines()
    assert [row.split(" | ")[3].split()[0] for row in rows] == ["Pod/api-0", "Pod/api-1", "Pod/db-0"]
    assert note.endswith("of 30 DNSConfigForming.")


def test_a_workloads_name_finds_its_node(api, use):
    api.add(node("node-1"), pod("api-0"), pod("apiary-0", node="node-2"), pod("db-0"), pod("db-1", node="node-2"))
    assert use("describe_node", pod="api").evidence[-1].source == "prod: Node/node-1"
    spread = use("describe_node", pod="db")
    assert len(spread.evidence) == 1 and "node-2" in spread.text and "several nodes" in spread.text
    assert "It does not exist. Similar names: apiary-0" in use("describe_node", pod="apiar").text


def test_a_long_problem_is_not_cut_inside_a_secret(api, use):
    body = pod("api-0", crashing=True, env=[{"name": "DB_PASSWORD", "value": "Longer-than-8-by-far"}])
    message = f"{'so ' * 74}Longer-than-8-by-far is no program"
    body["status"]["containerStatuses"][0]["state"] = {"waiting": {"reason": "RunContainerError", "message": message}}
    api.add(body)
    text = use("list_resources", kind="pods").text
    assert text.endswith("so so …") and "Longer" not in text


def test_an_event_does_not_repeat_its_pods_secret(api, use):
    said = {"type": "Warning", "reason": "Unhealthy", "message": "plumorchardlantern was refused"}
    api.add(
        pod("api-0", env=[{"name": "DB_PASSWORD", "value": "plumorchardlantern"}]),
        manifest("Event", "probe", "shop", involvedObject={"kind": "Pod", "name": "api-0"}, **said),
    )
    assert use("get_events").text.endswith("[redacted] was refused")
