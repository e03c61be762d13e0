"""Surveys targets, and reports what was found without its secrets."""

from collections.abc import Sequence
from typing import Any

from mergeops.apps.catalog.catalog import Catalog
from mergeops.apps.catalog.lookup import choices_among, find_targets, targets_in
from mergeops.apps.diff import FieldChange, ResourceChange
from mergeops.apps.display import secrets_in
from mergeops.apps.live.differences import writer_of
from mergeops.apps.live.reading import key_of
from mergeops.apps.live.shown import without_secrets
from mergeops.apps.targets import Target
from mergeops.contracts.scope import Scope
from mergeops.core.resources import Resource
from mergeops.core.wording import counted
from mergeops.drift.result import DriftedField, DriftedObject, DriftReport, Undecided
from mergeops.drift.survey import Drifted, Survey, survey
from mergeops.review.changes import changed_field
from mergeops.secrets.redactor import Redactor

ON_ITS_WAY = "A change in git is on its way to it."


def drift_in(catalog: Catalog, scope: Scope, name: str | None, place: str | None) -> DriftReport:
    """Of all targets, or those of one app, or of one environment."""
    targets = find_targets(catalog, name, place, with_terraform=True) if name else targets_in(catalog, place)
    return find_drift(targets, catalog, scope)


def find_drift(
    targets: Sequence[Target], catalog: Catalog, scope: Scope, earlier: Catalog | None = None
) -> DriftReport:
    report = DriftReport(commit=catalog.tree.snapshot.commit)
    in_clusters = sorted((each for each in targets if not each.is_terraform), key=lambda each: each.label)
    if left_out := len(targets) - len(in_clusters):
        report.notes.append(f"Terraform is not compared, which leaves out {counted(left_out, 'target')}.")
    clusters = clusters_of(in_clusters, catalog, scope)
    catalog.render_all(target.at_pin for target, cluster in zip(in_clusters, clusters, strict=True) if cluster)
    for target, cluster in zip(in_clusters, clusters, strict=True):
        _add(report, survey(target, catalog, scope, cluster, earlier), catalog)
    return report


def clusters_of(targets: Sequence[Target], catalog: Catalog, scope: Scope) -> list[str | None]:
    """A context is meant for the targets at hand, while a server's cluster serves the whole repository."""
    served = targets if scope.is_local else catalog.targets
    places = {
        (each.cluster, each.remote_cluster, each.environment, each.is_terraform): each
        for each in served
        if not each.is_workflow
    }
    return [scope.known_cluster(each, catalog.config, places.values()) for each in targets]


def redactor_for(found: Survey, catalog: Catalog) -> Redactor:
    """A secret of one object may turn up in another, where nothing gives it away."""
    return catalog.tree.snapshot.redactor.also({*secrets_in(found.seen), *catalog.secrets_in_values([found.target])})


def shown_fields(drifted: Drifted, redactor: Redactor) -> list[DriftedField]:
    change, fields = drifted.change, []
    visible = without_secrets(change, redactor)
    turned = ResourceChange(visible.after, visible.before, [])
    for real, masked in zip(change.fields, visible.fields, strict=True):
        if _only_names_its_item(real, change):
            continue
        from_git = FieldChange(masked.old_steps, masked.after, masked.before, masked.is_reorder, old_steps=masked.steps)
        shown, writer = changed_field(turned, from_git, redactor), writer_of(drifted.live or {}, real)
        is_hidden = change.resource.kind == "Secret" or (real.before != masked.before and not real.is_reorder)
        fields.append(
            DriftedField(
                path=shown.path,
                git=shown.before,
                live=shown.after,
                manager=redactor.text(writer.manager) if writer else None,
                time=(writer.time or None) if writer else None,
                diff=shown.diff,
                hidden=is_hidden,
            )
        )
    return fields


def name_of(resource: Resource) -> str:
    """As a command names it."""
    return "/".join(key_of(resource)[:2])


def _add(report: DriftReport, found: Survey, catalog: Catalog) -> None:
    target = found.target
    where: dict[str, Any] = {"app": target.app, "environment": target.environment, "cluster": target.cluster}
    redactor = redactor_for(found, catalog) if found.drifted or found.failure else catalog.tree.snapshot.redactor
    report.in_step += found.in_step
    if reason := found.failure or found.gap:
        report.unknown.append(Undecided(**where, reason=redactor.text(reason), is_partial=not found.failure))
    report.unknown += (
        Undecided(**where, resource=name_of(each), reason=redactor.text(why)) for each, why in found.unread
    )
    report.in_progress += (Undecided(**where, resource=name_of(each), reason=ON_ITS_WAY) for each in found.arriving)
    for drifted in found.drifted:
        resource, fields = drifted.change.resource, shown_fields(drifted, redactor)
        (subject,) = choices_among(catalog, [target])
        subject = f"{name_of(resource)} of {subject}" if len(found.drifted) + len(found.arriving) > 1 else subject
        report.drift.append(
            DriftedObject(
                **where,
                kind=resource.kind,
                namespace=resource.namespace,
                name=key_of(resource)[1],
                missing=not drifted.live,
                fields=fields,
                restore=f"restore {subject}",
                adopt=None if any(each.hidden for each in fields) else f"adopt {subject}",
            )
        )


def _only_names_its_item(field: FieldChange, change: ResourceChange) -> bool:
    """Such as `env[name=DEBUG].name`, which says nothing beside `env[name=DEBUG].value`."""
    *item, key = field.steps
    is_name = bool(item) and isinstance(item[-1], tuple) and item[-1][0] == key
    return is_name and any(each is not field and each.block == field.block for each in change.fields)
