"""Decides what a sync deploys, so that it goes neither backwards nor further than what was approved."""

from mergeops.contracts.run import Run
from mergeops.integrations.argocd.client import Application


def already_live(app: Application, run: Run, *, must_be_synced: bool) -> str | None:
    deployed = run.containing(app.deployed)
    if deployed and (app.is_synced or not must_be_synced):
        return deployed
    # With nothing to do for a later commit, Argo CD records no sync. Syncing ours would go backwards.
    compared = run.containing(app.compared)
    return compared if app.is_synced and compared != run.commit else None


def revisions_to_sync(app: Application, run: Run) -> list[str]:
    """One for each source."""
    if app.auto_sync:
        return app.compared  # It deploys the branch's head whatever we ask for.
    # A later commit that nobody has deployed is not ours to deploy. One that somebody has is not ours to undo.
    attempted = app.operation.revisions if app.operation else []
    later = run.containing(each for each in (*attempted, *app.deployed) if each != run.commit)
    return [later or run.commit if run.containing([each]) else each for each in app.compared]
