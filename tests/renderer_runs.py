"""Counts the programs that the sandbox really starts."""

import pytest

from mergeops.apps.render import sandbox
from mergeops.core.recent import Recent

KEPT_IN_MEMORY = (
    "mergeops.core.results._memory",
    "mergeops.apps.documents._loaded",
    "mergeops.apps.catalog.discoveries._opened",
    "mergeops.integrations.argocd.render.application_sets._expanded",
    "mergeops.integrations.helmfile.templates.evaluator._outcomes",
)


class RendererRuns:
    def __init__(self, monkeypatch):
        self._monkeypatch, execute = monkeypatch, sandbox._execute
        self.restart()

        def counted(command, *arguments):
            self.programs.append(command[0])
            return execute(command, *arguments)

        monkeypatch.setattr(sandbox, "_execute", counted)

    def restart(self):
        """As in a new process, which has run nothing and has only the disk."""
        self.programs = []
        for name in KEPT_IN_MEMORY:
            self._monkeypatch.setattr(name, Recent(max_entries=512, max_size=32_000_000))


@pytest.fixture
def renderer_runs(monkeypatch):
    return RendererRuns(monkeypatch)
