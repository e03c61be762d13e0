"""How an Application's live objects differ from its source."""

from dataclasses import replace

from mergeops.apps.catalog.declarations import Declaration
from mergeops.apps.display import secrets_in_values
from mergeops.contracts.output import Output, table
from mergeops.contracts.workspace import Workspace
from mergeops.core.errors import InputError
from mergeops.integrations.argocd.actions.application import short
from mergeops.integrations.argocd.catalog import ArgoCdOwners
from mergeops.integrations.argocd.client import Application, resource_ref
from mergeops.integrations.argocd.tools.application import ApplicationTool, own_commits, secrets_of
from mergeops.integrations.kubernetes.tools.drift import drift_report
from mergeops.kube.cluster import Reader


class GetDiff(ApplicationTool):
    """Which of an Application's resources Argo CD calls out of sync, and then field by field how they differ from
    its source, rendered as the live Application specifies. Read it before you propose a sync."""

    name = "argocd_diff"

    def run(self, workspace: Workspace, output: Output) -> None:
        app = self.find(workspace)
        differing = app.out_of_sync
        rows = (
            (resource_ref(each), "deletes it, but only with prune" if each.get("requiresPruning") else "applies it")
            for each in differing
        )
        lines = [
            f"Argo CD calls it {app.sync_status} with {short(app.compared) or 'its source'}.",
            *([table(("OUT OF SYNC", "A SYNC"), rows)] if differing else []),
            *(["It has errors: see its conditions."] if app.errors else []),
        ]
        try:
            if not (reader := self.destination(workspace, app)):
                raise InputError(f"The cluster {app.destination_cluster} is not in scope.")
            lines += _fields(app, reader, workspace)
        except InputError as error:
            lines.append(f"The fields were not compared. {error}")
        self.show(workspace, output, app, "diff", lines)


def _fields(app: Application, reader: Reader, workspace: Workspace) -> list[str]:
    main, catalog = workspace.main, workspace.catalog
    in_git = {revision for each, revision in zip(app.sources, app.compared, strict=False) if "chart" not in each}
    if not app.compared or len(in_git) > 1 or in_git != set(own_commits(main, in_git)):
        raise InputError("What Argo CD compared it with is not one commit of this repository.")
    if (commit := next(iter(in_git), main.commit)) != main.commit:
        catalog = catalog.at(catalog.tree.at(main.at(commit)))
    (node,) = ArgoCdOwners(catalog.tree).nodes([Declaration(app.body, "", frozenset())])
    # It is rendered at the very revision that its controller deploys, so that needs no caveat.
    target = replace(node.target, controller=None, cluster=node.destination)
    redactor = main.redactor.also([*secrets_of(app), *secrets_in_values(catalog.tree, [target])])
    lines = drift_report(reader, target, catalog.rendered(target), redactor)
    if commit != main.commit:
        lines.append(f"The default branch is at {short([main.commit])}, which this comparison does not cover.")
    if app.body["spec"].get("ignoreDifferences"):
        lines.append("Its `ignoreDifferences` are not applied here, so Argo CD may ignore some of these fields.")
    return lines
