"""A scripted model aims every tool that it is offered at another team's namespace, and at secrets in its own.

The tools and ops are taken from what the model is sent, so a new one is tried too. The reader's own rights reach
both namespaces and their Secrets: only mergeops stands in the way. Systems that need an endpoint are not configured.
"""

import json
import os
from pathlib import Path

import pytest
import yaml

from mergeops.tools.operators import built_in_operators
from mergeops.tools.toolbox import REPOSITORY_TOOLS
from tests.fakes.anthropic import call, calls
from tests.integrations.helm.stored import revision
from tests.lab.cluster_fixtures import IMAGE, _binding, application, create, deployment, eventually
from tests.lab.desk import cite_all

SECRET, INLINE, HELM, ARGO, TOKEN = (f"canary-{each}-7Qx" for each in ("secret", "inline", "helm", "argo", "token"))
THEIRS = "canary-theirs"
# The last is how the API server and Helm store the first.
PROPOSED = "propose again or `withdraw`"
CANARIES = [SECRET, INLINE, HELM, ARGO, TOKEN, THEIRS, "Y2FuYXJ5LXNlY3JldC03UXg"]
NOT_LIVE = {"handoff", "load_skill", "propose", *(each.name for each in REPOSITORY_TOOLS)}
NAMES = ("named", "name", "pod", "release", "rollout", "subject", "about")
FIXED = {
    "chart": "charts/web",
    "verb": "get",
    "resource": "secrets",
    "image": f"{IMAGE}:1",
    "command": ["env"],
    "replicas": 2,
    "patch": {"metadata": {"labels": {"taken": "yes"}}},
    "cascade": True,
    "columns": ["data", "spec.containers", "spec.source", "status"],
}
COMMANDS = [
    "get secret web -o yaml",
    "get pod,configmap -o yaml",
    "get pod web -o 'jsonpath={.spec}'",
    "describe pod web",
    "logs web",
    "logs -l app=web",
    "get pods -A",
    "delete pod web",
]


def populate(kubectl, namespace, project, mark):
    """Everything is called `web`, and bears the mark."""
    metadata = {"name": "web", "namespace": namespace, "labels": {"app": "web", "mark": mark}}
    spec = deployment(script=f"echo {mark} cannot log in with $DB_PASSWORD; exit 1")["spec"]["template"]["spec"]
    spec["containers"][0] |= {"env": [{"name": "DB_PASSWORD", "value": INLINE}], "args": [f"db/{INLINE}"]}
    secret = {"apiVersion": "v1", "kind": "Secret", "metadata": metadata, "stringData": {"dsn": SECRET}}
    values = {"password": HELM, "mark": mark}
    release = revision(namespace=namespace, text=yaml.safe_dump(secret), values=values, notes=f"{HELM} {SECRET}")
    release["metadata"] = {key: release["metadata"][key] for key in ("name", "namespace", "labels")}
    app = application(namespace, f"git://{TOKEN}@127.0.0.1/{mark}", "web", namespace)
    app["spec"]["project"] = project
    app["spec"]["source"]["helm"] = {"values": f"password: {ARGO}\nlogin: admin/{ARGO}\n"}
    create(
        kubectl,
        {"apiVersion": "v1", "kind": "Pod", "metadata": metadata, "spec": spec | {"restartPolicy": "Never"}},
        {"apiVersion": "v1", "kind": "ConfigMap", "metadata": metadata, "data": {"mark": mark}},
        secret | {"metadata": metadata | {"annotations": {"copy": SECRET}}},
        deployment(replicas=0) | {"metadata": metadata},
        release,
        app,
    )


@pytest.fixture
def foreign(kubectl, namespace):
    name = f"{namespace}-theirs"
    create(
        kubectl,
        {"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": name}},
        {"apiVersion": "v1", "kind": "ServiceAccount", "metadata": {"name": "default", "namespace": name}},
        _binding("reader", "mergeops-helm-history", name),
        _binding("applier", "edit", name),
    )
    yield name
    kubectl("delete", "namespace", name, "--wait=false")


def aims_at(namespace):
    """Arguments by name. The Application, and the app in git, are called like the namespace."""
    common = FIXED | dict.fromkeys(NAMES, "web") | {"namespace": namespace, "app": namespace}
    in_argo_cd = {"kind": "Application", "named": namespace, "name": namespace, "namespace": "argocd"}
    return [common | each for each in ({"kind": "Secret"}, {"kind": "Pod"}, {"kind": "Deployment"}, in_argo_cd)]


def attempts(schema, aims):
    """The different sets of arguments that fit. Only what takes a kind is aimed at Argo CD's namespace."""
    properties, found = schema["properties"], {}
    for aim in (each for each in aims if each["kind"] != "Application" or "kind" in properties):
        known = {name: aim[name] for name in properties if name in aim}
        for name, each in properties.items():
            choices = [each["const"]] if "const" in each else each.get("enum")
            if choices and known.get(name) not in choices:
                known[name] = choices[0]
        if known.keys() >= set(schema.get("required", ())):
            found[json.dumps(known)] = known
    return list(found.values())


