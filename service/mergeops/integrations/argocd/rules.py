"""Finds Argo CD projects that allow more, apps that leave their project, and settings that Argo CD cannot use."""

from collections.abc import Iterator
from fnmatch import fnmatchcase

from mergeops.contracts.node import Node, body
from mergeops.contracts.rule import RuleSet, Transition, Violation, failure
from mergeops.core.resources import Resource
from mergeops.core.severity import Severity
from mergeops.core.spelling import mistyped
from mergeops.integrations.kubernetes.rules.annotations import MISSPELT

ALLOW_LISTS = {
    "sourceRepos": "deploy from",
    "sourceNamespaces": "be defined in the namespace",
    "destinations": "deploy to",
    "clusterResourceWhitelist": "create the cluster-scoped kind",
    "namespaceResourceWhitelist": "create the kind",
}
DENY_LISTS = ("clusterResourceBlacklist", "namespaceResourceBlacklist")
CONTROLLING_ENTRIES = {"ClusterRole", "ClusterRoleBinding", "MutatingWebhookConfiguration", "kube-system", "argocd"}
SWITCHES = """
    ApplyOutOfSyncOnly ClientSideApplyMigration CreateNamespace Delete FailOnSharedResource Force Prune PruneLast
    Replace RespectIgnoreDifferences ServerSideApply SkipDryRunOnMissingResource Validate
"""
SYNC_OPTIONS = {
    *(f"{name}={value}" for name in SWITCHES.split() for value in ("true", "false")),
    *(f"PrunePropagationPolicy={value}" for value in ("foreground", "background", "orphan")),
}


def wider_project(step: Transition) -> Iterator[Violation]:
    if not step.after or (step.after.group, step.after.kind) != ("argoproj.io", "AppProject"):
        return
    old, new = body(step.before).at("spec"), body(step.after).at("spec")
    for key, verb in ALLOW_LISTS.items():
        if key == "namespaceResourceWhitelist" and not old.at(key):
            continue  # Without this list every kind was allowed.
        for entry in new.at(key):
            pattern = _pattern(entry)
            is_sweeping = pattern[-1] == "*" or pattern[-1] in CONTROLLING_ENTRIES
            # A new project has to allow something.
            if (step.before or is_sweeping) and not _is_denial(entry) and not _is_covered(entry, old.at(key)):
                severity: Severity = "high" if is_sweeping else "medium"
                message = f"The project's apps may now {verb} `{_shown(entry)}`."
                yield Violation("argocd/wider-project", severity, entry.path, message, f"{key}:{_shown(entry)}")
    if step.before:
        yield from _lifted_limits(old, new)
        yield from _role_policies(old, new)


def _lifted_limits(old: Node, new: Node) -> Iterator[Violation]:
    lifted = [(key, entry) for key in DENY_LISTS for entry in old.at(key) if not _is_covered(entry, new.at(key))]
    for key in ("sourceRepos", "destinations"):
        kept = {_pattern(entry) for entry in new.at(key)}
        lifted += [(key, entry) for entry in old.at(key) if _is_denial(entry) and _pattern(entry) not in kept]
    for key, entry in lifted:
        message = f"The project's `{key}` no longer denies `{_shown(entry)}`."
        yield Violation("argocd/wider-project", "medium", new.at(key).path, message, f"{key}:{_shown(entry)}")
    for key in ("namespaceResourceWhitelist", "signatureKeys"):
        if old.at(key) and not new.at(key):
            message = f"The project drops `{key}`, and with it that limit on what its apps may deploy."
            yield Violation("argocd/wider-project", "medium", new.at(key).path, message, key)


def _role_policies(old: Node, new: Node) -> Iterator[Violation]:
    def allowed(spec: Node) -> dict[str, Node]:
        policies = [policy for role in spec.at("roles") for policy in role.at("policies")]
        return {policy.text.replace(" ", ""): policy for policy in policies if policy.text.rstrip().endswith("allow")}

    known = allowed(old)
    for line, policy in allowed(new).items():
        if line not in known and ",get," not in line:
            message = f"A role of the project gains `{policy.text}`."
            yield Violation("argocd/wider-project", "medium", policy.path, message, line)


def _pattern(entry: Node) -> tuple[str, ...]:
    """A repository; a cluster and a namespace; or a group and a kind."""
    if not isinstance(entry.value, dict):
        return (entry.text,)
    if entry.at("kind"):
        return entry.at("group").text, entry.at("kind").text
    return entry.at("server").text or entry.at("name").text, entry.at("namespace").text


def _shown(entry: Node) -> str:
    return "/".join(filter(None, _pattern(entry)))


def _is_denial(entry: Node) -> bool:
    return any(part.startswith("!") for part in _pattern(entry))


def _is_covered(entry: Node, patterns: Node) -> bool:
    return any(all(map(fnmatchcase, _pattern(entry), _pattern(pattern))) for pattern in patterns)


def default_project(step: Transition) -> Iterator[Violation]:
    if step.after and step.after.group == "argoproj.io" and step.after.kind in ("Application", "ApplicationSet"):
        path = ("spec", "project") if step.after.kind == "Application" else ("spec", "template", "spec", "project")
        old = body(step.before).at(*path).text
        if old not in ("", "default") and body(step.after).at(*path).text == "default":
            message = f"The app leaves the project `{old}` for `default`, which allows everything unless it was edited."
            yield Violation("argocd/default-project", "medium", path, message)


def misspelt_options(resource: Resource) -> Iterator[Violation]:
    """Argo CD compares a sync option as text, and passes over one that it does not know."""
    if resource.group != "argoproj.io":
        return
    spec = (
        body(resource).at("spec", "template", "spec")
        if resource.kind == "ApplicationSet"
        else body(resource).at("spec")
    )
    for option in spec.at("syncPolicy", "syncOptions"):
        if option.text not in SYNC_OPTIONS and (meant := mistyped(option.text, SYNC_OPTIONS)):
            message = f"Argo CD has no sync option `{option.text}`, and ignores it. Did you mean `{meant}`?"
            yield Violation(MISSPELT, "medium", option.path, message, option.text, meant, "warning")


def incomplete_generators(resource: Resource) -> Iterator[Violation]:
    """The CRD accepts these, so only the controller's log tells why no Application appears."""
    if (resource.group, resource.kind) == ("argoproj.io", "ApplicationSet"):
        yield from _incomplete(body(resource).at("spec", "generators"))


def _incomplete(generators: Node) -> Iterator[Violation]:
    for combining in (each.at(kind) for each in generators for kind in ("matrix", "merge") if each.at(kind)):
        children = combining.at("generators")
        count = len(list(children))
        if combining.key == "matrix" and count != 2:
            lack = f"takes exactly two generators, and this one has {count}"
        elif combining.key == "merge" and count < 2:
            lack = f"takes two generators or more, and this one has {count}"
        elif combining.key == "merge" and not combining.at("mergeKeys"):
            lack = "needs `mergeKeys`"
        else:
            yield from _incomplete(children)
            continue
        message = f"A {combining.key} generator {lack}. Argo CD will create and update none of the set's Applications."
        yield failure("argocd/generator", combining.path, message)


RULES = RuleSet(
    "kubernetes",
    {
        "argocd/wider-project": "An Argo CD project allows more sources, destinations, kinds or actions.",
        "argocd/default-project": "An Argo CD app moves to the default project.",
        "argocd/generator": "An ApplicationSet's merge or matrix generator has too few or too many parts.",
    },
    state=[misspelt_options, incomplete_generators],
    change=[wider_project, default_project],
)
