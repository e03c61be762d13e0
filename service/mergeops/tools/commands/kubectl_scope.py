"""Holds an allowed `kubectl` command to the repository's binding."""

from dataclasses import dataclass

from mergeops.core.clusters import Binding
from mergeops.core.errors import InputError
from mergeops.kube.cluster import ARGO_CD_KINDS, OutOfScopeError, Reader
from mergeops.kube.discovery import NAMESPACE_NAME
from mergeops.kube.kinds import Kind
from mergeops.tools.guard.flags import Arguments
from mergeops.tools.guard.kinds import GROUP_OF
from mergeops.tools.guard.kubectl import KUBECTL

NAMESPACE_FLAGS, EVERYWHERE_FLAGS, OUTPUT_FLAGS = ("--namespace", "-n"), ("--all-namespaces", "-A"), ("--output", "-o")
ABOUT_THE_API = frozenset({"api-resources", "api-versions", "auth whoami", "explain", "version"})
ABOUT_NODES = frozenset({"top no", "top node", "top nodes"})
ABOUT_KINDS = frozenset({"describe", "get", "rollout history"})
# Spelled out, because any CRD can put itself in the category `all`.
ALL = "pods,replicationcontrollers,services,daemonsets,deployments,replicasets,statefulsets,hpa,cronjobs,jobs"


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


def _namespace(arguments: Arguments, reader: Reader) -> str | None:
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
