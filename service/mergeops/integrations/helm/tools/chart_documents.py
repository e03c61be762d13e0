"""A chart's schema and README."""

import json
from typing import Annotated, Any, NamedTuple

from markdown_it import MarkdownIt
from pydantic import StringConstraints

from mergeops.apps.edit.text.file_value import parse_key
from mergeops.apps.yaml_text import as_yaml
from mergeops.contracts.output import Output, table
from mergeops.contracts.workspace import Workspace
from mergeops.core.errors import ChoiceNeededError, InputError
from mergeops.core.resources import dig, items_at
from mergeops.integrations.helm.tools.charts import ChartTool
from mergeops.integrations.helm.tools.parts import MAX_KEYS, MAX_WHOLE_CHARS, listing

MAX_REFERENCES = 20
INTRODUCTION_CHARS = 2000


class GetChartSchema(ChartTool):
    """What a chart's values.schema.json allows. A long one is given as an outline."""

    name = "get_chart_schema"
    narrow_hint = "Ask for a `key`."

    key: str | None = None
    """A key of the values, such as `image.pullPolicy`."""

    def run(self, workspace: Workspace, output: Output) -> None:
        chart = self._open(workspace)
        source = f"values.schema.json of {chart.label}" + (f": {self.key}" if self.key else "")
        if not (text := chart.text("values.schema.json")):
            output.evidence("file", source, "It has none, or one that refers to other hosts and is left unread.")
            return
        try:
            root = json.loads(text)
        except ValueError as error:
            raise InputError(f"values.schema.json of {chart.label} is not JSON: {error}") from error
        schema = _resolved(root, root)
        for step in parse_key(self.key) if self.key else ():
            named = dig(schema, "properties", step) if isinstance(step, str) else dig(schema, "items")
            if (member := named if named is not None else dig(schema, "additionalProperties")) in (None, False):
                known = ", ".join(dig(schema, "properties") or ())
                raise InputError(f"The schema does not describe {self.key}. At that level it has: {known or 'nothing'}")
            schema = _resolved(member, root)
        shown = as_yaml(schema)
        output.evidence("file", source, shown if len(shown) <= MAX_WHOLE_CHARS else _outline(schema, root) or shown)


def _resolved(schema: Any, root: Any) -> Any:
    for _ in range(MAX_REFERENCES):
        reference = dig(schema, "$ref")
        if not isinstance(reference, str) or not reference.startswith("#/"):
            break
        if not isinstance(meant := dig(root, *reference.split("/")[1:]), dict):
            break
        schema = meant | {key: value for key, value in schema.items() if key != "$ref"}
    return schema


def _outline(schema: Any, root: Any) -> str:
    members = [(path[-1], _resolved(each, root)) for path, each in items_at(schema, "properties")]
    required = dig(schema, "required") or ()
    rows = (
        (key, dig(each, "type"), "yes" if key in required else "", str(dig(each, "description") or "")[:80])
        for key, each in members
    )
    listed = table(("key", "type", "required", "description"), rows, MAX_KEYS)
    return f"Too long to show whole. Ask for a `key`.\n{listed}" if members else ""


class Heading(NamedTuple):
    line: int
    level: int
    title: str


class GetChartReadme(ChartTool):
    """A chart's README. Of a long one: its start and its headings."""

    name = "get_chart_readme"
    narrow_hint = "Ask for a smaller `section`, or give `matching`."

    file: Annotated[str, StringConstraints(pattern=r"^[^/]+\.md$")] = "README.md"
    """Or another that `get_chart` lists, such as UPGRADE.md."""
    section: str | None = None
    """Words of a heading, such as `upgrading`."""
    matching: str | None = None
    """Give only the lines that hold this, such as a row of a table of parameters."""

    def run(self, workspace: Workspace, output: Output) -> None:
        chart = self._open(workspace)
        text = workspace.main.redactor.text(chart.text(self.file))
        source = f"{self.file} of {chart.label}"
        if self.section and text:
            title, text = _section(text, self.section)
            source += f": {title}"
        if self.matching:
            lines = [" ".join(line.split()) for line in text.split("\n") if self.matching.lower() in line.lower()]
            source, text = f"{source}, lines with {self.matching}", listing(lines)
        elif len(text) > MAX_WHOLE_CHARS and len(headings := _headings(text)) > 1:
            contents = listing([f"{'#' * each.level} {each.title}" for each in headings])
            text = f"{text[:INTRODUCTION_CHARS]}…\n\nToo long to show whole. Ask for a `section`:\n{contents}"
        output.evidence("file", source, text or "It has no such file.")


def _headings(text: str) -> list[Heading]:
    tokens = MarkdownIt().disable("inline").parse(text)
    return [
        Heading(token.map[0], int(token.tag[1]), tokens[index + 1].content)
        for index, token in enumerate(tokens)
        if token.type == "heading_open" and token.map
    ]


def _section(text: str, wanted: str) -> tuple[str, str]:
    """The one with the shortest title that holds the words, with its subsections."""
    headings, wanted = _headings(text), wanted.strip("# ").lower()
    if not (found := [each for each in headings if wanted in each.title.lower()]):
        raise ChoiceNeededError("It has no such section. It has:", [each.title for each in headings] or ["none"])
    start = min(found, key=lambda each: len(each.title))
    end = next((each.line for each in headings if each.line > start.line and each.level <= start.level), None)
    return start.title, "\n".join(text.split("\n")[start.line : end])
