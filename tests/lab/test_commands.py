"""`run_command` with the real kubectl. The reader's own rights reach further than the repository's binding."""

import json
from dataclasses import replace

import anyio
import pytest

from mergeops.contracts.extensions import Extensions
from mergeops.core.clusters import Binding
from mergeops.core.extension_settings import CommandSettings
from mergeops.kube.live import Live
from mergeops.tools.commands.tool import RunCommand
from mergeops.tools.toolbox import Toolbox
from tests.fakes.anthropic import call
from tests.lab.cluster_fixtures import create, deployment
from tests.lab.desk import cite_all

PASSWORD = "hunter2"


@pytest.fixture
def command_in(workspace_of, lab_cluster, namespace):
    workspace = replace(workspace_of({"README.md": "The shop.\n"}), extensions=Extensions(commands=CommandSettings()))

    def bound(cluster=lab_cluster, **changes):
        binding = Binding(**{"clusters": ["lab"], "namespaces": [namespace], "argocd_projects": ["shop"]} | changes)
        toolbox = Toolbox(replace(workspace, live=Live({"lab": cluster}, binding)), [RunCommand])

        def run(command, **more):
            return anyio.run(toolbox.call, "run_command", {"command": command.replace("OURS", namespace), **more}).text

        return run

    return bound


def misses(run, expected):
    said = {command: run(f"kubectl {command}") for command in expected}
    return {command: text for command, text in said.items() if expected[command] not in text or PASSWORD in text}


def test_a_model_reads_as_the_reader(desk, monkeypatch):
    monkeypatch.setenv("MERGEOPS_COMMANDS", json.dumps({"acme/infra": {"programs": ["kubectl"]}}))
    desk.model.script(call("run_command", command="kubectl auth whoami | grep Username"), cite_all)
    assert "system:serviceaccount:mergeops-tests:reader" in desk.server.ask(desk.issue, "Who are you in the cluster?")


def test_reads_in_scope_work_and_show_no_secret(command_in, kubectl, namespace):
    web = deployment(replicas=0)
    secrets = {"env": [{"name": "DB_PASSWORD", "value": PASSWORD}], "args": ["--password", PASSWORD]}
    web["spec"]["template"]["spec"]["containers"][0] |= secrets
    settings = {"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "db"}, "data": {"password": PASSWORD}}
    objects = [web, deployment("plain", replicas=0), settings]
    create(kubectl, *(each | {"metadata": each["metadata"] | {"namespace": namespace}} for each in objects))
    expected = {
        "get all -n OURS": "deployment.apps/web",
        "-n kube-system get deploy/web cm/db -nOURS -o name": "configmap/db",
        "get deploy web -n OURS -o yaml": "value: '[redacted]'",
        "get cm -n OURS -o json | grep password | tr -d p": '"assword": "[redacted]"',
        "get deploy plain -n OURS -o 'jsonpath={.spec.template.spec.containers[0].image}'": "busybox:1",
        "describe deploy plain -n OURS --show-events=false": "0 desired",
        "get cm db -n OURS -o 'jsonpath={.data.password}'": "looks like a secret",
        "describe cm db -n OURS": "looks like a secret",
        "rollout history deploy/web -n OURS --revision 1": "can show a secret",
        "get ns OURS": "Active",
        "get nodes": "Ready",
        "logs absent -n OURS": "not found",
    }
    assert misses(command_in(read_only_cluster_kinds=["Node"]), expected) == {}


def test_what_is_outside_the_binding_is_refused(command_in):
    outside = "is outside this repository's scope"
    expected = {
        "get secrets -n OURS": "can reveal secret values",
        "get pods": "Give -n one of",
        "get pods -n ''": "not the name of a namespace",
        **dict.fromkeys(
            ["get pods -n kube-system", "get pods -n OURS --namespace=argocd", "events -n argocd"], outside
        ),
        **dict.fromkeys(["logs deploy/x -n argocd", "top pods -n argocd", "cluster-info -n kube-system"], outside),
        **dict.fromkeys(["get no", "top nodes", "get pods,pv -n OURS", "get pod/a ClusterRole/view -n OURS"], outside),
        **dict.fromkeys(["get ns OURS argocd", "describe ns/argocd"], outside),
        **dict.fromkeys(["get pods -A", "get pods -An OURS", "get pods -n OURS --all-namespaces=true"], "`-A` leaves"),
        "get ns": "Not every namespace",
        "get applications -n OURS": "Argo CD projects",
    }
    run = command_in()
    assert misses(run, expected) == {}
    assert "There is no cluster called production" in run("kubectl version", cluster="production")
    assert "pods of every namespace" in command_in(cluster_kinds=["Node"])("kubectl describe nodes")
    assert "\nkube-system " in command_in(namespaces=["*"])("kubectl get serviceaccounts -A")


def test_a_namespace_with_its_own_reader_is_read_as_that_one(command_in, lab_cluster, namespace):
    # Of the lab's two identities, only the applier may create.
    cluster = lab_cluster.model_copy(update={"namespace_readers": {namespace: lab_cluster.applier}})
    question = "kubectl auth can-i create pods -n OURS"
    assert [run(question).splitlines()[-1] for run in (command_in(), command_in(cluster))] == ["no", "yes"]
