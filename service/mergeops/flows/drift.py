"""Answers `/mergeops drift`."""

from mergeops.core.errors import InputError
from mergeops.drift.findings import drift_in
from mergeops.flows.request import CommentRequest
from mergeops.flows.review import reading_scope
from mergeops.report.drift import drift_comment

NO_CLUSTER = (
    "This repository is bound to no cluster whose objects may be shown here, so there is nothing to compare git with."
)


def drift_on_request(request: CommentRequest, name: str | None, place: str | None) -> None:
    thread = request.thread
    scope = reading_scope(request.services.settings, thread.repo.name, is_private=thread.repo.details.private)
    try:
        if not scope:
            raise InputError(NO_CLUSTER)
        report = drift_in(request.catalog, scope, name, place)
    except InputError as error:
        thread.reply(thread.explanation(error))
    else:
        report.notes += request.services.redactor.json(thread.sources.notes)
        thread.reply(drift_comment(report))
