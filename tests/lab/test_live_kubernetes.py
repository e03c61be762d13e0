"""Applying, restarting and deleting on a real API server."""

import pytest
import yaml

from mergeops.apply.clusters import Clusters
from mergeops.apply.execute import dry_run, execute, preflight
from mergeops.core.errors import InputError, MergeopsError
from mergeops.integrations.kubernetes.actions.apply import Apply
from mergeops.integrations.kubernetes.actions.delete import Delete
from mergeops.integrations.kubernetes.actions.restart import Restart
from mergeops.kube.api import ApiError
from mergeops.kube.cluster import Ref
from mergeops.kube.writer import Writer
from tests.lab.cluster_fixtures import create, deployment


def config_map(namespace, **metadata):
    return {"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "flags", "namespace": namespace, **metadata}}


def test_the_reader_cannot_write(lab_cluster, namespace, kubectl):
    create(kubectl, config_map(namespace))
    reader, ref = (
        Writer("lab", lab_cluster.model_copy(update={"applier": lab_cluster.reader})),
        Ref("v1", "ConfigMap", "flags", namespace),
    )
    writes = (
        lambda: reader.apply(ref, config_map(namespace), dry_run=False),
        lambda: reader.delete(ref, reader.get(ref)["metadata"]["uid"], force=False, dry_run=False),
        lambda: reader.patch(Ref("argoproj.io/v1alpha1", "Application", namespace, "argocd"), {}, dry_run=False),
    )
    for write in writes:
        with pytest.raises(ApiError) as refusal:
            write()
        assert refusal.value.is_lack_of_rights


def test_a_cluster_with_another_uid_is_not_written_to(lab_cluster):
    with pytest.raises(MergeopsError, match="not elsewhere"):
        Clusters({"lab": lab_cluster.model_copy(update={"uid": "elsewhere"})}).writer("lab")


def test_dry_runs_write_nothing(live, namespace, kubectl):
    kubectl("apply", "-n", namespace, "-f", "-", stdin=yaml.safe_dump(deployment(replicas=0)))
    run, ref = live.repository.merge({}), Ref("apps/v1", "Deployment", "web", namespace)
    actions = [
        Apply(manifest=config_map(namespace)),
        Apply(manifest=deployment(tag="2"), namespace=namespace),
        Restart(name="web", namespace=namespace),
        Delete(kind="deploy", name="web", namespace=namespace, force=True),
        Apply(manifest=deployment(replicas=-1), namespace=namespace),
    ]
    results = dry_run([each.prepared(run.catalog, live.reader) for each in actions], live.clusters, run)
    assert [each.status for each in results] == ["ok", "ok", "ok", "ok", "failed"]
    assert "spec.replicas" in results[-1].detail
    assert live.reader.get(ref)["metadata"]["generation"] == 1
    assert not live.reader.get(Ref("v1", "ConfigMap", "flags", namespace))


@pytest.mark.parametrize("kind", ["Deployment", "StatefulSet", "DaemonSet"])
def test_apply_restart_and_delete(live, namespace, kind):
    status, said = live.apply(Apply(manifest=deployment(kind=kind), namespace=namespace))
    assert status == "ok", said
    (old,) = live.reader.select("v1", "Pod", namespace, {"app": "web"})

    restart, run = live.plan(Restart(name="web", namespace=namespace))
    live.lose_result(restart, run)
    assert live.verify(restart.checks(run.catalog), run)[0] == "ok"
    pods = live.reader.select("v1", "Pod", namespace, {"app": "web"})
    assert {each["metadata"]["uid"] for each in pods} - {old["metadata"]["uid"]}
    assert (
        len(
            live.reader.select("apps/v1", "ReplicaSet" if kind == "Deployment" else "ControllerRevision", namespace, {})
        )
        == 2
    )

    delete, run = live.plan(Delete(kind=kind.lower() + "s.apps", name="web", namespace=namespace))
    live.lose_result(delete, run)
    assert live.verify(delete.checks(run.catalog), run)[0] == "ok"


def test_a_retried_apply_does_not_undo_a_later_edit(live, namespace, kubectl):
    action, run = live.plan(Apply(manifest=config_map(namespace) | {"data": {"a": "1"}}))
    action.apply(live.writer, run, "m1")
    kubectl("patch", "configmap", "flags", "-n", namespace, "-p", '{"data": {"a": "2"}}')
    assert action.find(live.reader, run, "m1") and not action.find(live.reader, run, "m2")
    action.apply(live.writer, run, "m1")
    assert live.reader.get(Ref("v1", "ConfigMap", "flags", namespace))["data"] == {"a": "2"}


def test_a_namesake_is_not_deleted(live, namespace, kubectl):
    create(kubectl, config_map(namespace))
    delete, run = live.plan(Delete(kind="cm", name="flags", namespace=namespace))
    kubectl("delete", "configmap", "flags", "-n", namespace)
    create(kubectl, config_map(namespace))
    assert [each.status for each in preflight([delete], live.clusters, run, live.effects)] == ["refused"]
    assert [each.status for each in execute([delete, delete], live.clusters, run, live.effects)] == [
        "failed",
        "skipped",
    ]
    assert live.reader.get(Ref("v1", "ConfigMap", "flags", namespace))


def test_discovery_resolves_custom_kinds(live):
    assert live.reader.kind("applications.argoproj.io").name == live.reader.kind("APPLICATION").name == "Application"


def test_what_flux_labels_as_its_own_is_not_edited(live, namespace, kubectl):
    create(kubectl, config_map(namespace, labels={"kustomize.toolkit.fluxcd.io/name": "apps"}))
    with pytest.raises(InputError, match="Flux Kustomization apps"):
        live.plan(Apply(manifest=config_map(namespace)))


def test_kubectl_delivery_sees_a_crash_loop_and_then_its_repair(live, namespace):
    config = {"apps": [{"name": "web", "path": "web", "namespace": namespace, "delivery": "kubectl"}]}
    live.repository.merge({".github/mergeops.yaml": config, "web/web.yaml": deployment()})
    status, said = live.deliver({"web/web.yaml": deployment(script="exit 3")})
    assert status == "failed" and "exit code 3" in said, said

    repaired = deployment()
    repaired["spec"]["template"]["spec"]["containers"][0]["resources"] = {"limits": {"cpu": 0.5, "memory": "1024Mi"}}
    status, said = live.deliver({"web/web.yaml": repaired})
    assert status == "ok" and '"500m"' in said and '"1Gi"' in said, said


@pytest.mark.parametrize("kind", ["Deployment", "StatefulSet"])
def test_pods_that_admission_refuses_fail_early(live, namespace, kubectl, kind):
    kubectl(
        "label",
        "namespace",
        namespace,
        *(f"pod-security.kubernetes.io/{mode}=restricted" for mode in ("enforce", "warn")),
    )
    status, said = live.apply(Apply(manifest=deployment(kind=kind), namespace=namespace))
    assert status == "failed" and "would violate PodSecurity" in said and "not admitted" in said, said
