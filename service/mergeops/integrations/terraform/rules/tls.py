"""Listeners and parameters that stop requiring TLS. Plain switches for it are among the `safeguards`."""

from collections.abc import Iterator

from mergeops.contracts.rule import RuleSet, Transition, Violation
from mergeops.core.resources import Resource
from mergeops.integrations.terraform.rules import safeguards
from mergeops.integrations.terraform.rules.arguments import blocks, first
from mergeops.integrations.terraform.rules.safeguards import TLS

LISTENERS = ("aws_lb_listener", "aws_alb_listener")
TLS_PARAMETERS = ("rds.force_ssl", "require_secure_transport", "require_ssl", "tls")


def plain_listeners(change: Transition) -> Iterator[Violation]:
    before, after = change.before, change.after
    if not after or after.kind not in LISTENERS or after.body.get("protocol") not in ("HTTP", "TCP"):
        return
    if _redirects(after):
        return
    if before and before.body.get("protocol") in ("HTTPS", "TLS"):
        # A TCP listener may be handing TLS on to its targets.
        is_plain = after.body["protocol"] == "HTTP"
        yield Violation(TLS, "high" if is_plain else "medium", ("protocol",), "The listener no longer uses TLS.")
    elif before and _redirects(before) and first(after.body, "default_action.type") == "forward":
        message = "The listener serves plain HTTP instead of redirecting to HTTPS."
        yield Violation(TLS, "high", ("default_action", 0, "type"), message)


def relaxed_parameters(change: Transition) -> Iterator[Violation]:
    if not change.before or not change.after:
        return
    for argument in ("parameter", "parameters"):
        earlier = [parameter for _, parameter in blocks(change.before.body, argument)]
        for at, parameter in blocks(change.after.body, argument):
            name = parameter.get("name")
            was_off = any(old.get("name") == name and _is_off(old.get("value")) for old in earlier)
            if name in TLS_PARAMETERS and _is_off(parameter.get("value")) and not was_off:
                message = f"With `{name}` off, the database accepts unencrypted connections."
                yield Violation(TLS, "high", (*at, "value"), message, str(name))


def _redirects(listener: Resource) -> bool:
    return bool(first(listener.body, "default_action.redirect.protocol") == "HTTPS")


def _is_off(value: object) -> bool:
    return str(value).lower() in ("0", "off", "false", "disabled")


RULES = RuleSet("terraform", {TLS: safeguards.RULES.ids[TLS]}, change=[plain_listeners, relaxed_parameters])
