"""Renders comments from the templates beside this file."""

import html
import json
from pathlib import Path, PurePosixPath
from urllib.parse import quote

import jinja2

from mergeops.report import markdown

MAX_VALUE_CHARS = 160
LANGUAGES = {".yml": "yaml", ".tf": "hcl", ".tfvars": "hcl", ".py": "python"}


class Safe(str):
    """Markdown that has been made inert. Anything else that a template prints is escaped."""


def _language(path: str) -> str:
    suffix = PurePosixPath(path).suffix
    return LANGUAGES.get(suffix, suffix.removeprefix("."))


def _printed(value: object) -> str:
    if isinstance(value, Safe):
        return value
    return " " * str(value).startswith(" ") + markdown.plain(value)


def _brief(value: object) -> str:
    text = value if isinstance(value, str) and value else json.dumps(value, ensure_ascii=False)
    return text if len(text) <= MAX_VALUE_CHARS else f"{text[:MAX_VALUE_CHARS]}…"


_templates = jinja2.Environment(
    loader=jinja2.FileSystemLoader(Path(__file__).parent / "templates"),
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    finalize=_printed,
)
_templates.filters |= {
    "code": lambda text: Safe(markdown.code(text)),
    "fenced": lambda text, path="": Safe(markdown.fenced(text, _language(path))),
    "mermaid": lambda diagram: Safe(markdown.fenced(diagram, "mermaid", is_trusted=True)),
    "suggestion": lambda line: Safe(markdown.fenced(line, "suggestion", is_trusted=True)),
    "link": lambda label, url: Safe(markdown.link(label, url)),
    "prose": lambda text, links=None: Safe(markdown.prose(text, links)),
    "value": lambda value: Safe(markdown.code(_brief(value)) if value is not None else "unset"),
    "sentence": lambda text: Safe(markdown.sentence(text)),
    "in_html": lambda text: Safe(f"<code>{html.escape(' '.join(text.split()))}</code>"),
    "verbatim": Safe,
    "usd": lambda amount: Safe(f"${amount:.3f}"),
}


def render(template: str, **values: object) -> str:
    return _templates.get_template(f"{template}.md.jinja").render(values).strip()


def lines_url(repo_url: str, commit: str, path: str, start_line: int, end_line: int) -> str:
    # GitHub shows rendered Markdown, which has no line numbers, unless asked for the source.
    source_view = "?plain=1" if path.lower().endswith((".md", ".markdown", ".mdx", ".rst", ".adoc", ".csv")) else ""
    last = f"-L{end_line}" if end_line > start_line else ""
    return f"{repo_url}/blob/{commit}/{quote(path)}{source_view}#L{start_line}{last}"
