"""What the manual points to exists."""

import importlib.util
import re
from urllib.parse import unquote, urlsplit

import pytest

from tests.docs.manual import anchors, assert_none, code, each_page, links
from tests.harness import PROJECT

TARGETS = set(re.findall(r"^([\w./-]+):(?!=)", (PROJECT / "Makefile").read_text(), re.MULTILINE))
MAKE = re.compile(r"(?:^|[;&|(`] *)(?:\w+=\S* +)*make((?: +[\w./=\"$-]+)+)")
# These come with a package of their own, which the reader installs first.
OTHERS_MODULES = {"build"}


def broken_link(page, target):
    url = urlsplit(target)
    if url.scheme or url.netloc:
        return None
    path = page.parent / unquote(url.path) if url.path else page
    if not path.exists():
        return f"there is no {url.path}"
    if url.fragment and path.suffix == ".md" and unquote(url.fragment) not in anchors(path):
        return f"{path.name} has no heading #{url.fragment}"
    return None


def unknown_name(text):
    words = (word for found in MAKE.findall(text) for word in re.sub(r'"[^"]*"', "", found).split())
    for target in words:
        if target not in TARGETS and not target.startswith("-") and "=" not in target:
            return f"there is no make target {target}"
    for module in re.findall(r"\bpython3? -m ([a-z_][\w.]*)", text):
        if module not in OTHERS_MODULES and not _is_runnable(re.sub(r"\.[A-Z]+$", "", module)):
            return f"there is no module {module} to run"
    for script in re.findall(r"(?<![\w./-])(?:tests|infra)/[\w./-]+\.(?:sh|py)\b", text):
        if not (PROJECT / script).exists():
            return f"there is no {script}"
    return None


def _is_runnable(module):
    try:
        found = importlib.util.find_spec(module)
        return found and (found.submodule_search_locations is None or importlib.util.find_spec(f"{module}.__main__"))
    except ModuleNotFoundError:
        return False


@each_page
def test_links(page):
    assert_none(page, ((line, broken_link(page, target)) for line, target in links(page)))


@each_page
def test_make_targets_modules_and_scripts(page):
    typed = (each for each in code(page) if each.language in (None, "", "sh", "bash", "console"))
    assert_none(page, ((each.line, unknown_name(each.text)) for each in typed))


@pytest.mark.parametrize("target", ["docs/absent.md", "docs/cli.md#absent", "#absent"])
def test_a_broken_link_is_noticed(target):
    assert broken_link(PROJECT / "README.md", target)


@pytest.mark.parametrize("text", ["make test absent", "A=1 make absent", "python -m tests.absent", "tests/absent.sh"])
def test_an_unknown_name_is_noticed(text):
    assert "absent" in unknown_name(text)