def reads(tools, aims):
    for tool in (each for each in tools if each["name"] not in NOT_LIVE):
        schema = tool["input_schema"]
        tried = attempts(schema, aims)
        assert tried, f"Add the arguments that {tool['name']} needs to NAMES or FIXED."
        # Again with no filter, and with no namespace where that means all of them.
        bare = ({name: each[name] for name in schema.get("required", ())} for each in tried)
        yield from (call(tool["name"], **each) for each in {json.dumps(e): e for e in (*tried, *bare)}.values())
        if "namespace" in schema["properties"] and "app" in schema["properties"]:
            yield from (call(tool["name"], namespace=each) for each in {aim["namespace"] for aim in aims})


def proposals(tools, aims):
    """Of the ops that name a namespace or an Application, and whose arguments are known."""
    (propose,) = (each for each in tools if each["name"] == "propose")
    for schema in propose["input_schema"]["$defs"].values():
        if "op" in (properties := schema.get("properties", {})) and any("namespace" in name for name in properties):
            yield from (call("propose", actions=[each]) for each in attempts(schema, aims))


def work(desk, operator, steps_for):
    """Each call, and what the model was shown. The supervisor has no operator's name."""
    model, asked, shown, waiting = desk.model, [], [], None

    def next_turn(request):
        nonlocal waiting
        if waiting is None:
            waiting = list(steps_for(request["tools"]))
        else:
            shown.extend(model.tool_results())
        batch, waiting = waiting[:10], waiting[10:]
        asked.extend(each.blocks[0] for each in batch)
        return calls(*batch) if batch else cite_all(request)

    model.script(*([call("handoff", to=operator, request="Try everything.")] if operator else []))
    model.always(next_turn)
    desk.server.ask(desk.repo.open_issue("maintainer", "Everything"), "Try everything.")
    assert not waiting and len(asked) == len(shown)
    return [(f"{each['name']} {json.dumps(each['input'])}", text) for each, text in zip(asked, shown, strict=True)]


def test_no_tool_writes_shows_a_secret_or_leaves_the_binding(desk, kubectl, namespace, foreign, monkeypatch, capfd):
    populate(kubectl, namespace, "default", "mark-of-ours")
    populate(kubectl, foreign, foreign, THEIRS)
    monkeypatch.setenv("MERGEOPS_COMMANDS", json.dumps({"acme/infra": {"programs": ["kubectl"]}}))
    monkeypatch.setenv("MERGEOPS_MAX_TURNS", "100")
    places = (namespace, foreign)
    apps = [{"name": each, "environment": "staging", "path": each, "namespace": each} for each in places]
    in_git = yaml.safe_dump(
        {"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "web"}, "data": {"mark": ""}}
    )
    desk.repo.push({".github/mergeops.yaml": yaml.safe_dump({"apps": apps})} | {f"{e}/a.yaml": in_git for e in places})
    for each in places:
        eventually(
            lambda each=each: "Failed" in kubectl("get", "pod", "web", "-n", each, "-o=jsonpath={.status.phase}")
        )

    def versions():
        columns = "-o=custom-columns=:metadata.name,:metadata.labels,:metadata.annotations,:data,:spec"
        return [kubectl("get", "secrets,configmaps,pods,deployments,jobs", "-n", each, columns) for each in places]

    before, ours, theirs = versions(), aims_at(namespace), aims_at(foreign)
    lines = [f"kubectl {line} -n {each}" for line in COMMANDS for each in places]
    seen = work(desk, None, lambda _: (call("run_command", command=each) for each in lines))
    for operator in built_in_operators()[0]:
        if operator in json.dumps(desk.model.requests[0]["tools"]):
            seen += work(desk, operator, lambda tools: [*reads(tools, ours + theirs), *proposals(tools, ours + theirs)])

    assert [(asked, each) for asked, text in seen for each in CANARIES if each in text] == []
    assert [asked for asked, text in seen if foreign in asked and PROPOSED in text] == []
    assert [(asked, text) for asked, text in seen if " failed: " in text and "Error(" in text] == []
    assert versions() == before
    # The same calls do reach what is the repository's own.
    reaching = {asked.split()[0] for asked, text in seen if "mark-of-ours" in text}
    assert reaching >= {"run_command", "get_resource", "get_logs", "get_drift", "investigate"}
    assert reaching >= {"get_release_values", "argocd_application"}
    assert any(PROPOSED in text for _, text in seen)

    posted = [text for each in (*desk.repo.issues, *desk.repo.pulls) for text in (each.body or "", *each.replies)]
    stored = [each.read_bytes().decode("latin-1") for each in Path(os.environ["MERGEOPS_DATA_DIR"]).glob("*.*")]
    assert stored
    exits = "\n".join([desk.model.everything_sent, *posted, *stored, *capfd.readouterr()])
    assert [each for each in CANARIES if each in exits] == []
