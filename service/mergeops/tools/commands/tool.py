"""The tool with which the model asks for a command line."""

from pydantic import Field

from mergeops.contracts.output import Output
from mergeops.contracts.tool import Tool
from mergeops.contracts.workspace import Workspace

MAX_ERROR_CHARS = 2000
MAX_SOURCE_CHARS = 300


class RunCommand(Tool):
    """Run a read-only command line, for questions about the cloud that git cannot answer, such as which subnet
    something is in or what it cost. It takes the reading verbs of `aws`, `gcloud`, `az` and `kubectl`, piped into
    `jq`, `grep`, `sort`, `head`, `cut`, `uniq`, `wc` and the like. There is no shell: no variables, substitutions,
    redirections or files. Write flags in full, and put queries in single quotes. Secrets and stored data cannot be
    read. For questions about a cluster, prefer an operator."""

    name = "run_command"
    narrow_hint = "Narrow it with the program's own flags, or pipe it into `jq` or `head`."

    command: str = Field(max_length=10_000)
    cluster: str | None = None
    """For `kubectl`. By default the thread's cluster, or the only one."""

    @classmethod
    def is_offered(cls, workspace: Workspace) -> bool:
        return workspace.extensions.commands is not None

    def run(self, workspace: Workspace, output: Output) -> None:
        from mergeops.tools.commands.pipelines import run_pipelines
        from mergeops.tools.guard.verdict import judge

        settings, redactor = workspace.extensions.commands, workspace.main.redactor
        assert settings
        if not (verdict := judge(self.command)).allowed:
            output.refusal(f"Refused: {verdict.reason}")
            return
        for source, done in run_pipelines(verdict.pipelines, settings, workspace.live, self.cluster, redactor):
            errors = redactor.text(done.err).strip()[-MAX_ERROR_CHARS:]
            parts = [f"Exit status {done.status}." if done.status else "", errors, done.out or "(no output)"]
            output.evidence("output", redactor.text(source)[:MAX_SOURCE_CHARS], "\n".join(filter(None, parts)))
            output.is_error = bool(done.status and errors)
