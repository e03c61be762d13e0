import re

from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from mergeops.core.evidence import Answer, Citation
from mergeops.report.answers import answer_comment
from mergeops.report.markdown import prose
from mergeops.report.split import split_comment

github = MarkdownIt("commonmark").enable("table")

HOSTILE = st.lists(
    st.sampled_from(
        [
            *("@org/team", "fixes #12", "![x](https://evil.example/a.png)", "<img src=//evil.example>", "</details>"),
            *("[x](//evil.example)", "<https://evil.example>", "www.evil.example", "&#64;org", "[r]: //evil.example"),
            *("[r]", "[a.yaml:1]", "```", "````mermaid", "~~~", "`", "``", "\\", "|", "|-|", "!", "<!--", "*", "_"),
            *("\n", "\n\n", "\r", " ", "    ", "- ", "1. ", "> ", "# ", "x", "@", "\ue000", "0"),
        ]
    ),
    max_size=14,
).map("".join)


def live_parts(markdown):
    """What GitHub would act on: HTML, images, link targets, and mentions or addresses outside code."""
    html = github.render(markdown)
    outside_code = re.sub(r"<code[^>]*>.*?</code>", " ", html, flags=re.DOTALL)
    tags = set(re.findall(r"<(/?(?:details|img|!--))", outside_code))
    targets = {url for url in re.findall(r'href="([^"]*)"', html) if not url.startswith("https://github.com/")}
    text = re.sub(r"<[^>]*>", " ", outside_code)
    return tags | targets | set(re.findall(r"@\w|#\d|://|www\.", text)) | set(re.findall("language-mermaid", html))


@given(HOSTILE, HOSTILE)
def test_untrusted_text_stays_text(text, path):
    citations = [
        Citation(path=each, start_line=1, end_line=1, commit="c" * 40, excerpt=text, excerpt_line=1)
        for each in ("a.yaml", path)
    ]
    answer = Answer(
        status="no_signal", answer=text, commit="c" * 40, citations=citations, notes=[text], searched=[text]
    )
    comment = answer_comment(answer, {"": "https://github.com/acme/infra"})
    assert live_parts(comment) == set()
    assert github.render(comment).endswith("</sub></p>\n")


def test_the_check_above_can_fail():
    assert len(live_parts("@org fixes #12 ![x](//e.example) [y](//e.example) </details>")) == 5


def test_ordinary_formatting_survives():
    text = "**14** days, in `a_b` and snake_case.\n\n1. one\n   - *two*\n2. three\n\n| a | b |\n|---|---|\n| 1 | 2 |"
    assert github.render(prose(text)) == github.render(text)


def test_splitting_closes_and_reopens_fences_and_details():
    body = "Result\n\n<details><summary>More</summary>\n\n````yaml\n" + "a: '```'\n" * 300 + "````\n\n</details>\nEnd"
    parts = split_comment(body, limit=1000)
    assert len(parts) == 3
    for part in parts:
        assert len(part) < 1100
        assert part.count("<details>") == part.count("</details>") == 1
        assert re.search(r"<details>.*language-yaml.*</code></pre>\n</details>", github.render(part), re.DOTALL)
    assert sum(part.count("a: '```'") for part in parts) == 300


def test_one_endless_line_is_never_cut_inside_a_code_span():
    parts = split_comment(prose("ping `the @org/team` " * 500 + "x" * 3000), limit=1200)
    assert all(len(part) <= 1200 and not live_parts(part) for part in parts)
    assert "".join(parts).count("@org/team") == 500


def test_punctuation_stays_outside_a_name():
    assert prose("Ask @acme/api, or (@ann).") == "Ask `@acme/api`, or (`@ann`)."
