"""Which of a chart's hooks a HelmRelease lets Helm run."""

from typing import Any

from mergeops.core.resources import Resource, dig, items_at

TEST_EVENTS = frozenset({"test", "test-success"})


def is_hook(resource: Resource) -> bool:
    return bool(_events(resource))


def is_run(hook: Resource, spec: Any) -> bool:
    if _events(hook) - TEST_EVENTS:
        return not all(dig(spec, action, "disableHooks") for action in ("install", "upgrade"))
    filters = [each for _, each in items_at(spec, "test", "filters")]
    excluded = [dig(each, "name") for each in filters if dig(each, "exclude")]
    included = [dig(each, "name") for each in filters if not dig(each, "exclude")]
    return hook.name not in excluded and (not included or hook.name in included)


def _events(resource: Resource) -> set[str]:
    annotation = dig(resource.body, "metadata", "annotations", "helm.sh/hook")
    return {event.strip() for event in str(annotation).split(",")} if annotation else set()
