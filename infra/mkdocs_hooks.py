"""MkDocs hooks that bring files from outside `docs/` into the site.

The pages are also read on GitHub, where a link such as `../infra/chart/values.yaml` just works. In the site, each such
link leads to a generated page that shows the file, or every file of a folder. The changelog becomes an ordinary page.
"""

import re
from pathlib import Path

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.files import File, Files
from mkdocs.structure.pages import Page

PROJECT = Path(__file__).parent.parent
OUTSIDE_LINK = re.compile(r"\]\(\.\./(?P<path>[^)#]+)")


def on_files(files: Files, config: MkDocsConfig) -> Files:
    linked = {path for page in files.documentation_pages() for path in OUTSIDE_LINK.findall(page.content_string)}
    for path in sorted(linked - {"CHANGELOG.md"}):
        # A missing file gets no page, so that MkDocs reports the link as broken.
        if (PROJECT / path).exists():
            files.append(File.generated(config, _page_for(path), content=_listing(path)))
    changelog = (PROJECT / "CHANGELOG.md").read_text().replace("](docs/", "](")
    files.append(File.generated(config, _page_for("CHANGELOG.md"), content=changelog))
    return files


def on_page_markdown(markdown: str, page: Page, **_: object) -> str:
    if page.file.src_uri.startswith("source/"):
        return markdown
    return OUTSIDE_LINK.sub(lambda link: f"]({_page_for(link['path'])}", markdown)


def _page_for(path: str) -> str:
    return "changelog.md" if path == "CHANGELOG.md" else f"source/{path.rstrip('/')}.md"


def _listing(path: str) -> str:
    target = PROJECT / path
    parts = [f"# {path}"]
    for file in sorted(target.rglob("*")) if target.is_dir() else [target]:
        if file.is_dir() or "__pycache__" in file.parts:
            continue
        if file != target:
            parts.append(f"## {file.relative_to(target)}")
        # The fence is longer than any that the file itself holds.
        parts.append(f"`````{file.suffix.lstrip('.')}\n{file.read_text()}\n`````")
    return "\n\n".join(parts)
