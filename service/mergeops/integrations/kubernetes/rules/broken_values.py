"""Finds a variable or an argument that had a well-known form, such as a URL, and that an edit leaves malformed."""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from typing import NamedTuple

from mergeops.contracts.node import Node, body
from mergeops.contracts.rule import RuleSet, Transition, Violation
from mergeops.core.resources import Resource
from mergeops.integrations.kubernetes.rules.contents import is_json
from mergeops.integrations.kubernetes.rules.pod_parts import pod_of
from mergeops.integrations.kubernetes.rules.startup import SCRIPT_FLAG
from mergeops.integrations.kubernetes.rules.validation.formats import address, network
from mergeops.integrations.kubernetes.rules.validation.schedules import is_time_zone

BROKEN_VALUE = "harm/broken-value"
URL = re.compile(r"https?://([^\s/@]*@)?([\w*-]+(\.[\w-]+)*\.?|\[[\da-f:]+\])(:\d{1,5})?([/?#].*)?", re.IGNORECASE)
QUOTED_OR_COMMENT = re.compile(r"""\\.|'[^']*'|"(?:\\.|[^"\\])*"|(?<!\S)#[^\n]*""", re.DOTALL)


class Form(NamedTuple):
    name: str
    is_meant: Callable[[str], object]
    """Whether a text looks like an attempt at the form."""
    accepts: Callable[[str], object]


def _each(accepts: Callable[[str], object]) -> Callable[[str], bool]:
    return lambda text: all(accepts(each) for each in re.split(r"[,; ]+", text) if each)


def _is_whole_script(text: str) -> bool:
    """Whether its quotes and its blocks close. Only a word that starts a command opens or closes a block."""
    code = QUOTED_OR_COMMENT.sub("_", text)
    words = Counter(re.findall(r"(?:^|[;&(])\s*(if|for|while|until|case|fi|done|esac)(?=[\s;)]|$)", code, re.MULTILINE))
    loops = words["for"] + words["while"] + words["until"]
    opened, closed = (words["if"], loops, words["case"]), (words["fi"], words["done"], words["esac"])
    return opened == closed and not re.search("['\"]", code)


FORMS = (
    Form("URL", re.compile(r"h?t+p+s?[:/][^,; ]*$").match, URL.fullmatch),
    Form("JSON", re.compile(r'\s*(\{\s*"|\[\s*["{])').match, is_json),
    Form(
        "address or range",
        re.compile(r"\d+\.\d+\.\d+\.\d+[\d./, ]*$").match,
        _each(lambda text: network(text) or address(text)),
    ),
    Form("time zone", re.compile(r"(Africa|America|Asia|Australia|Etc|Europe|Pacific|US)/").match, is_time_zone),
)
# Quotes mean nothing in a here-document, and nest in a substitution. A program in quotes has blocks of its own.
SCRIPT = Form("shell script", lambda text: not re.search(r"""<<|\$'|\bawk\b|python|\bjq\b""", text), _is_whole_script)


def broken_values(step: Transition) -> Iterator[Violation]:
    """A message never quotes the value, since it may hold a password."""
    earlier = {name: text for name, _, text, _ in _values(step.before)}
    for name, node, text, forms in _values(step.after):
        old = earlier.get(name, text)
        for form in forms if old != text and (forms == (SCRIPT,) or not re.search(r"[$%<]|\{\{", text)) else ():
            if form.is_meant(old) and form.accepts(old) and form.is_meant(text) and not form.accepts(text):
                message = f"{name} is no longer a valid {form.name}, so the program that gets it is likely to fail."
                yield Violation(BROKEN_VALUE, "medium", node.path, message, name, in_plan="warning")


def _values(resource: Resource | None) -> Iterator[tuple[str, Node, str, tuple[Form, ...]]]:
    """How a sentence names each, its field, its text, and the forms that it may have."""
    if resource and resource.kind == "ConfigMap":
        settings = (each for each in body(resource).at("data") if "." not in each.key)
        yield from ((f"`{each.key}`", each, each.text.strip(), FORMS) for each in settings)
    pod = pod_of(resource) if resource else None
    for container in pod.containers if pod else ():
        owner = f"of container `{container.name}`"
        for variable in container.node.at("env"):
            value = variable.at("value")
            yield f"`{variable.at('name').text}` {owner}", value, value.text.strip(), FORMS
        words = [*container.node.at("command"), *container.node.at("args")]
        for word in words:
            if flag := re.fullmatch(r"(--?[\w.-]+)=(.*)", word.text):
                yield f"`{flag[1]}` {owner}", word, flag[2], FORMS
        if len(words) > 2 and words[0].text.endswith("sh") and SCRIPT_FLAG.fullmatch(words[1].text):
            yield f"The script {owner}", words[2], words[2].text, (SCRIPT,)


RULES = RuleSet(
    "kubernetes",
    {BROKEN_VALUE: "A variable or an argument is no longer a valid URL, JSON, address, time zone or shell script."},
    change=[broken_values],
)
