"""The Helm chart, and what docs/deploy.md says of it."""

import re
import subprocess

import yaml

from tests.harness import PROJECT

ROLES = ("reader", "applier")
CHART = PROJECT / "infra/chart"
MANUAL = (PROJECT / "docs/deploy.md").read_text()


def helm(*arguments, values):
    command = ["helm", *arguments, CHART, "--values=-"]
    return subprocess.run(command, input=yaml.safe_dump(values), capture_output=True, text=True, timeout=120)


def example_values():
    return yaml.safe_load(re.search(r"```yaml\n(.*?)```", MANUAL, re.DOTALL)[1])


def documented_rights(role, places):
    """Each as (API group, resource, verb), in a namespace to which these entries of the `where` column apply."""
    table = MANUAL.partition("| who | where | verbs | resources |\n|---|---|---|---|\n")[2].partition("\n\n")[0]
    rows = ([cell.strip() for cell in line.strip("|").split("|")] for line in table.splitlines())
    return {
        (listed.rpartition(":")[0].strip(), resource, verb)
        for who, where, verbs, resources in rows
        if who in (role, "both") and where.strip("`") in places
        for listed in resources.split(";")
        for resource in re.findall(r"`(.+?)`", listed)
        for verb in verbs.split(", ")
    }


def rights_in(rules):
    return {
        (group, resource, verb)
        for rule in rules
        for group in rule.get("apiGroups", [None])
        for resource in rule.get("resources") or rule["nonResourceURLs"]
        for verb in rule["verbs"]
    }
