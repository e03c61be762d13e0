"""Puts a weighted TraefikService, which a Rollout's controller drives, between an app's routes and its Service."""

from mergeops.apps.edit.draft import Draft
from mergeops.apps.edit.objects import objects_of
from mergeops.core.errors import InputError
from mergeops.core.resources import dig, items_at
from mergeops.integrations.traefik.actions.editing import with_new, with_part
from mergeops.integrations.traefik.objects import groups_of

IGNORED = '{group: traefik.io, kind: TraefikService, jqPathExpressions: [".spec.weighted.services[].weight"]}'


def with_weighted_route(draft: Draft, name: str, stable: str, canary: str) -> tuple[Draft, str]:
    found = [
        (route, group)
        for route in objects_of(draft, "IngressRoute")
        for group in groups_of(route)
        if [each.backend[:2] for each in group.entries] == [("Service", stable)]
    ]
    if not found:
        raise InputError(f"No IngressRoute of {draft.target.label} leads straight to Service/{stable} alone.")
    entry, *others = (group.entries[0].written for _, group in found)
    if any(each != entry for each in others):
        raise InputError(f"The routes reach Service/{stable} in different ways, and a Rollout can weight only one.")
    draft = _minding_delivery(draft, name)
    # Should a delivery write these again in mid-update, the traffic goes back to the stable pods.
    services = [entry | {"weight": 100}, entry | {"name": canary, "weight": 0}]
    draft = with_new(draft, "TraefikService", name, {"weighted": {"services": services}})
    for route, group in found:
        draft = with_part(draft, route, group.path, [{"name": name, "kind": "TraefikService"}])
    return draft, name


def _minding_delivery(draft: Draft, name: str) -> Draft:
    """The controller and git both have a say in the weights."""
    if draft.target.delivery != "argocd":
        return draft.warning(
            f"Whenever {draft.target.label} is applied in mid-update, TraefikService/{name} is set back to 100/0 "
            "until the Rollout's controller next looks."
        )
    application = draft.sources.declaration.data if draft.sources.declaration else None
    if any(dig(each, "kind") == "TraefikService" for _, each in items_at(application, "ignoreDifferences")):
        return draft
    advice = f"Add {IGNORED} to its Application's ignoreDifferences, and the sync option RespectIgnoreDifferences=true."
    if dig(application, "syncPolicy", "automated", "selfHeal"):
        raise InputError(f"Argo CD self-heals {draft.target.label}, and would undo each weight of a canary. {advice}")
    return draft.warning(f"During a canary, Argo CD will show {draft.target.label} as OutOfSync. {advice}")
