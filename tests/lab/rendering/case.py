"""One seeded case: a folder of files, among them the Application or ApplicationSet that deploys the others."""

import random
import re

import yaml

from tests.samples import dump, manifest

WORD = re.compile(r"\bw\d{4}\b")


class Case:
    def __init__(self, number, run_name, url, chart_url):
        self.name, self.url, self.chart_url = f"{run_name}{number:04}", url, chart_url
        self.run_name = run_name
        self.random = random.Random(number)
        self.root, self.files = f"teams/{self.name}", {}
        self.owner_path = f"{self.root}/argocd/owner.yaml"

    def chance(self, share=0.3):
        return self.random.random() < share

    def pick(self, *choices):
        return self.random.choice(choices)

    def some(self, options, share=0.3):
        return {key: value for key, value in options.items() if self.chance(share)}

    def word(self):
        """A value that shows where it came from, and that a change can replace."""
        return f"w{self.random.randrange(1000, 10_000)}"

    def write(self, path, content):
        self.files[f"{self.root}/{path}"] = content if isinstance(content, str) else dump(content)

    def config_map(self, name, **data):
        return manifest("ConfigMap", f"{self.name}-{name}", data=data or {"value": self.word()})

    def own(self, kind, spec):
        body = manifest(kind, self.name, "argoproj.io/v1alpha1", spec=spec)
        body["metadata"]["namespace"] = "argocd"
        self.files[self.owner_path] = dump(body)

    def owner(self, change=None):
        return yaml.safe_load((self.files | (change or {}))[self.owner_path])

    def destination(self, namespace=None):
        cluster = self.pick({"server": "https://kubernetes.default.svc"}, {"name": "in-cluster"})
        return {**cluster, "namespace": namespace or self.name}

    def change(self):
        """One file is edited, deleted or added."""
        path = self.pick(*sorted(self.files))
        text, folder = self.files[path], path.rpartition("/")[0]
        words = list(WORD.finditer(text)) if isinstance(text, str) else []
        if words and (path == self.owner_path or self.chance(0.7)):
            word = self.pick(*words)
            return {path: text[: word.start()] + self.word() + text[word.end() :]}
        if path == self.owner_path:
            return {path: f"# {self.word()}\n{text}"}
        parameters = {"helm": {"parameters": [{"name": "first", "value": self.word()}]}}
        override = parameters if f"{folder}/Chart.yaml" in self.files else {"kustomize": {"nameSuffix": "-new"}}
        return self.pick(
            {path: None},
            {path: f"# +argocd:skip-file-rendering\n{text}" if path.endswith(".yaml") else None},
            {f"{folder}/added.yaml": dump(self.config_map("added"))},
            {f"{folder}/.argocd-source.yaml": dump(override)},
        )
