"""Tools that render an app, to tell what is in force rather than what is written."""

from mergeops.answers.prose import remarks, sentence
from mergeops.answers.queries import Compare, Get, History, Query, Uses
from mergeops.answers.run import run_query
from mergeops.answers.tables import tables_of
from mergeops.contracts.output import Output
from mergeops.contracts.tool import Tool
from mergeops.contracts.workspace import Workspace
from mergeops.core.evidence import CommitRead


class Apps(Tool):
    """The apps of this repository, with each one's environment, namespace, delivery and defining file."""

    name = "apps"
    narrow_hint = "Give `containing`."
    containing: str = ""
    """Only those whose line holds this text."""

    def run(self, workspace: Workspace, output: Output) -> None:
        for target in sorted(workspace.catalog.targets, key=lambda each: each.label):
            defined = target.home or "the config"
            line = f"{target.label}: namespace {target.namespace or '?'}, delivery {target.delivery}, from {defined}"
            if self.containing.lower() in line.lower():
                output.say(line)


class EffectiveValue(Tool):
    """Renders an app, and gives a field's value in each environment and the line that really sets it, through
    values files, overlays, patches and tfvars."""

    name = "effective_value"
    narrow_hint = "Give `environment`, or a narrower `field`."
    app: str
    environment: str = ""
    """ENV or CLUSTER/ENV. By default, all."""
    field: str = ""
    """In words or as a path: "version", "memory limit", "LOG_LEVEL", "ingress.enabled". By default, an overview."""

    def run(self, workspace: Workspace, output: Output) -> None:
        show(Get(self.app, self.field or None, self.environment or None), workspace, output)


class CompareEnvironments(Tool):
    """Renders an app for two environments and lists every field that differs. With no app, lists the apps whose
    versions differ."""

    name = "compare_environments"
    narrow_hint = "Ask `effective_value` for the fields that matter."
    app: str = ""
    one: str
    other: str

    def run(self, workspace: Workspace, output: Output) -> None:
        show(Compare(self.app or None, self.one, self.other), workspace, output)


class ValueHistory(Tool):
    """The commits that changed an app's effective value: who, when, and from what to what."""

    name = "value_history"
    narrow_hint = "Give `environment` and `field`."
    app: str
    environment: str = ""
    field: str = ""

    def run(self, workspace: Workspace, output: Output) -> None:
        show(History(self.app, self.field or None, self.environment or None), workspace, output)


class FindUses(Tool):
    """What refers to a Secret, ConfigMap, Service, image, host, module or variable once rendered, and its owners."""

    name = "find_uses"
    narrow_hint = "Give `environment`."
    thing: str
    """A name, or KIND/NAME."""
    environment: str = ""

    def run(self, workspace: Workspace, output: Output) -> None:
        show(Uses(self.thing, self.environment or None), workspace, output)


def show(query: Query, workspace: Workspace, output: Output) -> None:
    """Each row is a sentence, followed by the lines that it cites. Live values come from the operators, as evidence."""
    result = run_query(query, workspace.catalog)
    (output.error if result.status == "ambiguous" else output.say)(result.summary)
    for remark in remarks(result):
        output.say(remark)
    for table in (each for each in tables_of(result) if not each.is_folded):
        for row in table.rows:
            if not output.say(sentence(table, row), "a rendered value"):
                return
            for cell in row:
                if cell.line:
                    output.file_lines(workspace.main, cell.line.path, [cell.line.line])
                if cell.commit:
                    output.reads.append(CommitRead(source=workspace.main.source, commit=cell.commit))
