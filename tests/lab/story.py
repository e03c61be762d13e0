"""A repository on the GitHub fake whose apps really run in the lab, and a server that is bound to both."""

import json

import yaml

from tests.harness import eventually
from tests.lab.before_and_after import nothing_more_than
from tests.lab.cluster_fixtures import application, create, deployment

TEMPLATE = yaml.safe_dump(deployment(tag="TAG", replicas="SIZE"))
CHART = {
    "charts/web/Chart.yaml": "{apiVersion: v2, name: web, version: 1.0.0}\n",
    "charts/web/values.yaml": 'tag: "1"\nsize: 1\n',
    "charts/web/values-staging.yaml": 'tag: "1"\nsize: 1\n',
    "charts/web/templates/web.yaml": TEMPLATE.replace("TAG", "{{ .Values.tag }}").replace("SIZE", "{{ .Values.size }}"),
}


def server_settings(cluster, namespace):
    binding = {"clusters": ["lab"], "namespaces": [namespace], "argocd_projects": ["default"]}
    return {
        "MERGEOPS_CLUSTERS": json.dumps({"lab": cluster.model_dump(mode="json")}),
        "MERGEOPS_BINDINGS": json.dumps({"acme/infra": binding}),
        "MERGEOPS_SETTLE_SECONDS": "1",
        "MERGEOPS_VERIFY_SECONDS": "60",
    }


class Story:
    def __init__(self, github, server, kubectl, namespace):
        self.server, self.kubectl, self.namespace = server, kubectl, namespace
        self.repo = github.add_repo("acme/infra", CHART)
        self.repo.roles["maintainer"] = "write"
        self.issue = self.repo.open_issue("maintainer", "Changes")

    def deploy_with_argo_cd(self, url):
        body = application(self.namespace, url, "charts/web", self.namespace, auto_sync=True)
        body["spec"]["source"]["helm"] = {"releaseName": "web", "valueFiles": ["values-staging.yaml"]}
        self.repo.push({"argocd/web.yaml": yaml.safe_dump(body)})
        create(self.kubectl, body)
        eventually(lambda: self.application().get("status", {}).get("operationState", {}).get("phase") == "Succeeded")

    def deploy_with_helm(self):
        app = {"name": "web", "environment": "staging", "delivery": "helm", "namespace": self.namespace}
        self.repo.push({".github/mergeops.yaml": yaml.safe_dump({"apps": [app]})})

    def plan(self, request):
        self.server.send(self.issue.comment("maintainer", f"/mergeops {request}"))
        self.server.finish_jobs()
        assert self.issue.replies[-1].startswith("**Planned in"), self.issue.replies[-1]
        check = self.repo.check_runs[-1]
        assert check["conclusion"] == "success", check["output"]
        return self.repo.pulls[-1]

    def merge(self, pull):
        """Gives the receipt. It fails if more changes in the cluster than the plan showed."""
        with nothing_more_than(self.plan_file(pull), self.namespace):
            self.server.send(pull.merge("maintainer", method="squash"))
            self.server.finish_jobs()
        (receipt,) = pull.replies
        return receipt

    def plan_file(self, pull):
        added = self.repo.git.git("diff", "--name-only", "--diff-filter=A", f"{pull.head}^", pull.head).split()
        (path,) = (each for each in added if each.startswith(".mergeops/plans/"))
        return yaml.safe_load(self.repo.git.git("show", f"{pull.head}:{path}"))

    def application(self):
        return json.loads(self.kubectl("get", "application", self.namespace, "-n", "argocd", "-o", "json"))

    def running(self):
        """The tag, and how many pods are ready."""
        web = json.loads(self.kubectl("get", "deployment", "web", "-n", self.namespace, "-o", "json"))
        return web["spec"]["template"]["spec"]["containers"][0]["image"].rpartition(":")[2], web["status"][
            "readyReplicas"
        ]
