"""Runs `kubectl` as a cluster's reader, within the repository's binding, and shows objects only as redaction allows."""

import json
import os
import re
from collections.abc import Mapping
from dataclasses import dataclass, replace

import yaml

from mergeops.apps.display import guarding, secrets_in, shown_object
from mergeops.core.clusters import Binding
from mergeops.core.errors import InputError
from mergeops.core.resources import Resource
from mergeops.kube.api import Connection
from mergeops.kube.cluster import ARGO_CD_KINDS, OutOfScopeError, Reader
from mergeops.kube.discovery import NAMESPACE_NAME
from mergeops.kube.kinds import Kind
from mergeops.kube.live import Live
from mergeops.kube.objects import Object
from mergeops.secrets.redactor import Redactor
from mergeops.tools.commands.process import Finished, Runner
from mergeops.tools.guard.arguments import ParsedArguments
from mergeops.tools.guard.kubectl import GROUP_OF, KUBECTL
from mergeops.tools.structured import redacted_output

IN_CLUSTER = ("KUBERNETES_SERVICE_HOST", "KUBERNETES_SERVICE_PORT")
WOULD_SHOW_SECRETS = "These objects hold what looks like a secret, which this format would show. Use `get -o json`."
NAMESPACE_FLAGS, EVERYWHERE_FLAGS, OUTPUT_FLAGS = ("--namespace", "-n"), ("--all-namespaces", "-A"), ("--output", "-o")
ABOUT_THE_API = frozenset({"api-resources", "api-versions", "auth whoami", "explain", "version"})
ABOUT_NODES = frozenset({"top no", "top node", "top nodes"})
ABOUT_KINDS = frozenset({"describe", "get", "rollout history"})
# Spelled out, because any CRD can put itself in the category `all`.
ALL = "pods,replicationcontrollers,services,daemonsets,deployments,replicasets,statefulsets,hpa,cronjobs,jobs"


class Kubectl:
    """Making one refuses what is out of scope."""

    def __init__(self, words: list[str], live: Live, cluster: str | None) -> None:
        self.cluster = live.name(cluster)
        self._reader = live.reader(cluster)
        self._command = scoped(words, self._reader, live.binding)
        identity = live.cluster(cluster).reader_in(self._command.namespace)
        self._credentials = Connection(self.cluster, identity).credentials

    def run(self, runner: Runner, env: Mapping[str, str], redactor: Redactor) -> Finished:
        subcommand, output = self._command.subcommand, self._command.output
        env = {**env, **self._identity()}
        if subcommand == "get" and output in ("json", "yaml"):
            done = runner.run(self._argv(subcommand, "json"), env)
            redactor = self._guarding_pods(redactor) if self._asks_for_events() else redactor
            return replace(done, out=done.out and _shown(done.out, output, redactor))
        # These print a value away from its key, where redaction cannot know it for a secret.
        if subcommand == "describe" or "=" in (output or ""):
            whole = runner.run(self._argv("get" if subcommand == "describe" else subcommand, "json"), env)
            if redacted_output(whole.out, guarding(redactor, *_objects(whole.out))) != whole.out:
                raise InputError(WOULD_SHOW_SECRETS)
            if whole.status:
                return replace(whole, out="")
        done = runner.run(self._argv(subcommand, output), env)
        if (subcommand in ("logs", "events") or self._asks_for_events()) and done.out:
            return replace(done, out=self._guarding_pods(redactor).text(done.out))
        return done

    def _asks_for_events(self) -> bool:
        kinds = ",".join(self._command.operands[:1]).lower().split(",")
        return any(re.split(r"[./]", kind)[0] in ("ev", "event", "events") for kind in kinds)

    def _guarding_pods(self, redactor: Redactor) -> Redactor:
        """A log or an event may repeat a password from its pod's spec. Only kubectl knows which pods it chose."""
        pods = self._reader.list("Pod", self._command.namespace)
        return redactor.also(set(secrets_in(Resource("kubernetes", "Pod", "", each) for each in pods)))

    def _argv(self, subcommand: str, output: str | None) -> list[str]:
        command = self._command
        flags = [each for each in command.flags if subcommand != "get" or not each.startswith("--show-events")]
        ours = {"--namespace": command.namespace, "--output": output, "--context": self._credentials.context}
        flags += [f"{flag}={value}" for flag, value in ours.items() if value]
        return ["kubectl", *subcommand.split(), *command.operands, *flags]

    def _identity(self) -> dict[str, str]:
        if not self._credentials.kubeconfig:
            return {"KUBECONFIG": "", **{name: os.environ.get(name, "") for name in IN_CLUSTER}}
        return {"KUBECONFIG": self._credentials.absolute_kubeconfig()}


