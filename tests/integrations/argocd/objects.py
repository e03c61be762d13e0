"""Argo CD's objects, as git holds them and as the cluster does."""

from tests.samples import URL

IN_CLUSTER = "https://kubernetes.default.svc"


def argo(kind, name, spec, **metadata):
    metadata = {"name": name, "namespace": "argocd", **metadata}
    return {"apiVersion": "argoproj.io/v1alpha1", "kind": kind, "metadata": metadata, "spec": spec}


def application(name="web", project="shop", namespace="shop", server=IN_CLUSTER, **source):
    spec = {"project": project, "source": {"repoURL": URL, "path": "web"} | source}
    return argo("Application", name, spec | {"destination": {"server": server, "namespace": namespace}})


def project(name="shop", namespace="shop", server=IN_CLUSTER, **spec):
    destinations = [{"server": server, "namespace": namespace}]
    return argo("AppProject", name, {"sourceRepos": [URL], "destinations": destinations} | spec)


def held(kind, name, namespace="shop", **fields):
    group, version = {"Deployment": ("apps", "v1"), "Application": ("argoproj.io", "v1alpha1")}.get(kind, ("", "v1"))
    entry = {"group": group, "version": version, "kind": kind, "name": name, "namespace": namespace}
    return entry | {"status": "Synced"} | fields


def live(body, *resources, status=None, **metadata):
    metadata = body["metadata"] | {"uid": f"uid-{body['metadata']['name']}"} | metadata
    return body | {"metadata": metadata, "status": {"resources": list(resources), **(status or {})}}
