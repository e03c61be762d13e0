"""Draws a Markdown comment as an SVG, roughly as GitHub shows it. It uses only the reader's own fonts.

The browser sets the words of a line, but SVG cannot wrap. Lines are therefore broken here, by a generous estimate of
each character's width.
"""

import re
from dataclasses import dataclass
from html import escape
from itertools import groupby
from operator import attrgetter

from markdown_it import MarkdownIt

WIDTH, MARGIN, HEADER, LINE = 860, 18, 38, 22
STYLE = """
text { font: 14px -apple-system, "Segoe UI", Helvetica, Arial, sans-serif; fill: #1f2328; white-space: pre }
.strong { font-weight: bold }
.heading { font-weight: bold; font-size: 16px }
.code { font-family: ui-monospace, Menlo, Consolas, "DejaVu Sans Mono", monospace; font-size: 12.5px; fill: #6639ba }
.link { fill: #0969da }
.small { font-size: 11px; fill: #59636e }
.muted { fill: #59636e }
.passed { font-weight: bold; fill: #1a7f37 }
"""
TAG_STYLES = {"strong": "strong", "link": "link", "code": "code", "sub": "small"}
BY_STYLE = attrgetter("styles")


@dataclass(frozen=True)
class Word:
    text: str
    styles: tuple[str, ...] = ()

    @property
    def width(self):
        if "small" in self.styles:
            return len(self.text) * 6.7
        return len(self.text) * (8.2 if {"strong", "heading"} & set(self.styles) else 7.6)


def draw(markdown, caption):
    """`caption` follows the bot's name in the comment's header."""
    shapes, y = [], HEADER + 6
    for gap, marker, words in _paragraphs(markdown):
        y += gap
        x = MARGIN + (20 if marker else 0)
        if marker:
            shapes.append(_text(MARGIN + 4, y + LINE, [Word(marker)]))
        for line in _wrapped(words, WIDTH - MARGIN - x):
            y += LINE
            shapes.append(_text(x, y, line))
    height = y + MARGIN
    size = f'width="{WIDTH}" height="{height}" viewBox="0 0 {WIDTH} {height}"'
    return "\n".join(
        [
            f'<svg xmlns="http://www.w3.org/2000/svg" {size}>',
            f"<style>{STYLE}</style>",
            f'<rect x=".5" y=".5" width="{WIDTH - 1}" height="{height - 1}" rx="6" fill="#fff" stroke="#d1d9e0"/>',
            f'<rect x="1" y="1" width="{WIDTH - 2}" height="{HEADER - 1}" rx="5" fill="#f6f8fa"/>',
            f'<path d="M1 {HEADER}.5H{WIDTH - 1}" stroke="#d1d9e0"/>',
            _text(MARGIN, 24, [Word("mergeops", ("strong",)), Word(f" {caption}", ("muted",))]),
            *shapes,
            "</svg>",
        ]
    )


def _paragraphs(markdown):
    """Each with the space above it, and its bullet or arrow if it has one."""
    # Every fold is drawn open, with its summary as a line of its own.
    markdown = re.sub(r"<details[^>]*><summary>(.*)</summary>", r"▾ \1", markdown)
    markdown = re.sub(r"</details>|<!--.*?-->", "", markdown, flags=re.DOTALL)
    gap, marker, styles = 0, None, ()
    for token in MarkdownIt("commonmark").parse(markdown):
        match token.type:
            case "heading_open":
                gap, styles = 14, ("heading",)
            case "paragraph_open" | "bullet_list_open" if not marker:
                gap = 6
            case "list_item_open":
                marker = "•"
            case "inline":
                yield gap, marker, list(_words(token.children, styles))
                gap, marker, styles = 0, None, ()
            case "fence":
                yield from ((0, " ", [Word(line, ("code",))]) for line in token.content.splitlines())
            case _:
                assert token.nesting, f"a {token.type} cannot be drawn"


def _words(tokens, styles):
    for token in tokens:
        if token.nesting or token.type == "html_inline":
            style = TAG_STYLES[token.content.strip("</>") or token.type.partition("_")[0]]
            styles = tuple(each for each in styles if each != style) if style in styles else (*styles, style)
        elif token.type == "code_inline":
            yield Word(token.content, (*styles, "code"))
        else:
            for text in re.findall(r"\S+ ?| ", token.content if token.type == "text" else " "):
                # Not every reader has an emoji font.
                yield Word("✓ ", ("passed",)) if text == "✅ " else Word(text, styles)


def _wrapped(words, width):
    line = []
    for word in words:
        may_break = line and line[-1].text.endswith(" ")
        if may_break and sum(each.width for each in (*line, word)) > width:
            yield line
            line = []
        line.append(word)
    yield line


def _text(x, y, words):
    runs = (
        (styles, escape("".join(each.text for each in run), quote=False)) for styles, run in groupby(words, BY_STYLE)
    )
    spans = (f'<tspan class="{" ".join(styles)}">{text}</tspan>' if styles else text for styles, text in runs)
    return f'<text x="{x}" y="{y}" xml:space="preserve">{"".join(spans)}</text>'
