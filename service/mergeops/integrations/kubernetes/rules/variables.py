"""Finds environment variables that do not get the value that they seem to. No message shows a value."""

import re
from collections.abc import Iterator

from mergeops.contracts.node import Node
from mergeops.contracts.references import each_at, names_in
from mergeops.contracts.rule import RuleSet, Transition, Violation
from mergeops.core.resources import Resource
from mergeops.core.severity import Severity
from mergeops.core.spelling import mistyped
from mergeops.integrations.kubernetes.rules.pod_parts import Part, pod_of
from mergeops.integrations.kubernetes.rules.startup import runs_shell

DUPLICATE = "harm/duplicate-variable"
UNEXPANDED = "harm/unexpanded-variable"

# `$$` stands for one `$`, and is matched so that what follows it is passed over.
REFERENCE = re.compile(r"\$\$|\$\(([A-Za-z_]\w*)\)")
# The kubelet defines these for each Service of the namespace.
SERVICE_VARIABLE = re.compile(r"\w+_SERVICE_(HOST|PORT\w*)|\w+_PORT_\d+_\w+")


def duplicate_variables(resource: Resource) -> Iterator[Violation]:
    pod = pod_of(resource)
    for container in pod.containers if pod else ():
        earlier: dict[str, Node] = {}
        for variable in container.node.at("env"):
            name = variable.at("name").text
            first = earlier.setdefault(name, variable)
            if first is variable or not name or f"$({name})" in variable.at("value").text:
                continue
            is_same = first.value == variable.value
            effect = "which a server-side apply may refuse" if is_same else "and only the last value counts"
            message = f"{container.label} sets `{name}` twice, {effect}."
            severity: Severity = "low" if is_same else "medium"
            field, subject = variable.at("name").path, f"{container.name}:{name}"
            yield Violation(DUPLICATE, severity, field, message, subject, in_plan="warning")


def unexpanded_variables(resource: Resource) -> Iterator[Violation]:
    """Kubernetes leaves `$(NAME)` as it is unless NAME is defined, and for a variable's value, defined above it."""
    pod = pod_of(resource)
    for container in pod.containers if pod else ():
        variables = list(container.node.at("env"))
        names = [each.at("name").text for each in variables]
        for position, variable in enumerate(variables):
            yield from _unexpanded(container, variable.at("value"), names[:position], names[position + 1 :])
        # To a shell, `$(name)` is a command.
        for word in () if runs_shell(container) else (*container.node.at("command"), *container.node.at("args")):
            yield from _unexpanded(container, word, names, [])


def _unexpanded(container: Part, text: Node, defined: list[str], later: list[str]) -> Iterator[Violation]:
    for name in dict.fromkeys(filter(None, REFERENCE.findall(text.text))):
        if name in defined or SERVICE_VARIABLE.fullmatch(name):
            continue
        may_be_imported = bool(container.node.at("envFrom"))
        if name in later:
            problem, advice = "before it is defined", f"Move `{name}` above it."
        elif meant := mistyped(name, [*defined, *later]):
            problem, advice = "but does not define it", f"Did you mean `{meant}`?"
        elif name.isupper() and not may_be_imported:
            problem, advice = "but does not define it", "Add it to `env`."
        else:
            continue
        message = f"{container.label} uses `$({name})` {problem}, so that text is passed on as it is. {advice}"
        yield Violation(UNEXPANDED, "medium", text.path, message, f"{container.name}:{name}", in_plan="warning")


def lost_variables(step: Transition) -> Iterator[Violation]:
    """A variable leaves `env`, although the container's script still reads it and has no default for it."""
    before, after = (pod_of(each) if each else None for each in (step.before, step.after))
    earlier = {each.name: each for each in before.containers} if before else {}
    for container in (each for each in after.containers if each.name in earlier) if after else ():
        old, new = (set(names_in(each_at(each.node, "env.*.name"))) for each in (earlier[container.name], container))
        script = "\n".join([*container.node.at("command").texts, *container.node.at("args").texts])
        is_imported = container.node.at("envFrom").value != earlier[container.name].node.at("envFrom").value
        for name in sorted(old - new) if runs_shell(container) and not is_imported else ():
            word = re.escape(name)
            if re.search(rf"\${word}\b|\$\{{{word}\}}", script) and not re.search(rf"\b{word}=", script):
                message = f"{container.label} no longer has the variable `{name}`, which its script still reads."
                field, subject = container.node.at("env").path, f"{container.name}:{name}"
                yield Violation(UNEXPANDED, "medium", field, message, subject, in_plan="warning")


RULES = RuleSet(
    "kubernetes",
    {
        DUPLICATE: "A container sets one environment variable twice.",
        UNEXPANDED: "A container uses a variable where it is not defined.",
    },
    state=[duplicate_variables, unexpanded_variables],
    change=[lost_variables],
)
