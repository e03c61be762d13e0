"""What a release's stored revisions hold: their objects, and why one is not deployed."""

from collections.abc import Sequence

from mergeops.apps.render.rendered import as_resources, output_documents
from mergeops.core.resources import Resource
from mergeops.integrations.helm.client import Release, Revision
from mergeops.integrations.kubernetes.objects import placed, without_secrets


def stored_objects(release: Release, revision: int, *, with_hooks: bool = False) -> list[Resource]:
    contents = release.contents(revision)
    return objects_in_manifests([contents.manifest, *(each.manifest for each in contents.hooks if with_hooks)], release)


def objects_in_manifests(manifests: Sequence[str], release: Release) -> list[Resource]:
    documents = (document for manifest in manifests for document in output_documents(manifest))
    return placed(as_resources(documents, release.namespace), release.reader)


def trouble_with(release: Release, revision: Revision) -> str:
    state = f"Revision {revision.number} of the release {release.name} is {revision.status}"
    if revision.is_pending:
        repair = "helm.rollback" if revision.number > 1 else "helm.uninstall"
        return f"{state}: helm is still at work on it, or was killed. If it was killed, a {repair} plan repairs it."
    description = release.contents(revision.number).description
    return f"{state}: {without_secrets(description, stored_objects(release, revision.number))}"
