"""Seeded Kustomize and directory sources."""

import json

from tests.fakes.git import Symlink
from tests.samples import deployment, dump, manifest


def kustomized_folder(case, folder):
    """Writes a base and an overlay, and gives the `kustomize` options of a source for the overlay."""
    web = f"{case.name}-web"
    sidecar = {"initContainers": [{"name": "setup", "image": "registry.example:5000/setup:1"}]}
    case.write("base/web.yaml", deployment(web, "web:1", pod=sidecar, args=[case.word()]))
    case.write("base/settings.env", f"LEVEL={case.word()}\n")
    generated = [{"name": f"{case.name}-settings", "envs": ["settings.env"]}]
    case.write("base/kustomization.yaml", {"resources": ["web.yaml"], "configMapGenerator": generated})
    for name in ("one", "two"):
        component = {"apiVersion": "kustomize.config.k8s.io/v1alpha1", "kind": "Component", "resources": ["map.yaml"]}
        case.write(f"{name}/kustomization.yaml", component)
        case.write(f"{name}/map.yaml", case.config_map(name))
    patch = manifest("Deployment", web, "apps/v1", spec={"template": {"spec": {"hostname": case.word()}}})
    case.write(f"{folder}/patch.yaml", patch)
    case.write(f"{folder}/kustomization.yaml", {"resources": ["../base"], **_own_settings(case, folder, web)})
    for name in (".argocd-source.yaml", f".argocd-source-{case.name}.yaml"):
        if case.chance(0.25):
            case.write(f"{folder}/{name}", {"kustomize": _options(case, web, 0.2)})
    return _options(case, web, 0.35)


def _own_settings(case, folder, web):
    settings = {
        "namePrefix": "own-",
        "nameSuffix": "-own",
        "namespace": case.word(),
        "images": [
            {"name": "web", "newName": "mirror/web", "newTag": case.word()},
            {"name": "mirror/web", "newTag": "chained"},
        ][: case.pick(1, 2)],
        "replicas": [{"name": web, "count": 4}],
        "commonLabels": {"team": case.word()},
        "labels": [{"pairs": {"team": case.word()}, **case.some({"includeTemplates": True, "includeSelectors": True})}],
        "commonAnnotations": {"owner": case.word()},
        "patches": [{"path": "patch.yaml"}],
        "components": ["../one"],
    }
    chosen = case.some(settings, 0.35) | case.some({"buildMetadata": ["originAnnotations"]}, 0.1)
    if case.chance(0.15):
        transformer = manifest("AnnotationsTransformer", "notes", "builtin", annotations={"note": case.word()})
        case.write(f"{folder}/plugins/notes.yaml", transformer | {"fieldSpecs": [{"path": "metadata/annotations"}]})
        case.write(f"{folder}/plugins/kustomization.yaml", {"resources": ["notes.yaml"]})
        chosen["transformers"] = [case.pick("plugins", "plugins/notes.yaml")]
    if case.chance(0.15):
        origin = {"kind": "Deployment", "fieldPath": "spec.template.spec.containers.0.args.0"}
        into = {"select": {"kind": "ConfigMap"}, "fieldPaths": ["data.copy"], "options": {"create": True}}
        case.write(f"{folder}/replacement.yaml", {"source": origin, "targets": [into]})
        chosen["replacements"] = [{"path": "replacement.yaml"}]
    return chosen


def _options(case, web, share):
    images = (
        f"web:{case.word()}",
        f"web=other/web:{case.word()}",
        f"web=*:{case.word()}",
        "web=other/web:*",
        "web=other/web",
        f"web@sha256:{'a' * 64}",
        f"web:2@sha256:{'b' * 64}",
        f"mirror/web:{case.word()}",
        "registry.example:5000/setup:$ARGOCD_APP_NAME",
    )
    operations = [{"op": "add", "path": "/spec/template/spec/hostname", "value": case.word()}]
    inline = {"target": {"kind": "Deployment"}, "patch": json.dumps(operations), "options": {"allowNameChange": True}}
    options = {
        "namePrefix": f"{case.word()}-",
        "nameSuffix": f"-{case.word()}",
        "namespace": case.word(),
        "images": case.random.sample(images, case.pick(1, 2)),
        "replicas": [{"name": web, "count": case.pick(0, 2, "3")}],
        "commonLabels": {case.pick("team", "tier"): case.pick(case.word(), "$ARGOCD_APP_NAME")},
        "commonAnnotations": {case.pick("owner", "link"): case.pick(f"a:{case.word()}", "${ARGOCD_APP_NAMESPACE}")},
        "commonAnnotationsEnvsubst": True,
        "patches": [case.pick(inline, {"path": "patch.yaml"})],
        "components": case.random.sample(("../one", "../two"), case.pick(1, 2)),
        "kubeVersion": "1.31.0",
        "apiVersions": ["example.com/v1"],
    }
    chosen = case.some(options, share) | case.some({"forceCommonLabels": True, "forceCommonAnnotations": True}, 0.8)
    if case.chance():
        chosen |= {"labelWithoutSelector": True, **case.some({"labelIncludeTemplates": True}, 0.5)}
    if case.chance(0.15):
        chosen |= {"components": ["../absent", "../two"], "ignoreMissingComponents": True}
    return chosen


