"""The clusters that an ApplicationSet's live Applications deploy to. Argo CD's cluster Secrets are never read."""

from collections.abc import Iterator
from typing import Any

from mergeops.apps.catalog.declarations import Declaration, text_at
from mergeops.apps.catalog.layout import LiveObjects
from mergeops.core.resources import dig, items_at, leaves
from mergeops.integrations.argocd.render.clusters import LOGIN, Cluster
from mergeops.integrations.argocd.render.stand_ins import mentioned_by


def live_destinations(live: LiveObjects, application_set: Declaration) -> list[Cluster]:
    """Empty unless each destination must come from the set's one `clusters` generator."""
    spec = application_set.body.get("spec")
    paths = (path for path, _ in leaves(dig(spec, "generators")) if "clusters" in path)
    generators = {path[: path.index("clusters")] for path in paths}
    written = (text_at(spec, "template", "spec", "destination", key) or "" for key in ("name", "server"))
    if len(generators) != 1 or dig(spec, "generators", 1) or "{{" not in "".join(written):
        return []
    applications = (each for each in live("argoproj.io/v1alpha1", "Application") if _is_owned(each, application_set))
    found = {each.name: each for application in applications for each in _destination(application)}
    return [found[name] for name in sorted(found)]


def _is_owned(application: dict[str, Any], application_set: Declaration) -> bool:
    owners = {
        (dig(each, "kind"), dig(each, "name")) for _, each in items_at(application, "metadata", "ownerReferences")
    }
    namespace = text_at(application_set.body, "metadata", "namespace")
    return ("ApplicationSet", application_set.name) in owners and namespace in (
        None,
        dig(application, "metadata", "namespace"),
    )


def _destination(application: dict[str, Any]) -> Iterator[Cluster]:
    name, server = (text_at(application, "spec", "destination", key) for key in ("name", "server"))
    if cluster := mentioned_by({"name": name, "server": server and LOGIN.sub("", server)}, ("name", "server")):
        yield cluster
