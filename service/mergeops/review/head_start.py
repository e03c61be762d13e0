"""Judges one target's objects while the renderers are still busy with the others.

A review needs every rendering before it can begin, and then runs on one core. About half of its work depends on a
single object, though, and is kept with that object. Doing that part early changes no result.
"""

from contextlib import suppress

from mergeops.apps.diff import diff_resources
from mergeops.apps.display import secrets_of
from mergeops.apps.render.rendered import SHAPE_ERRORS, Rendered
from mergeops.review.engine import judge_state
from mergeops.review.references.tables import provided_by, references_of


def head_start(was: Rendered, now: Rendered) -> None:
    # The review meets the same error, and reports it.
    with suppress(*SHAPE_ERRORS):
        for change in diff_resources(was.resources, now.resources):
            for resource in filter(None, (change.before, change.after)):
                judge_state(resource)
                secrets_of(resource)
                if resource.family == "kubernetes":
                    references_of(resource)
                    provided_by(resource)
