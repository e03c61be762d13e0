"""Seeded Helm sources. Each template prints what it is given, so that every option shows in the objects."""

import json
import subprocess
import tempfile
from functools import cache
from pathlib import Path

from tests.fakes.git import Symlink
from tests.samples import dump, manifest, packaged

REPORT = """\
apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ .Release.Name }}-{{ .Chart.Name }}
data:
  values: {{ toJson .Values | quote }}
  namespace: {{ .Release.Namespace }}
  version: {{ .Chart.Version }}
"""
GUARDED = "{{- if CONDITION }}\nOBJECT{{- end }}\n"
PARAMETER_VALUES = (
    "a,b",
    "a\\,b",
    "{a,b}",
    "{a,b},c",
    "7",
    "true",
    "null",
    "",
    "1.10",
    "x=y",
    "$ARGOCD_APP_NAME",
    "${ARGOCD_APP_NAMESPACE}-$ARGOCD_APP_PROJECT_NAME",
    "$ARGOCD_APP_SOURCE_PATH@$ARGOCD_APP_SOURCE_TARGET_REVISION",
    "$ARGOCD_APP_SOURCE_REPO_URL",
    "$$HOME $HOME $1 ${} 5$",
)
PUBLISHED_VERSIONS = ("1.0.0", "1.1.0")


def published_chart(version):
    return {
        "library/Chart.yaml": dump({"apiVersion": "v2", "name": "library", "version": version}),
        "library/values.yaml": "first: published\n",
        "library/values-large.yaml": "first: large\nsecond: large\n",
        "library/templates/report.yaml": REPORT,
    }


def local_chart(case, folder):
    """Writes a chart, and gives the `helm` options of a source for it."""
    declared = {"apiVersion": "v2", "name": folder.rpartition("/")[2], "version": "1.0.0"}
    case.write(f"{folder}/values.yaml", _values(case))
    case.write(f"{folder}/templates/report.yaml", REPORT + f"  fixed: {case.word()}\n")
    options = _value_options(case, folder) | _capabilities(case, folder) | _skipped_parts(case, folder)
    _data_files(case, folder)
    case.write(f"{folder}/Chart.yaml", declared | _dependencies(case, folder))
    options |= case.some(
        {"releaseName": f"{case.name}-release", "namespace": case.word(), "passCredentials": True}, 0.2
    )
    if case.chance(0.3):
        case.write(f"{folder}/.argocd-source.yaml", {"helm": _overrides(case)})
    if case.chance(0.3):
        case.write(
            f"{folder}/.argocd-source-{case.pick(case.name, case.name, 'other')}.yaml", {"helm": _overrides(case)}
        )
    return options


def chart_from_host(case):
    source = {"repoURL": case.chart_url, "chart": "library", "targetRevision": case.pick("1.0.0", "1.x")}
    case.write("settings/values.yaml", _values(case))
    files = [f"$settings/{case.root}/settings/values.yaml", "values-large.yaml"]
    case.random.shuffle(files)
    return source | {"helm": {"valueFiles": files, **_overrides(case)}}


def _values(case):
    nested = case.some({"a": case.word(), "b": case.word(), "list": [case.word(), 2]}, 0.6)
    return {"first": case.word(), **case.some({"second": case.word(), "nested": nested, "count": 3}, 0.6)}


def _parameters(case):
    names = case.random.choices(("first", "second", "nested.a", "dotted\\.key", "items[0]"), k=case.pick(1, 2, 3))
    values = (case.pick(case.word(), case.pick(*PARAMETER_VALUES)) for _ in names)
    return [{"name": name, "value": next(values), **case.some({"forceString": True})} for name in names]


def _overrides(case):
    options = {"values": dump(_values(case)), "valuesObject": _values(case), "releaseName": f"{case.name}-renamed"}
    return case.some(options) | case.some({"parameters": _parameters(case)}, 0.7)


def _value_options(case, folder):
    layers = ["layers/b.yaml", "layers/a/z.yaml", "layers/c.yaml"]
    # Each way to name files, and the files in the chart's folder that it needs.
    choices = {
        "values-a.yaml": [],
        "$ARGOCD_APP_NAMESPACE.yaml": [f"{case.name}.yaml"],
        "./${ARGOCD_APP_NAME}.yaml": [f"{case.name}.yaml"],
        "layers/*.yaml": layers,
        "layers/**/*.yaml": layers,
        "layers/[ac].yaml": layers,
        "layers/b.yaml": layers[:1],
        f"/{case.root}/settings/values.yaml": [],
        "linked.yaml": [],
    }
    options = {"valueFiles": case.random.choices(list(choices), k=case.pick(0, 1, 2, 3))}
    for path in ("values-a.yaml", *(path for each in options["valueFiles"] for path in choices[each])):
        case.write(f"{folder}/{path}", _values(case))
    case.write("settings/values.yaml", _values(case))
    if "linked.yaml" in options["valueFiles"]:
        case.files[f"{case.root}/{folder}/linked.yaml"] = Symlink("../settings/values.yaml")
    if case.chance(0.2):
        options["valueFiles"].append(case.pick("absent.yaml", "absent/*.yaml"))
        options["ignoreMissingValueFiles"] = case.chance(0.9)
    if case.chance(0.2):
        case.write("settings/note.txt", f"one, two\n{case.word()}\n")
        options["fileParameters"] = [{"name": case.pick("first", "note"), "path": f"/{case.root}/settings/note.txt"}]
    return options | case.some(_overrides(case), 0.8)


