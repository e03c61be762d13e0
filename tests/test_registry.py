"""Every manifest tells the truth, and an integration's code is loaded only when it is used."""

import subprocess
import sys
from functools import cache

import grimp
import pytest

from mergeops.apps.catalog.finder import Finder
from mergeops.apps.edit.places import Editor
from mergeops.apps.render.renderer import Installer, Renderer
from mergeops.contracts.action import Action
from mergeops.contracts.check import Check
from mergeops.contracts.deployer import Deployer
from mergeops.contracts.rule import RuleSet
from mergeops.contracts.tool import Tool
from mergeops.registry import NAMES, integrations
from tests.harness import PROJECT
from tests.samples import example

each_integration = pytest.mark.parametrize("integration", integrations(), ids=NAMES)


@cache
def import_graph():
    return grimp.build_graph("mergeops", cache_dir=None)


def test_every_folder_is_listed_under_its_own_name():
    folders = [each.parent.name for each in PROJECT.glob("service/mergeops/integrations/*/__init__.py")]
    assert sorted(folders) == sorted(NAMES)
    assert tuple(each.name for each in integrations()) == NAMES


@each_integration
def test_all_that_a_manifest_names_is_what_it_claims(integration):
    load = integration.load
    assert all(issubclass(load(each), Tool) for each in integration.tools)
    assert all(issubclass(load(each), Deployer) for each in integration.deployers.values())
    assert all(isinstance(load(each), RuleSet) for each in integration.rules)
    for op, reference in integration.actions.items():
        assert issubclass(load(reference), Action)
        assert load(reference).model_fields["op"].default == op
    for name, reference in integration.checks.items():
        assert issubclass(load(reference), Check)
        assert load(reference).model_fields["type"].default == name
    assert all(isinstance(load(each), Renderer) for each in integration.renderers.values())
    for reference, base in (
        (integration.finder, Finder),
        (integration.installer, Installer),
        (integration.editor, Editor),
    ):
        assert reference is None or issubclass(load(reference), base)
    assert bool(integration.finder) == bool(integration.files or integration.owners)
    assert all(callable(load(each)) for each in (*integration.coverage, *integration.values_file_rules))
    assert all(isinstance(load(each), Renderer) for each in integration.renderers.values())
    for reference, interface in [
        (integration.finder, Finder),
        (integration.installer, Installer),
        (integration.editor, Editor),
    ]:
        assert not reference or issubclass(load(reference), interface)
    hooks = [integration.policy, integration.expectations, integration.readiness, integration.needs_dry_run]
    hooks += integration.surveys.values()
    hooks += [integration.alert_webhook, *integration.coverage, *integration.values_file_rules]
    functions = [*integration.target_rules, *integration.probes.values(), *filter(None, [*hooks, integration.trial])]
    assert all(callable(load(each)) for each in functions)
    assert {*integration.general_actions, *integration.derived_actions} <= integration.actions.keys()


@pytest.mark.parametrize("part", ["actions", "checks", "deployers", "probes", "renderers"])
def test_no_two_integrations_claim_one_name(part):
    names = [name for each in integrations() for name in getattr(each, part)]
    assert len(names) == len(set(names))


@each_integration
def test_an_integration_imports_exactly_those_that_it_requires(integration):
    graph, package = import_graph(), "mergeops.integrations.{}".format
    imported = {
        other
        for other in NAMES
        if other != integration.name
        and graph.direct_import_exists(importer=package(integration.name), imported=package(other), as_packages=True)
    }
    assert imported == set(integration.requires)


def test_a_plan_that_scales_one_app_loads_only_the_integrations_that_it_uses(checkout):
    checkout.commit(example())
    script = "import atexit, sys; atexit.register(lambda: print(*sys.modules)); import mergeops.__main__"
    command = [sys.executable, "-c", script, "plan", "scale checkout to 5 in staging", "--repo", checkout.path]

    output = subprocess.run(command, capture_output=True, text=True, check=True).stdout

    assert "spec.replicas: 1 -> 5" in output
    # A manifest is its package's `__init__`, so only the modules below that are the integration's code.
    loaded = {
        each.split(".")[2]
        for each in output.split()
        if each.startswith("mergeops.integrations.") and each.count(".") > 2
    }
    assert {"kubernetes", "helm", "argocd"} <= loaded
    assert loaded.isdisjoint({"traefik", "prometheus", "alertmanager", "rollouts", "tempo", "loki", "opentelemetry"})
