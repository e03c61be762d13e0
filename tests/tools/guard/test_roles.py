"""The shipped roles grant no write, and agree with the guard. No cloud is asked."""

import json
import re
from pathlib import Path

import yaml

from mergeops.tools.guard.aws import AWS
from mergeops.tools.guard.kubectl import KINDS
from mergeops.tools.guard.refusal import Why

ROLES = Path(__file__).parents[3] / "infra" / "roles"
MAX_AWS_POLICY_CHARS = 6144
IAM_SERVICES = {
    "elb": "elasticloadbalancing",
    "elbv2": "elasticloadbalancing",
    "s3api": "s3",
    "service-quotas": "servicequotas",
}
IAM_ACTIONS = {
    "budgets describe-budget": "budgets:ViewBudget",
    "budgets describe-budgets": "budgets:ViewBudget",
    "ecr get-login-password": "ecr:GetAuthorizationToken",
    "rds generate-db-auth-token": "rds-db:connect",
    "s3 ls": "s3:ListBucket",
    "s3api list-buckets": "s3:ListAllMyBuckets",
    "s3api list-objects": "s3:ListBucket",
    "s3api list-objects-v2": "s3:ListBucket",
    **dict.fromkeys(["s3 cp", "s3 presign", "s3 sync", "s3api select-object-content"], "s3:GetObject"),
}
BEYOND_IAM = {("configure",), ("eks", "get-token"), ("sts", "get-session-token")}


def load(name):
    text = (ROLES / name).read_text()
    return json.loads(text) if name.endswith(".json") else yaml.safe_load(text)


def aws_actions(name, effect):
    policy = load(name)
    assert policy["Version"] == "2012-10-17"
    assert len(json.dumps(policy, separators=(",", ":"))) <= MAX_AWS_POLICY_CHARS
    assert {(each["Effect"], each["Resource"]) for each in policy["Statement"]} == {(effect, "*")}
    return {action.lower() for each in policy["Statement"] for action in each["Action"]}


def iam_action(service, operation):
    usual = f"{IAM_SERVICES.get(service, service)}:{operation.replace('-', '')}"
    return IAM_ACTIONS.get(f"{service} {operation}", usual).lower()


def test_aws_allows_exactly_the_guards_reads():
    allowed = aws_actions("aws-allow.json", "Allow")
    assert allowed == {iam_action(*read) for read in AWS.reads}
    assert all(re.fullmatch(r"\w+:(describe|filter|get|list|view)\w+", action) for action in allowed)


def test_aws_denies_the_reads_that_the_guard_refuses():
    revealing = {Why.SECRET, Why.USER_DATA, Why.ENVIRONMENT, Why.CONTENTS}
    refused = {command for command, why in AWS.refused.items() if why in revealing} - BEYOND_IAM
    denied = aws_actions("aws-deny.json", "Deny")
    assert {iam_action(*command) for command in refused} <= denied
    assert not denied & aws_actions("aws-allow.json", "Allow")


def test_gcp_grants_only_reads_and_none_that_it_denies():
    granted = set(load("gcp-role.yaml")["includedPermissions"])
    assert all(re.fullmatch(r"\w+\.\w+\.(get|list|getIamPolicy)", permission) for permission in granted)
    (rule,) = load("gcp-deny.json")["rules"]
    denied = {each.replace(".googleapis.com/", ".") for each in rule["denyRule"]["deniedPermissions"]}
    assert {"secretmanager.versions.access", "storage.objects.get", "bigquery.tables.getData"} <= denied
    assert not granted & denied
    assert not [each for each in granted if each.startswith(("run.", "compute.instanceTemplates", "compute.projects"))]


def test_azure_grants_only_named_reads_and_no_data():
    role = load("azure-role.json")
    assert all(re.fullmatch(r"Microsoft\.[\w/]+/read", action) for action in role["Actions"])
    assert not [action for action in role["Actions"] if re.search(r"(?i)secrets|keys|sharedkey|\.web/", action)]
    assert role["DataActions"] == []
    assert role["AssignableScopes"]


def test_kubernetes_grants_reads_of_the_guards_kinds_and_no_secrets():
    account, role, binding = yaml.safe_load_all((ROLES / "kubernetes-rbac.yaml").read_text())
    assert binding["roleRef"]["name"] == role["metadata"]["name"]
    assert binding["subjects"] == [{"kind": "ServiceAccount", **account["metadata"]}]
    assert {verb for rule in role["rules"] for verb in rule["verbs"]} == {"get", "list"}
    granted = {(group, kind) for rule in role["rules"] for group in rule["apiGroups"] for kind in rule["resources"]}
    listed = {(group, names.split()[0]) for group, kinds in KINDS.items() for names in kinds.split(",")}
    for_logs_history_and_top = {
        ("", "pods/log"),
        ("apps", "controllerrevisions"),
        ("metrics.k8s.io", "nodes"),
        ("metrics.k8s.io", "pods"),
    }
    for_operators = {
        "argoproj.io": "analysisruns analysistemplates",
        "kustomize.toolkit.fluxcd.io": "kustomizations",
        "monitoring.coreos.com": "podmonitors probes prometheusrules servicemonitors",
        "opentelemetry.io": "instrumentations opentelemetrycollectors",
        "tempo.grafana.com": "tempomonolithics tempostacks",
        "traefik.io": "ingressroutes ingressroutetcps middlewares traefikservices",
    }
    listed |= {(group, kind) for group, kinds in for_operators.items() for kind in kinds.split()}
    assert granted == listed | for_logs_history_and_top
    assert ("", "secrets") not in granted