def _capabilities(case, folder):
    """Most guards are of something that the source settles, or that every cluster has."""
    monitor = '.Capabilities.APIVersions.Has "monitoring.coreos.com/v1"'
    recent = 'semverCompare ">=1.35-0" .Capabilities.KubeVersion.Version'
    condition, options = case.pick(
        *[('.Capabilities.APIVersions.Has "apps/v1/DaemonSet"', {})] * 3,
        ('.Capabilities.APIVersions.Has "policy/v1beta1/PodSecurityPolicy"', {}),
        ('semverCompare ">=1.19-0" .Capabilities.KubeVersion.Version', {}),
        ('not (lookup "v1" "Namespace" "" "default")', {}),
        *[(monitor, {"apiVersions": [case.pick("monitoring.coreos.com/v1", "example.com/v1")]})] * 3,
        *[(recent, {"kubeVersion": case.pick("1.30.2", "v1.35.1-eks.3")})] * 3,
        (case.pick(monitor, recent), {}),
    )
    if not case.chance(0.6):
        return {}
    guarded = GUARDED.replace("CONDITION", condition).replace("OBJECT", dump(case.config_map("guarded")))
    case.write(f"{folder}/templates/guarded.yaml", guarded)
    return options


def _skipped_parts(case, folder):
    options = {}
    if case.chance():
        crd = manifest("CustomResourceDefinition", case.name, "apiextensions.k8s.io/v1", spec={"group": case.word()})
        case.write(f"{folder}/crds/crd.yaml", crd)
        options |= case.some({"skipCrds": True}, 0.5)
    if case.chance():
        hook = case.config_map("hook")
        hook["metadata"]["annotations"] = {"helm.sh/hook": case.pick("test", "test,post-install", "pre-install")}
        case.write(f"{folder}/templates/hook.yaml", hook)
        options |= case.some({"skipTests": True}, 0.5)
    if case.chance(0.1):
        case.write(f"{folder}/values.schema.json", json.dumps({"required": ["absent"]}))
        options |= case.some({"skipSchemaValidation": True}, 0.8)
    return options


def _data_files(case, folder):
    if not case.chance(0.4):
        return
    for path in ("docs/a.txt", "docs/b.tmp", "examples/c.txt", "README.md"):
        case.write(f"{folder}/{path}", f"{case.word()}\n")
    reader = case.pick(
        '.Files.Get "docs/a.txt"',
        '(.Files.Glob "docs/*").AsConfig',
        '.Files.Get (printf "%s/c.txt" "examples")',
        '.Files.Get (print "values-" "a.yaml")',
        '.Files.Get "README.md"',
        "tpl .Values.script .",
    )
    case.files[f"{case.root}/{folder}/values.yaml"] += dump({"script": '{{ .Files.Get "docs/b.tmp" }}'})
    text = dump(case.config_map("files", value="READ")).replace("READ", f"{{{{ {reader} | quote }}}}")
    case.write(f"{folder}/templates/files.yaml", text)
    if case.chance(0.5):
        case.write(f"{folder}/.helmignore", case.pick("*.tmp\n", "docs/\n", "/examples/*.txt\nhook.yaml\n"))


def _dependencies(case, folder):
    kind = case.pick(*[None] * 9, "folder", "folder", "archive", "locked")
    if kind == "folder":
        for path, text in published_chart("1.0.0").items():
            case.write(path, text.replace("published", case.word()))
        repository = "file://../library"
        return {"dependencies": [{"name": "library", "version": "1.0.0", "repository": repository, "alias": "part"}]}
    dependencies = [{"name": "library", "version": ">=1.0.0", "repository": case.chart_url}]
    if kind == "archive":
        case.files[f"{case.root}/{folder}/charts/library-1.0.0.tgz"] = _archive()
    elif kind == "locked":
        # With a lock, Argo CD reaches a host over plain HTTP only by the name that it was given.
        dependencies[0]["repository"] = f"@{case.run_name}"
        case.write(f"{folder}/Chart.lock", lock_of_oldest(case.chart_url))
    return {"dependencies": dependencies} if kind else {}


@cache
def _archive():
    with tempfile.TemporaryDirectory() as scratch:
        return packaged(published_chart("1.0.0"), Path(scratch))


@cache
def lock_of_oldest(chart_url):
    """Made by the real Helm. Call it first while the host has only the oldest version."""
    dependencies = [{"name": "library", "version": ">=1.0.0", "repository": chart_url}]
    with tempfile.TemporaryDirectory() as scratch:
        declared = {"apiVersion": "v2", "name": "locked", "version": "1.0.0", "dependencies": dependencies}
        Path(scratch, "Chart.yaml").write_text(dump(declared))
        subprocess.run(["helm", "dependency", "update", scratch], check=True, capture_output=True)
        return Path(scratch, "Chart.lock").read_text()
