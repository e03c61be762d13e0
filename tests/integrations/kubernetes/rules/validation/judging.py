"""Runs the rules of validity over one object, as a review does over a new one."""

from pathlib import Path

from mergeops.apps.documents import load
from mergeops.apps.render.rendered import as_resources
from mergeops.contracts.context import Context
from mergeops.integrations.kubernetes.rules.validation.objects import RULES

VALID_OBJECTS = load(Path(__file__).with_name("valid_objects.yaml").read_text())


def violations_of(body, minor=None, beside=(), **context):
    resource, *others = as_resources([body, *beside], "shop")
    context = Context([resource, *others], kubernetes_version=lambda: minor, **context)
    found = [violation for rule in RULES.context for violation in rule(resource, context)]
    assert {each.rule for each in found} <= RULES.ids.keys()
    return found
