"""Runs the rules of validity over one object, as a review does over a new one."""

import json
import re
from pathlib import Path

from mergeops.apps.documents import load
from mergeops.apps.render.rendered import as_resources
from mergeops.contracts.context import Context
from mergeops.core.resources import dig
from mergeops.integrations.kubernetes.rules.validation.objects import RULES

VALID_OBJECTS = load(Path(__file__).with_name("valid_objects.yaml").read_text())
GONE = object()


def violations_of(body, minor=None, beside=(), **context):
    resource, *others = as_resources([body, *beside], "shop")
    context = Context([resource, *others], kubernetes_version=lambda: minor, **context)
    found = [violation for rule in RULES.context for violation in rule(resource, context)]
    assert {each.rule for each in found} <= RULES.ids.keys()
    return found


def changed(kind, changes, name=None):
    """A valid object with values set at dotted paths. `pod` and `web` stand for its pod and its first container."""
    original = next(each for each in VALID_OBJECTS if each["kind"] == kind and name in (None, each["metadata"]["name"]))
    body = json.loads(json.dumps(original))
    for dotted, value in changes.items():
        full = re.sub(r"^pod\b", "spec.template.spec", re.sub(r"^web\b", "pod.containers.0", dotted))
        *parents, last = (int(step) if step.isdigit() else step for step in full.split("."))
        if value is GONE:
            del dig(body, *parents)[last]
        else:
            dig(body, *parents)[last] = value
    return body
