"""The variables that Argo CD fills into a source's parameters, paths, images and labels."""

import re
from typing import Any

from mergeops.apps.catalog.declarations import text_at

# As Go's `os.Expand` reads them: in braces, one of the shell's special characters, or a name.
VARIABLE = re.compile(r"\$(?:\{([^}]*)\}|([*#$@!?\d-])|(\w+)|\{)", re.ASCII)
COMMIT = re.compile(r"[0-9a-f]{40}")
REVISION_LENGTHS = {"ARGOCD_APP_REVISION": None, "ARGOCD_APP_REVISION_SHORT": 7, "ARGOCD_APP_REVISION_SHORT_8": 8}


class BuildEnvironment:
    def __init__(self, application: dict[str, Any], instance_name: str, source: dict[str, Any]) -> None:
        revision = text_at(source, "targetRevision") or ""
        self._values = {
            "$": "$",
            "ARGOCD_APP_NAME": instance_name,
            "ARGOCD_APP_NAMESPACE": text_at(application, "spec", "destination", "namespace") or "",
            "ARGOCD_APP_PROJECT_NAME": text_at(application, "spec", "project") or "default",
            "ARGOCD_APP_SOURCE_REPO_URL": text_at(source, "repoURL") or "",
            "ARGOCD_APP_SOURCE_PATH": text_at(source, "path") or "",
            "ARGOCD_APP_SOURCE_TARGET_REVISION": revision,
        }
        # The commit of a merge is not known before it. The variable's own name stands in, the same on both sides.
        is_known = bool(COMMIT.fullmatch(revision) or source.get("chart"))
        for name, length in REVISION_LENGTHS.items():
            self._values[name] = revision[:length] if is_known else f"${name}"
        self.used: set[str] = set()

    def expand(self, text: str) -> str:
        """`$$` gives a dollar sign, and a variable that is not Argo CD's gives nothing."""

        def value(variable: re.Match[str]) -> str:
            name = variable[1] or variable[2] or variable[3] or ""
            self.used.add(name)
            return self._values.get(name, "")

        return VARIABLE.sub(value, text)
