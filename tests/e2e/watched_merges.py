"""For the fault run: people who merge changes, a pipeline that deploys them late, and one drifted object."""

import json

import yaml

from tests.fakes.kubernetes import FakeKubernetes, manifest

NAME, NAMESPACE = "acme/apps", "shop-staging"
# Each merge changes its own app, so that none supersedes another.
FOLDER = "apps/{}/staging"


def _settings(app, mode):
    return manifest("ConfigMap", app, NAMESPACE, metadata={"uid": app}, data={"mode": mode})


def app_files(app, mode):
    body = _settings(app, mode) | {"metadata": {"name": app, "namespace": NAMESPACE}}
    folder = FOLDER.format(app)
    return {
        f"{folder}/settings.yaml": yaml.safe_dump(body),
        f"{folder}/kustomization.yaml": "resources: [settings.yaml]\n",
    }


class WatchedMerges:
    def __init__(self, github):
        config = json.dumps({"drift": {"every_minutes": 1}})
        self.repo = github.add_repo(NAME, app_files("edited", "slow") | {".github/mergeops.yaml": config})
        self.repo.roles["maintainer"] = "write"
        self.cluster, self.pulls, self._undeployed = FakeKubernetes(), [], []
        self.cluster.add(_settings("edited", "by hand"))
        self.issue = self.repo.open_issue("maintainer", "Is all in step?")

    def merge(self, take, method):
        self._undeployed.append(app := f"app{take}")
        self.pulls.append(self.repo.open_pull("maintainer", f"Add {app}", app_files(app, "fast")))
        return self.pulls[-1].merge("maintainer", method)

    def deploy(self):
        while self._undeployed:
            self.cluster.add(_settings(self._undeployed.pop(), "fast"))

    @property
    def drift_issues(self):
        return [each for each in self.repo.issues if each.title.startswith("Drift")]

    def problems(self):
        for pull in self.pulls:
            if [each.startswith("**Live") for each in pull.replies] != [True]:
                yield f"{pull.html_url}: {pull.replies}"
        for reply in (each for each in self.issue.replies if "by hand" not in each):
            yield f"{self.issue.html_url}: {reply}"
        if len(self.drift_issues) > 1:
            yield f"{NAME}: {len(self.drift_issues)} issues about one environment's drift"
