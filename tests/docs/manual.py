"""The manual's pages, taken apart as a Markdown renderer would."""

import re
from collections import Counter
from dataclasses import dataclass
from functools import cache

import pytest
from markdown_it import MarkdownIt

from tests.harness import PROJECT

PAGES = [PROJECT / "README.md", *sorted(PROJECT.glob("docs/*.md"))]
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


@dataclass(frozen=True)
class Code:
    line: int
    text: str
    language: str | None
    """None for code inside a sentence."""


@cache
def _tokens(page):
    return MarkdownIt("commonmark").enable("table").parse(page.read_text())


def _inline(page):
    """Each piece of running text, with the line on which its paragraph starts."""
    line = 1
    for token in _tokens(page):
        line = token.map[0] + 1 if token.map else line
        yield from ((line, child) for child in token.children or ())


def blocks(page):
    return [Code(each.map[0] + 1, each.content, each.info.strip()) for each in _tokens(page) if each.type == "fence"]


def code(page):
    """What is in sentences, and each line of the blocks. Of a console's, only what is typed."""
    found = [Code(line, each.content, None) for line, each in _inline(page) if each.type == "code_inline"]
    for block in blocks(page):
        for line in block.text.replace("\\\n", " ").splitlines():
            if block.language != "console" or line.startswith("$ "):
                found.append(Code(block.line, line.removeprefix("$ ").strip(), block.language))
    return found


def links(page):
    targets = ((line, each.attrs.get("href") or each.attrs.get("src")) for line, each in _inline(page))
    return [(line, target) for line, target in targets if target]


def anchors(page):
    """As GitHub makes them from the headings."""
    tokens, seen = _tokens(page), Counter()
    for heading in (tokens[at + 1] for at, each in enumerate(tokens) if each.type == "heading_open"):
        words = "".join(each.content for each in heading.children if each.type in ("text", "code_inline"))
        slug = re.sub(r"[^\w\- ]", "", words.lower()).replace(" ", "-")
        yield f"{slug}-{seen[slug]}" if seen[slug] else slug
        seen[slug] += 1


def assert_none(page, problems):
    """`problems` are lines with what is wrong there, or with None."""
    found = [f"{page.relative_to(PROJECT)}:{line}: {problem}" for line, problem in problems if problem]
    if found:
        pytest.fail("\n".join(found), pytrace=False)
