"""Finds a value that the controller of a well-known annotation or label cannot read. The API server takes any text."""

import re
from collections.abc import Callable, Iterator

from mergeops.contracts.rule import RuleSet, Violation
from mergeops.core.resources import Resource
from mergeops.integrations.kubernetes.rules.annotations import marks_of
from mergeops.integrations.kubernetes.rules.contents import is_json
from mergeops.integrations.kubernetes.rules.sections import setting_name
from mergeops.integrations.kubernetes.rules.validation.checks import Format
from mergeops.integrations.kubernetes.rules.validation.formats import address, matching, network

UNREADABLE = "effect/annotation-value"


def _one_of(words: str) -> Format:
    return Format(f"one of {', '.join(f'`{each}`' for each in words.split())}", lambda text: text in words.split())


def _list_of(wanted: str, accepts: Callable[[str], object]) -> Format:
    return Format(f"{wanted}, parted by commas", lambda text: all(map(accepts, text.replace(",", " ").split())))


def _any_of(words: str) -> Format:
    return _list_of(_one_of(words).wanted.replace("one", "one or more", 1), _one_of(words).accepts)


NUMBER = matching(r"[-+]?\d+", "a whole number with no unit")
SWITCH = matching(r"(?i)true|false|[01tf]", "`true` or `false`")
JSON = Format("JSON", is_json)
RANGES = _list_of("addresses or ranges", lambda text: network(text) or address(text))
ADDRESSES = _list_of("IP addresses", address)
GO_DURATION = matching(r"([\d.]+(ns|us|ms|s|m|h))+", "a duration in `h`, `m` or `s`")
HELM_HOOKS = "pre-install post-install pre-upgrade post-upgrade pre-delete post-delete pre-rollback post-rollback test"
FORMATS = {
    "nginx.ingress.kubernetes.io": {
        "(proxy-body|proxy-buffer|client-body-buffer)-size": matching(r"(?i)\d+[kmg]?", "a size such as `100m`"),
        "proxy-(connect|read|send)-timeout|canary-weight|limit-(connections|rpm|rps)|proxy-buffers-number": NUMBER,
        "(force-)?ssl-redirect|ssl-passthrough|enable-cors|use-regex|canary|service-upstream": SWITCH,
        "(white|allow|deny)list-source-range": RANGES,
        "backend-protocol": matching(r"(?i)(auto_)?http|https|grpcs?|ajp|fcgi", "`HTTP`, `HTTPS`, `GRPC` or the like"),
        "proxy-(request-)?buffering": _one_of("on off"),
    },
    "alb.ingress.kubernetes.io": {
        r"listen-ports|auth-idp-(cognito|oidc)|(actions|conditions)\..+": JSON,
        r"group\.order|ssl-redirect|healthcheck-\w+-seconds|(un)?healthy-threshold-count": NUMBER,
        "inbound-cidrs": RANGES,
        "scheme": _one_of("internal internet-facing"),
        "target-type": _one_of("instance ip"),
        "(backend|healthcheck)-protocol": _one_of("HTTP HTTPS"),
    },
    "service.beta.kubernetes.io": {
        "aws-load-balancer-scheme": _one_of("internal internet-facing"),
        "aws-load-balancer-nlb-target-type": _one_of("instance ip"),
    },
    "argocd.argoproj.io": {
        "sync-wave": NUMBER,
        "hook": _any_of("PreSync Sync PostSync SyncFail PreDelete PostDelete Skip"),
        "hook-delete-policy": _any_of("HookSucceeded HookFailed BeforeHookCreation"),
    },
    "helm.sh": {
        "hook": _any_of(f"{HELM_HOOKS} test-success test-failure crd-install"),
        "hook-weight": NUMBER,
        "hook-delete-policy": _any_of("before-hook-creation hook-succeeded hook-failed"),
    },
    "kustomize.toolkit.fluxcd.io": {
        "prune|reconcile|substitute|force": matching("(?i)enabled|disabled", "`enabled` or `disabled`")
    },
    "cert-manager.io": {"duration|renew-before": GO_DURATION},
    "eks.amazonaws.com": {"role-arn": matching(r"arn:aws[\w-]*:iam::\d{12}:role/\S+", "`arn:aws:iam::ID:role/NAME`")},
    "iam.gke.io": {"gcp-service-account": matching(r"\S+@\S+\.gserviceaccount\.com", "a service account's address")},
    "traefik.ingress.kubernetes.io": {
        r"router\.middlewares": _list_of("names such as `NAMESPACE-NAME@kubernetescrd`", lambda text: "@" in text)
    },
    "io.cilium": {"lb-ipam-ips": ADDRESSES},
    "lbipam.cilium.io": {"ips": ADDRESSES},
    "kubernetes.io": {"arch": _one_of("amd64 arm64 arm ppc64le s390x riscv64 386"), "os": _one_of("linux windows")},
}


def unreadable_values(resource: Resource) -> Iterator[Violation]:
    for section in marks_of(resource):
        for entry in (each for each in section.node if each.text and not each.is_placeholder):
            prefix, _, name = entry.key.rpartition("/")
            formats = (each for names, each in FORMATS.get(prefix, {}).items() if re.fullmatch(names, name))
            if (wanted := next(formats, None)) and not wanted.accepts(entry.text.strip()):
                message = f"`{entry.key}` must be {wanted.wanted}, so it will be refused or ignored as it is written."
                subject = setting_name(section, entry.key)
                yield Violation(UNREADABLE, "medium", entry.path, message, subject, in_plan="warning")


RULES = RuleSet(
    "kubernetes",
    {UNREADABLE: "A well-known annotation or label has a value that its controller cannot read."},
    state=[unreadable_values],
)
