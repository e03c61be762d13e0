"""Which Argo CD project an object belongs to. A binding limits those objects by project, and not by namespace."""

import hashlib

from mergeops.core.resources import dig
from mergeops.kube.objects import Object

REPOSITORY_LABEL = {"argocd.argoproj.io/secret-type": "repository"}
KEYS_WITHOUT_CREDENTIALS = frozenset({"type", "url", "project", "name", "enableOCI"})


def is_argo_cd(body: Object | None, *kinds: str) -> bool:
    return str(dig(body, "apiVersion")).startswith("argoproj.io/") and dig(body, "kind") in kinds


def project_of(body: Object | None) -> str | None:
    """Of an Application, a project, or a repository just as onboarding registers it. None for anything else."""
    if body and is_argo_cd(body, "Application"):
        return str(dig(body, "spec", "project") or "default")
    if is_argo_cd(body, "AppProject"):
        return str(dig(body, "metadata", "name"))
    data = dig(body, "stringData")
    if dig(body, "kind") != "Secret" or not isinstance(data, dict) or dig(body, "data"):
        return None
    project = str(data.get("project") or "")
    is_registration = (
        data.keys() <= KEYS_WITHOUT_CREDENTIALS
        and dig(body, "metadata", "name") == repository_secret_name(project, str(data.get("url")))
        and all(dig(body, "metadata", "labels", key) == value for key, value in REPOSITORY_LABEL.items())
    )
    return project if project and is_registration else None


def repository_secret_name(project: str, url: str) -> str:
    return f"repo-{project}-{hashlib.sha256(normal_url(url).encode()).hexdigest()[:8]}"


def normal_url(url: str) -> str:
    return url.lower().rstrip("/").removesuffix(".git")