def _objects(text: str) -> list[Object]:
    found: Object = json.loads(text) if text.startswith("{") else {"kind": "List", "items": []}
    return list(found["items"]) if found["kind"] == "List" else [found]


def _shown(text: str, format: str, redactor: Redactor) -> str:
    found, redactor = json.loads(text), guarding(redactor, *_objects(text))
    if found["kind"] == "List":
        found["items"] = [shown_object(each, redactor) for each in found["items"]]
    else:
        found = shown_object(found, redactor)
    if format == "yaml":
        return yaml.dump(found, Dumper=yaml.CSafeDumper, sort_keys=False, allow_unicode=True)
    return json.dumps(found, indent=2, ensure_ascii=False) + "\n"


@dataclass(frozen=True)
class ScopedCommand:
    """Put together again from what was checked, so that kubectl cannot read it another way."""

    subcommand: str
    operands: list[str]
    flags: list[str]
    namespace: str | None
    """None for all of them, or for a command that is about none."""
    output: str | None


def scoped(words: list[str], reader: Reader, binding: Binding | None) -> ScopedCommand:
    subcommand, arguments = KUBECTL.parse(words)
    if subcommand == "rollout history" and arguments.values_of("--revision", *OUTPUT_FLAGS):
        raise InputError("A revision's details can show a secret. Use `get replicasets -o json`, which is redacted.")
    operands, kinds = (
        _with_exact_kinds(arguments.operands, reader) if subcommand in ABOUT_KINDS else (arguments.operands, [])
    )
    kinds += [reader.kind("nodes")] if subcommand in ABOUT_NODES else []
    for kind in kinds:
        _require_kind(kind, subcommand, operands, reader, binding)
    is_namespaced = any(each.namespaced for each in kinds) if kinds else subcommand not in ABOUT_THE_API
    values = (f"{flag}={value}" for flag, value in arguments.values if flag not in (*NAMESPACE_FLAGS, *OUTPUT_FLAGS))
    namespace = _namespace(arguments, reader) if is_namespaced else None
    output = next(reversed(arguments.values_of(*OUTPUT_FLAGS)), None)
    return ScopedCommand(subcommand, operands, [*arguments.switches, *values], namespace, output)


def _with_exact_kinds(operands: list[str], reader: Reader) -> tuple[list[str], list[Kind]]:
    """The first operand names kinds, and so does each that has a slash."""
    exact, kinds = list(operands), []
    for position, operand in enumerate(operands):
        spellings, slash, name = operand.partition("/")
        if slash or position == 0:
            words = (each.lower().partition(".")[0] for each in spellings.split(","))
            expanded = (each for word in words for each in (ALL if word == "all" else word).split(","))
            found = [reader.kind(f"{each}.{GROUP_OF[each]}".rstrip(".")) for each in expanded]
            exact[position] = ",".join(f"{each.plural}.{each.group}".rstrip(".") for each in found) + slash + name
            kinds += found
    return exact, kinds


def _require_kind(kind: Kind, verb: str, operands: list[str], reader: Reader, binding: Binding | None) -> None:
    if kind.name in ARGO_CD_KINDS and binding and "*" not in binding.argocd_projects:
        raise OutOfScopeError(
            f"kubectl cannot keep to this repository's Argo CD projects. Ask an operator for {kind.plural}."
        )
    if not kind.namespaced:
        reader.list(kind)  # Refuses at once, and reads nothing until it is iterated.
    if reader.sees_all_namespaces:
        return
    if kind.name == "Node" and verb == "describe":
        raise OutOfScopeError("`describe node` lists the pods of every namespace. Use `get node -o yaml`.")
    if kind.name == "Namespace":
        names = [each.rpartition("/")[2] for position, each in enumerate(operands) if position or "/" in each]
        if not names:
            raise OutOfScopeError(f"Not every namespace is in scope. These are: {', '.join(reader.namespaces())}")
        for name in names:
            reader.require(name)


def _namespace(arguments: ParsedArguments, reader: Reader) -> str | None:
    if any(each in EVERYWHERE_FLAGS for each in arguments.switches) or arguments.values_of(*EVERYWHERE_FLAGS):
        if not reader.sees_all_namespaces:
            raise OutOfScopeError(
                f"`-A` leaves this repository's scope. Give -n one of: {', '.join(reader.namespaces())}"
            )
        return None
    if not (named := arguments.values_of(*NAMESPACE_FLAGS)) and not reader.may_read("default"):
        raise InputError(f"Give -n one of: {', '.join(reader.namespaces()) or 'none is in scope'}")
    namespace = named[-1] if named else "default"
    if not NAMESPACE_NAME.fullmatch(namespace):
        raise InputError(f"`{namespace[:80]}` is not the name of a namespace.")
    reader.require(namespace)
    return namespace