def plain_folder(case, folder):
    """Writes manifests among other files, and gives the `directory` options of a source for them."""
    case.write("elsewhere/linked.txt", case.config_map("linked"))
    up = "../" * (folder.count("/") + 1)
    files = {
        "b.yml": dump(case.config_map("b"), case.config_map("twice")),
        "c.json": json.dumps(case.config_map("c")),
        "d.txt": dump(case.config_map("d")),
        "list.yaml": dump({"apiVersion": "v1", "kind": "List", "items": [case.config_map("listed")]}),
        "skipped.yaml": "# +argocd:skip-file-rendering\n" + dump(case.config_map("skipped")),
        "values.yaml": f"size: {case.word()}\n",
        "unreadable.yaml": f"{case.word()}: [\n",
        "sub/e.yaml": dump(case.config_map("e"), case.config_map("twice")),
        "sub-f.yaml": dump(case.config_map("twice")),
        "sub/deep/g.yaml": dump(case.config_map("g")),
        ".hidden/h.yaml": dump(case.config_map("h")),
        "link.yaml": Symlink(f"{up}elsewhere/linked.txt"),
    }
    chosen = {"a.yaml": dump(case.config_map("a")), **case.some(files, 0.5)}
    case.files |= {f"{case.root}/{folder}/{path}": content for path, content in chosen.items()}
    patterns = ("*.yaml", "{a.yaml,sub/*}", "sub/**", "*.{yml,json}", "?.yaml", "[!a]*", "**/e.yaml")
    options = case.some({"include": case.pick(*patterns), "exclude": case.pick(*patterns)})
    if case.chance(0.15):
        # Options for a directory win over what the folder looks like.
        case.write(f"{folder}/kustomization.yaml", {"resources": ["a.yaml"], "namePrefix": "built-"})
    return options | {"recurse": case.chance(0.6)} | (_jsonnet(case, folder) if case.chance(0.4) else {})


def _jsonnet(case, folder):
    """Writes a program, and the same library in several of the places where it is looked for."""
    for place in ("first", *case.some({"last": True, folder: True, f"{folder}/sub": True}, 0.4)):
        case.write(f"{place}/color.libsonnet", f"'{case.word()}'\n")
    case.write("first/note.txt", f"{case.word()} é\n")
    data = "{ color: import 'color.libsonnet', note: importstr 'note.txt', all: std.toString([a, b, c, d]) }"
    body = f"{{ apiVersion: 'v1', kind: 'ConfigMap', metadata: {{ name: '{case.name}-made' }}, data: {data} }}"
    result = case.pick(body, f"[{body}]", f"{{ apiVersion: 'v1', kind: 'List', items: [{body}] }}", f"{{ a: {body} }}")
    program = f"local a = std.extVar('a'), b = std.extVar('b');\nfunction(c, d='default') {result}\n"
    case.write(f"{folder}/{case.pick('', 'sub/')}main.jsonnet", program)
    external = [
        {"name": "a", "value": f"$ARGOCD_APP_NAME-{case.word()}"},
        {"name": "b", "value": "0.1 * 3", "code": True},
    ]
    arguments = [{"name": "c", "value": "[1, '$ARGOCD_APP_NAMESPACE']", "code": case.chance(0.6)}]
    return {"jsonnet": {"libs": [f"{case.root}/first", f"/{case.root}/last"], "extVars": external, "tlas": arguments}}
