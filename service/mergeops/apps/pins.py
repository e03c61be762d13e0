"""Chooses what to compare for a target that deploys another revision of this repository.

A change to its declaration, such as a bump of its pin, is compared at the revisions that it really deploys. A change to
its files is compared by those files, so that it is reviewed now although it arrives later. A pull request that does
both gets both.
"""

from collections.abc import Set
from dataclasses import replace

from mergeops.apps.catalog.catalog import Catalog
from mergeops.apps.diff import diff_resources
from mergeops.apps.pairing import Pair
from mergeops.apps.render.rendered import Rendered


def by_revision(base: Catalog, head: Catalog, changed: Set[str], pair: Pair) -> list[Pair]:
    """`pair` reads the files of the two commits."""
    old_pin, new_pin = (each and each.pin for each in (pair.before, pair.after))
    if not old_pin and not new_pin:
        return [pair]
    deployed = replace(pair, before=pair.before and pair.before.at_pin, after=pair.after and pair.after.at_pin)
    ahead = replace(pair, is_ahead_of_pin=True)
    edited = changed & _inputs(base, head, pair) if new_pin else set()
    is_redeclared = not (deployed.before and deployed.after and deployed.before.deploys_like(deployed.after))
    if new_pin and not new_pin.is_fixed:
        is_same_branch = old_pin and old_pin.revision == new_pin.revision
        if edited or (is_same_branch and not _has_new_pin_gap(base, head, pair)):
            return [pair]
    elif not is_redeclared and changed.isdisjoint(_inputs(base, head, deployed)):
        return [ahead]

    was, now = _renderings(base, head, deployed)
    if unfetched := tuple(gap for gap in (*now.gaps, *was.gaps) if gap.is_pin):
        return [replace(pair, unfetched_pins=unfetched)]
    shown = _effects(was, now)
    if not edited or _effects(*_renderings(base, head, pair)) <= shown:
        return [replace(deployed, other_paths=frozenset(edited))]
    return [deployed, ahead] if shown or is_redeclared else [ahead]


def with_pin_gaps(rendered: Rendered, pair: Pair) -> Rendered:
    """A pin is no gap where another pair shows what it deploys. Where none can, the gap says why."""
    if pair.is_ahead_of_pin:
        return replace(rendered, gaps=[gap for gap in rendered.gaps if not gap.is_pin])
    if why := next((gap.reason for gap in pair.unfetched_pins if gap.remote), None):
        gaps = [replace(gap, reason=f"{gap.reason} {why}") if gap.is_pin else gap for gap in rendered.gaps]
        return replace(rendered, gaps=gaps)
    return rendered


def _inputs(base: Catalog, head: Catalog, pair: Pair) -> set[str]:
    return (base.inputs(pair.before) if pair.before else set()) | (head.inputs(pair.after) if pair.after else set())


def _renderings(base: Catalog, head: Catalog, pair: Pair) -> tuple[Rendered, Rendered]:
    was = base.rendered(pair.before) if pair.before else Rendered()
    return was, head.rendered(pair.after) if pair.after else Rendered()


def _has_new_pin_gap(base: Catalog, head: Catalog, pair: Pair) -> bool:
    old, new = ({gap.fingerprint for gap in each.gaps if gap.is_pin} for each in _renderings(base, head, pair))
    return bool(new - old)


def _effects(was: Rendered, now: Rendered) -> set[str]:
    """All that a review would have to say, in a form that can be compared."""
    effects = {repr(gap) for gap in now.gaps if not gap.is_pin and (not gap.fingerprint or gap not in was.gaps)}
    for change in diff_resources(was.resources, now.resources):
        whole = [] if change.fields else [change.after and change.after.body]
        parts = (*whole, *((each.steps, each.after) for each in change.fields))
        effects.update(repr((change.resource.identity, each)) for each in parts)
    return effects | ({now.error} if now.error else set())
