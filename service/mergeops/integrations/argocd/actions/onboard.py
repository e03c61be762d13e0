"""Puts an app under Argo CD: its project, its repository and its Application, in git and in the cluster."""

import posixpath
from dataclasses import replace
from typing import ClassVar, Literal, Self

from mergeops.apps.catalog.catalog import Catalog
from mergeops.apps.diff import diff_values
from mergeops.apps.render.rendered import as_resources
from mergeops.contracts.action import AppEvent, Edited, GitAction, Level, LiveAction, Touch
from mergeops.contracts.check import Check
from mergeops.contracts.run import Run
from mergeops.core.errors import InputError
from mergeops.core.resources import Resource
from mergeops.integrations.argocd.actions import files
from mergeops.integrations.argocd.actions.base import declares
from mergeops.integrations.argocd.actions.new_app import NewApp, external_secret_for, project_for, repository_for
from mergeops.integrations.argocd.actions.remove import Remove
from mergeops.integrations.argocd.checks import ArgoSynced
from mergeops.integrations.argocd.client import Application, project_ref, repository_urls
from mergeops.integrations.kubernetes.actions.ownership import controlled_targets
from mergeops.integrations.kubernetes.actions.secrets import refuse_inline_secrets
from mergeops.integrations.kubernetes.checks.objects import Expected, FieldsHold
from mergeops.integrations.kubernetes.dry_run import try_applying
from mergeops.integrations.kubernetes.expectations import located
from mergeops.integrations.kubernetes.objects import ref_of, touching
from mergeops.kube.cluster import Reader
from mergeops.kube.objects import Object
from mergeops.kube.projects import project_of
from mergeops.kube.writer import Writer

HEALTHY = [
    Expected(path=["status", "sync", "status"], value="Synced"),
    Expected(path=["status", "health", "status"], value="Healthy"),
]


