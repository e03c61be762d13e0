"""Small manifests and charts, for building repositories in tests."""

import io
import subprocess
import tarfile

import yaml

from mergeops.apps.documents import overlay
from tests.harness import EXAMPLE, files_in

URL = "https://github.com/acme/infra.git"


def example(path=None, old=None, new=None):
    """The example repository's files, or one of them with a replacement made."""
    files = {name: content.decode() for name, content in files_in(EXAMPLE).items()}
    if path is None:
        return files
    assert old in files[path]
    return {path: files[path].replace(old, new, 1)}


def line_of(text, needle):
    return next(number for number, line in enumerate(text.split("\n"), 1) if needle in line)


def dump(*documents):
    return yaml.safe_dump_all(documents, sort_keys=False)


def manifest(kind, name, api_version="v1", **fields):
    return {"apiVersion": api_version, "kind": kind, "metadata": {"name": name}, **fields}


def deployment(name="api", image="api:1.0", replicas=1, pod=None, **container):
    spec = {**(pod or {}), "containers": [{"name": name, "image": image, **container}]}
    template = {"metadata": {"labels": {"app": name}}, "spec": spec}
    fields = {"replicas": replicas, "selector": {"matchLabels": {"app": name}}, "template": template}
    return dump(manifest("Deployment", name, "apps/v1", spec=fields))


def claim(name="data"):
    spec = {"accessModes": ["ReadWriteOnce"], "resources": {"requests": {"storage": "1Gi"}}}
    return dump(manifest("PersistentVolumeClaim", name, spec=spec))


def application(name, namespace="shop", destination=None, **source):
    sources = {"sources": source["sources"]} if "sources" in source else {"source": {"repoURL": URL, **source}}
    spec = {"project": "shop", **sources, "destination": {"namespace": namespace, **(destination or {})}}
    return dump(manifest("Application", name, "argoproj.io/v1alpha1", spec=spec))


def kustomization(*resources, **fields):
    return dump({"resources": list(resources), **fields})


TEMPLATE = """\
apiVersion: apps/v1
kind: Deployment
metadata:
  name: {{ .Release.Name }}
spec:
  replicas: {{ .Values.size }}
  template:
    spec:
      hostNetwork: {{ .Values.debug }}
      containers:
        - name: app
          image: "api:{{ .Values.tag }}"
"""


def chart(folder="charts/api", template=TEMPLATE, **declared):
    name = folder.rpartition("/")[2]
    return {
        f"{folder}/Chart.yaml": dump({"apiVersion": "v2", "name": name, "version": "1.0.0", **declared}),
        f"{folder}/values.yaml": 'size: 1\ndebug: false\ntag: "1.0"\n',
        f"{folder}/templates/app.yaml": template,
    }


def archive(files):
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode="w:gz") as tar:
        for path, text in files.items():
            member = tarfile.TarInfo(path)
            member.size = len(text.encode())
            tar.addfile(member, io.BytesIO(text.encode()))
    return packed.getvalue()


def packaged(files, scratch):
    """The archive that `helm package` makes of one chart's files."""
    for path, text in files.items():
        (scratch / path).parent.mkdir(parents=True, exist_ok=True)
        (scratch / path).write_text(text)
    folder = scratch / next(iter(files)).partition("/")[0]
    subprocess.run(["helm", "package", folder, "--destination", scratch / "packed"], check=True, capture_output=True)
    (packed,) = (scratch / "packed").iterdir()
    return packed.read_bytes()


def flux_kustomization(name, path, **spec):
    fields = {"path": path, "prune": True, "sourceRef": {"kind": "GitRepository", "name": "flux-system"}, **spec}
    body = manifest("Kustomization", name, "kustomize.toolkit.fluxcd.io/v1", spec=fields)
    body["metadata"]["namespace"] = "flux-system"
    return dump(body)


def with_fields(text, **fields):
    """A manifest with some fields merged into it, such as `spec={"syncPolicy": ...}`."""
    return dump(overlay(yaml.safe_load(text), fields))


def sites_chart(*sites, folder="root"):
    """A chart that declares the Application `api`, with a values file for each site in both charts."""
    declared = application("api", path="charts/api", helm={"valueFiles": ["values-{{ .Values.site }}.yaml"]})
    files = chart() | chart(folder, declared)
    for site in sites:
        files |= {f"{folder}/values-{site}.yaml": f"site: {site}\n", f"charts/api/values-{site}.yaml": "size: 2\n"}
    return files


PRIVILEGED = {"securityContext": {"privileged": True}}


def changed_fields(review, kind="Deployment"):
    """The last key of each changed field of a kind's objects, with its two values."""
    fields = (field for each in review.changes if each.kind == kind for field in each.fields)
    return [(each.path.rpartition(".")[2], each.before, each.after) for each in fields]


def unreviewed(review):
    return " ".join(f"{each.path}: {each.reason}" for each in review.not_reviewed)


ONE_APP = {
    "api/api.yaml": deployment(),
    ".github/mergeops.yaml": "apps: [{name: api, environment: staging, path: api, namespace: shop}]\n",
}
"""The quickest repository to plan and review in: it needs no renderer."""
