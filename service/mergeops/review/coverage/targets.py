"""What could not be seen of the targets that a change reaches."""

from collections.abc import Iterator

from mergeops.apps.comparison import Comparison, TargetChange
from mergeops.apps.render.rendered import Gap
from mergeops.apps.render.renderer import involved_in
from mergeops.apps.trace import Tracer
from mergeops.contracts.rule import CoverageRule
from mergeops.review.result import NotReviewed


def unseen_in(target: TargetChange, reason: str, *, is_new: bool = False) -> Iterator[NotReviewed]:
    """The same reason for each of a target's changed files."""
    for path in _blamed(target):
        yield NotReviewed(path=path, reason=reason, environments=[target.target.environment], is_new=is_new)


def gaps_in(target: TargetChange) -> Iterator[NotReviewed]:
    app, paths = target.target.app, _blamed(target)
    if error := target.now.error:
        yield from unseen_in(target, f"{app} could not be rendered. {error}", is_new=target.is_broken)
    elif target.was.error:
        yield next(unseen_in(target, f"{app} did not render before, so what was missing counts as new."))
    elif target.after:
        for gap in _unfetched_only_before(target):
            yield from unseen_in(target, f"What {app} had before this change is not fully known. {gap.reason}")
    for gap in (target.now if target.after else target.was).gaps:
        if _matters(gap, target):
            is_only_part = gap.path in paths and any(each.resource.family == "kubernetes" for each in target.changes)
            unseen = unseen_in(target, gap.reason, is_new=_hides_what_was_seen(gap, target))
            yield from (each for each in unseen if each.path == gap.path or not is_only_part)


def unseen_by_integrations(comparison: Comparison, target: TargetChange, tracer: Tracer) -> Iterator[NotReviewed]:
    for integration in involved_in(target.target, [*target.was.resources, *target.now.resources]):
        rules: list[CoverageRule] = [integration.load(each) for each in integration.coverage]
        for path, reason, environments in (each for rule in rules for each in rule(comparison, target, tracer)):
            yield NotReviewed(path=path, reason=reason, environments=list(environments))


def _unfetched_only_before(target: TargetChange) -> Iterator[Gap]:
    """With no earlier side, every object seems new, and none seems to be replaced or removed."""
    was, now = target.was, target.now
    yield from (gap for gap in was.unfetched_unlike(now) if not gap.is_pin)
    if target.target.is_terraform:
        return  # Its own coverage rule names the module.
    still_missing = {gap.release for gap in now.omissions}
    for gap in (each for each in was.omissions if each.cause != "limit" and not each.remote and not each.is_pin):
        is_still_used = gap.release in now.releases if gap.release else not gap.fingerprint
        if is_still_used and gap.release not in still_missing:
            yield gap


def _blamed(target: TargetChange) -> list[str]:
    return target.paths or [target.target.home or min(target.target.defined_by, default=".")]


def _matters(gap: Gap, target: TargetChange) -> bool:
    """A missing chart or module is no gap in this review unless what goes into it changed."""
    if gap.is_assumption and not target.after:
        return False
    if gap.fingerprint and target.before and target.after:
        return gap.fingerprint not in {each.fingerprint for each in target.was.gaps}
    if not gap.release:
        return not target.target.is_terraform or gap.path in target.paths
    stand_ins = [
        each
        for each in (*target.was.resources, *target.now.resources)
        if each.family != "kubernetes" and (each.name == gap.release or each.name.startswith(f"{gap.release}["))
    ]
    installers = {target.now.installed_by.get(each.identity) for each in stand_ins}
    if not target.changes_by_identity.keys().isdisjoint({*installers, *(each.identity for each in stand_ins)}):
        return True
    is_redeclared = not (target.before and target.after and target.before.deploys_like(target.after))
    return gap.path is None and is_redeclared


def _hides_what_was_seen(gap: Gap, target: TargetChange) -> bool:
    """Whether the change itself puts out of sight something that could be reviewed before."""
    if not target.before or not target.after or target.was.error or gap.cause == "download":
        return False
    is_old = any((each.cause, each.release) == (gap.cause, gap.release) for each in target.was.gaps)
    if is_old or gap.is_assumption or gap.fingerprint:
        return False
    remaining = {each.identity for each in target.now.resources}
    seen = (each.identity for each in target.was.resources if each.family == "kubernetes")
    has_lost_objects = not remaining.issuperset(seen)
    casts_doubt_on_all = gap.cause == "limit" and not gap.release and bool(target.was.resources)
    return has_lost_objects or casts_doubt_on_all
