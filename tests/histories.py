"""A small repository with every way of declaring a target, and seeded histories of edits to it."""

import random

from tests.samples import (
    URL,
    application,
    chart,
    claim,
    deployment,
    dump,
    flux_kustomization,
    kustomization,
    manifest,
    with_fields,
)

OWNER = "{{- range .Values.apps }}\n---\n%s{{- end }}\n" % application(  # noqa: UP031
    "{{ .name }}-{{ $.Values.site }}",
    path="charts/api",
    helm={"valueFiles": ["values-{{ $.Values.site }}.yaml"], "parameters": [{"name": "tag", "value": "{{ .tag }}"}]},
)
SET = {
    "generators": [{"git": {"repoURL": URL, "files": [{"path": "sites/*.json"}]}}],
    "template": {
        "metadata": {"name": "web-{{ site }}"},
        "spec": {"source": {"repoURL": URL, "path": "web/{{ overlay }}"}, "destination": {"namespace": "web"}},
    },
}
RELEASE = {
    "chart": {"spec": {"chart": "charts/api", "sourceRef": {"kind": "GitRepository", "name": "flux-system"}}},
    "values": {"size": 5},
}
FROM_SETTINGS = {"substituteFrom": [{"kind": "ConfigMap", "name": "settings"}]}

FILES = {
    **chart(),
    **chart("charts/worker"),
    **chart("root", OWNER),
    "root/values-prod.yaml": "site: prod\napps:\n- {name: api, tag: v1}\n- {name: cron, tag: v2}\n",
    "root/values-dev.yaml": "site: dev\napps:\n- {name: api, tag: v3}\n",
    "charts/api/values-prod.yaml": "size: 3\n",
    "charts/api/values-dev.yaml": "size: 2\n",
    "charts/api/motd.txt": "hello\n",
    "argocd/web.yaml": dump(manifest("ApplicationSet", "web", "argoproj.io/v1alpha1", spec=SET)),
    "argocd/tools.yaml": application("tools", "tools", path="tools"),
    "sites/east.json": '{"site": "east", "overlay": "prod"}\n',
    "web/base/kustomization.yaml": kustomization("web.yaml"),
    "web/base/web.yaml": deployment("web", "web:1.0"),
    "web/base/claim.yaml": claim(),
    "web/prod/kustomization.yaml": kustomization("../base", images=[{"name": "web", "newTag": "v4"}]),
    "web/dev/kustomization.yaml": kustomization("../base", namespace="sandbox"),
    "tools/shell.yaml": deployment("shell", "shell:1.0"),
    "loose/prod/job.yaml": deployment("job", "job:1.0"),
    "clusters/prod/sync.yaml": flux_kustomization("flux-system", "./clusters/prod"),
    "clusters/prod/queue.yaml": flux_kustomization("queue", "./queue", postBuild=FROM_SETTINGS),
    "clusters/prod/settings.yaml": with_fields(
        dump(manifest("ConfigMap", "settings", data={"TAG": "v5"})), metadata={"namespace": "flux-system"}
    ),
    "queue/queue.yaml": deployment("queue", "queue:${TAG}"),
    "queue/release.yaml": dump(manifest("HelmRelease", "relay", "helm.toolkit.fluxcd.io/v2", spec=RELEASE)),
    "terraform/prod/main.tf": 'module "store" {\n  source = "../modules/bucket"\n}\n',
    "terraform/modules/bucket/main.tf": 'resource "aws_s3_bucket" "main" {\n  bucket = "one"\n}\n',
    "terraform/modules/queue/main.tf": 'resource "aws_sqs_queue" "main" {\n  name = "jobs"\n}\n',
}

# Each is a path, a text in that file, and what replaces the text. These leave the targets as they are.
VALUE_EDITS = [
    ("charts/api/values-prod.yaml", "size: 3", "size: 4"),
    ("charts/api/values.yaml", "debug: false", "debug: true"),
    ("charts/worker/Chart.yaml", "version: 1.0.0", "version: 1.0.1"),
    ("web/base/web.yaml", "web:1.0", "web:1.1"),
    ("web/prod/kustomization.yaml", "newTag: v4", "newTag: v6"),
    ("tools/shell.yaml", "replicas: 1", "replicas: 2"),
    ("queue/release.yaml", "size: 5", "size: 6"),
    ("terraform/modules/bucket/main.tf", '"one"', '"two"'),
]
# These change which targets there are, or what feeds one, though no file comes or goes.
STRUCTURAL_EDITS = [
    ("root/values-prod.yaml", "tag: v1", "tag: v7"),
    ("root/values-prod.yaml", "name: cron", "name: batch"),
    ("root/templates/app.yaml", "namespace: shop", "namespace: store"),
    ("charts/api/templates/app.yaml", "name: app", 'name: {{ .Files.Get "motd.txt" | trim }}'),
    ("charts/worker/Chart.yaml", "name: worker", "name: worker\ntype: library"),
    ("argocd/tools.yaml", "path: tools", "path: loose/prod"),
    ("web/dev/kustomization.yaml", "namespace: sandbox", "namespace: trial"),
    ("sites/east.json", '"prod"', '"dev"'),
    ("web/base/kustomization.yaml", "- web.yaml", "- web.yaml\n- claim.yaml"),
    ("tools/shell.yaml", "apiVersion: apps/v1", application("late", path="charts/worker") + "---\napiVersion: apps/v1"),
    ("clusters/prod/settings.yaml", "TAG: v5", "TAG: v8"),
    ("queue/release.yaml", "chart: charts/api", "chart: charts/worker"),
    ("terraform/prod/main.tf", "modules/bucket", "modules/queue"),
]


def edit(files, path, old, new):
    """Makes the replacement, or takes it back. Nothing, if the file is gone."""
    if path not in files:
        return {}
    return {path: files[path].replace(new, old) if new in files[path] else files[path].replace(old, new)}


def history(seed, length):
    """Changes to `FILES`, one after the other. None deletes a file."""
    dice, files = random.Random(seed), dict(FILES)
    for _ in range(length):
        path, missing = dice.choice(sorted(files)), sorted(FILES.keys() - files.keys())
        kinds = [
            edit(files, *dice.choice(VALUE_EDITS)),
            edit(files, *dice.choice(STRUCTURAL_EDITS)),
            edit(files, *dice.choice(VALUE_EDITS)) | edit(files, *dice.choice(STRUCTURAL_EDITS)),
            {path: None},
            {path: None, path.replace(".", "-old.", 1): files[path]},
            {each: FILES[each] for each in missing},
        ]
        if change := dice.choices(kinds, weights=(4, 3, 1, 1, 1, 2))[0]:
            files = {path: text for path, text in (files | change).items() if text is not None}
            yield change