class Onboard(NewApp, GitAction, LiveAction):
    """Puts a new app under Argo CD and deploys it. Writes its Application beside the others in git, with a project that
    allows only this source and destination, and registers the repository if it is new. Give `path` or `chart`."""

    is_told_by_touches = True
    precedes_delivery: ClassVar[bool] = True

    op: Literal["argocd.onboard"] = "argocd.onboard"
    folder: str | None = None
    """For the new files. By default, where the other Applications are."""

    def app_event(self) -> AppEvent:
        own, app = [("Application", self.app)], self.application()
        # A repository that is registered for an existing project serves that project's other apps too.
        if self.create_project:
            own += [("AppProject", app.project), ("Secret", repository_for(app)["metadata"]["name"])]
        return AppEvent("onboarded", self.app, namespace=self.namespace, own_objects=tuple(own))

    def describe(self) -> str:
        return f"Onboard {self.app} to Argo CD, deploying to {self.namespace}"

    def risks(self) -> list[tuple[Level, str]]:
        if not self.credentials:
            return []
        return [("high", f"Argo CD will send what {self.credentials.key} holds to {self.repository}.")]

    def completed(self, catalog: Catalog, reader: Reader | None) -> Self:
        """A project that is named and exists is joined. One that merely has the app's name may be someone else's."""
        if not self.project or "create_project" in self.model_fields_set or self.cluster_kinds:
            return self
        known = {"default", *(each.name for each in files.written(catalog, "AppProject"))}
        exists = self.project in known or (reader and reader.get(project_ref(self.project, self.argocd_namespace)))
        return self.model_copy(update={"create_project": False}) if exists else self

    def edit(self, catalog: Catalog) -> Edited:
        app = self.application()
        refuse_inline_secrets(as_resources([app.body], None))
        if declares(catalog, self.app):
            raise InputError(f"This repository declares an Application {self.app} already.")
        if self.create_project and any(each.name == app.project for each in files.written(catalog, "AppProject")):
            raise InputError(self._project_exists)
        folder = files.application_folder(catalog, app) if self.folder is None else self.folder
        edited, edits = catalog, files.Files()
        for each in self._objects(catalog):
            is_shared = each.kind != "Application" and self.folder is None
            home = files.project_folder(catalog, folder) if is_shared else folder
            edits |= files.adding(edited, posixpath.join(home, _file_name(each)), each.body)
            edited = catalog.at(catalog.tree.edited(edits))
        if not declares(edited, self.app):
            raise InputError(f"An Application in {folder} is renamed, or is not deployed. Give another `folder`.")
        # Argo CD lets a project deploy from any repository that is registered for it, whatever its `sourceRepos` say.
        widens = not self.create_project and len(self._objects(catalog)) > 1
        return Edited(edits, [f"Every app of {app.project} may then deploy from {self.repository}."] if widens else [])

    def prepared(self, catalog: Catalog, reader: Reader | None) -> Self:
        if reader and (obstacle := self._obstacle(reader)):
            raise InputError(obstacle)
        return self

    def touches(self, catalog: Catalog, reader: Reader | None) -> list[Touch]:
        touches = touching("apply", self._undelivered(catalog))
        return [
            replace(each, argocd_project=project, is_by_project=True) if (project := project_of(each.body)) else each
            for each in touches
        ]

    def checks(self, catalog: Catalog) -> list[Check]:
        (app,) = as_resources([self.application().body], None)
        synced = ArgoSynced(cluster=self.cluster, app=self.app, namespace=self.argocd_namespace).key
        return [FieldsHold(**located(app, self.cluster, synced), fields=HEALTHY)]

    def rollback_note(self) -> str:
        return f"Remove the Application {self.app}, with or without what it has deployed."

    def undo(self) -> LiveAction:
        # It may have taken over workloads that were running before.
        return Remove(cluster=self.cluster, app=self.app, cascade=False)

    def moved(self, reader: Reader, run: Run) -> str | None:
        return self._obstacle(reader)

    def dry_run(self, writer: Writer, run: Run) -> list[str]:
        return try_applying(writer, self._undelivered(run.catalog))

    def find(self, reader: Reader, run: Run, marker: str) -> str | None:
        return None  # Applying the same objects again changes nothing.

    def apply(self, writer: Writer, run: Run, marker: str) -> str:
        objects = self._undelivered(run.catalog)
        for each in objects:
            writer.apply(ref_of(each), each.body, dry_run=False)
        return f"Applied {', '.join(each.label for each in objects)}." if objects else "Its parent delivers it."

    @property
    def _project_exists(self) -> str:
        return f"The project {self.project or self.app} exists. Set `create_project` to false, or name a new `project`."

    def _objects(self, catalog: Catalog) -> list[Resource]:
        """In the order in which Argo CD needs them."""
        app = self.application()
        bodies: list[Object] = [project_for(app, self.allowed_cluster_kinds)] if self.create_project else []
        if self.credentials:
            bodies.append(external_secret_for(repository_for(app), self.credentials.store, self.credentials.key))
        elif self.register_repository and not _is_in_use(catalog, app):
            bodies.append(repository_for(app))
        return as_resources([*bodies, app.body], None)

    def _undelivered(self, catalog: Catalog) -> list[Resource]:
        """Those that no parent takes from git."""
        objects = self._objects(catalog)
        names = {_file_name(each) for each in objects}
        homes = {path for path in catalog.layout.manifests if posixpath.basename(path) in names}
        parents = (each for each in controlled_targets(catalog, None) if not homes.isdisjoint(catalog.inputs(each)))
        delivered = {each.identity for parent in parents for each in catalog.rendered(parent).resources}
        return [each for each in objects if each.identity not in delivered]

    def _obstacle(self, reader: Reader) -> str | None:
        """An object that is just as planned is none: a parent may deliver it the moment that the plan is merged."""
        if self.argocd_namespace != reader.argocd_namespace:
            return f"Argo CD runs in {reader.argocd_namespace}. Give that as `argocd_namespace`."
        app = self.application()
        if _differs(reader.get(app.ref), app.body):
            return f"There is an Application {self.app} already."
        project = reader.get(project_ref(app.project, self.argocd_namespace))
        if self.create_project:
            return self._project_exists if _differs(project, project_for(app, self.allowed_cluster_kinds)) else None
        return None if project else f"There is no project {app.project}."


def _file_name(resource: Resource) -> str:
    return f"{ref_of(resource).name}{'-project' if resource.kind == 'AppProject' else ''}.yaml"


def _is_in_use(catalog: Catalog, new: Application) -> bool:
    """Argo CD then knows the repository, and a second entry with no credentials could hide the one that has them."""
    others = [each for each in files.written(catalog, "Application") if each.name != new.name]
    bodies = [each.body for each in (*others, *files.written(catalog, "ApplicationSet"))]
    return repository_urls(new.body) <= repository_urls(bodies)


def _differs(live: Object | None, planned: Object) -> bool:
    return live is not None and any(each.before or each.after for each in diff_values(live["spec"], planned["spec"]))
