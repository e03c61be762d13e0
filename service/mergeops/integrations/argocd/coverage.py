"""Finds the changes to an Application whose effect no rendering shows."""

from collections.abc import Iterator

from mergeops.apps.comparison import Comparison, TargetChange
from mergeops.apps.fields import value_at
from mergeops.apps.trace import Tracer
from mergeops.contracts.rule import Unseen
from mergeops.core.resources import dig
from mergeops.integrations.argocd.render.caveats import revision_of


def repointed_sources(comparison: Comparison, target: TargetChange, tracer: Tracer) -> Iterator[Unseen]:
    """An Argo CD source in git is rendered from the PR's own files, whichever repository and revision it had."""
    for change in (each for each in target.changes if each.resource.group == "argoproj.io"):
        for field in (each for each in change.fields if each.steps[-1:] in (("repoURL",), ("targetRevision",))):
            source = value_at(change.resource.body, field.steps[:-1])
            is_from_git = not dig(source, "chart") and not str(dig(source, "repoURL")).startswith("oci://")
            # A revision that is named now is a gap of the Application's own target.
            is_unpinned = revision_of(field.before) and not revision_of(field.after)
            if is_from_git and field.before and (is_unpinned or (field.steps[-1] == "repoURL" and field.after)):
                reason = (
                    f"{change.resource.label} has a new `{field.steps[-1]}`, and the other side was not fetched. "
                    "Compare the two yourself."
                )
                yield Unseen(tracer.cause(change, field.steps).path, reason)
