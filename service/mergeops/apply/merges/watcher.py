"""One look at each target of a merge that has no verdict yet.

A change may wait for days, so until it begins to arrive, a look reads only a few signs of that. From then on it is a
full one, as for a plan.
"""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import UTC, datetime

from mergeops.apply.baseline import take_baseline
from mergeops.apply.execute import StepStatus, reported
from mergeops.apply.look import Look, look
from mergeops.apply.merges.derive import successor_signs
from mergeops.apply.merges.vantage import Limits, Vantage
from mergeops.apply.merges.verdict import give_verdict, left_running
from mergeops.apply.merges.watch import MergeWatch, TargetWatch
from mergeops.apply.observing import fault_key, observe
from mergeops.apply.verify import Settling
from mergeops.contracts.check import MISSING, Check, DeliveryCheck, ObjectCheck, Observation
from mergeops.contracts.health import is_refusal
from mergeops.core.errors import MergeopsError, TransientError
from mergeops.plans.merge_receipt import State
from mergeops.repo import history

MAX_SIGNS_READ = 3
NOTE_AGAIN_SECONDS = 900
ARRIVAL = "The change has arrived"
NO_SIGN = "Nothing that mergeops may read would show that the change has arrived."


def look_at_merge(merge: MergeWatch, vantage: Vantage, limits: Limits, now: float) -> None:
    """Updates the watch in place."""
    for watch in merge.targets:
        if not watch.receipt.is_final:
            _TargetLook(merge, watch, vantage, limits, now).take()


class _TargetLook:
    def __init__(self, merge: MergeWatch, watch: TargetWatch, vantage: Vantage, limits: Limits, now: float) -> None:
        self._merge, self._watch, self._vantage, self._limits, self._now = merge, watch, vantage, limits, now
        self._clusters, self._run = vantage.clusters, vantage.run_at(merge.commit, merge.descendants)

    def take(self) -> None:
        try:
            self._look()
        except TransientError:
            raise
        except MergeopsError as error:
            self._watch.settling = None
            self._say("unknown", f"It could not be read: {error}")
        if self._now >= self._limits.deadline and not self._watch.settling and not self._watch.receipt.is_final:
            receipt = self._watch.receipt
            is_absent = receipt.state == "waiting" and not receipt.arrived_at
            self._say("not_arrived" if is_absent else "unknown", receipt.detail, is_final=True)

    def _look(self) -> None:
        watch = self._watch
        for cluster in {each.cluster for each in (*watch.checks, *watch.removals)}:
            if not self._clusters.reachable_reader(cluster):
                raise MergeopsError(f"The cluster{f' {cluster}' if cluster else ''} does not answer.")
        if not watch.has_begun:
            self._begin()
        if not watch.signs:
            self._end_without_signs()
        elif not watch.receipt.arrived_at and (missing := self._missing_sign()):
            self._wait_for_arrival(missing)
        else:
            checks = [*watch.checks, *(watch.removals if watch.awaits_removals else ())]
            self._judge(look(checks, watch.baseline, self._clusters, self._run))

    def _begin(self) -> None:
        """Sets aside what may not be read, and notes how things are, unless the change has got there first."""
        watch = self._watch
        refusals = {each.name: why for each in (*watch.checks, *watch.removals) if (why := self._refusal(each))}
        # A deployer's word can be done without. A changed object that is not seen leaves the change unknown.
        changed = (each.name for each in watch.checks if not isinstance(each, DeliveryCheck))
        statuses: dict[str, StepStatus] = {each.name: "skipped" for each in watch.removals}
        statuses |= dict.fromkeys(changed, "pending")
        watch.refused = [reported(n, statuses[n], why, self._run) for n, why in refusals.items() if n in statuses]
        watch.checks = [each for each in watch.checks if each.name not in refusals]
        watch.removals = [each for each in watch.removals if each.name not in refusals]

        if watch.removals and not watch.checks and not left_running(watch, self._clusters, self._run):
            watch.awaits_removals = True
        if watch.previous_commit:
            earlier = self._vantage.run_at(watch.previous_commit, {})
            deployers = (each for each in watch.checks if isinstance(each, DeliveryCheck) and each.follows_commit)
            watch.follows_undelivered = any(not observe(each, self._clusters, earlier).holds for each in deployers)
        if self._missing_sign():
            baseline = take_baseline(watch.checks, watch.baseline.touched, self._clusters, self._run)
            if self._missing_sign():
                watch.baseline = baseline.model_copy(update={"keeps_to_diff": True})
        watch.has_begun = True

    def _end_without_signs(self) -> None:
        watch = self._watch
        watch.receipt.left_running = left_running(watch, self._clusters, self._run)
        if watch.receipt.left_running and not watch.checks and not watch.refused:
            self._say("not_arrived", "Nothing is set to delete what left git.", is_final=True)
        else:
            self._say("unknown", " ".join([NO_SIGN, *(each.detail for each in watch.refused[:1])]), is_final=True)

    def _refusal(self, check: Check) -> str | None:
        try:
            check.observe(self._clusters.context_for(check, self._run))
        except MergeopsError as error:
            if not is_refusal(error):
                raise
            return str(error)
        return None

    def _missing_sign(self) -> Observation | None:
        """What the first sign says, if none of them shows that the change has begun to arrive."""
        found = [_with_subject(each, self._observe(each)) for each in self._watch.signs[:MAX_SIGNS_READ]]
        return found[0] if found and all(each.state == "undelivered" for each in found) else None

    def _wait_for_arrival(self, missing: Observation) -> None:
        watch = self._watch
        if missing.is_unread:
            self._say("unknown", missing.detail)
        elif not self._end_if_superseded():
            if watch.noted_at is None or self._now - watch.noted_at >= NOTE_AGAIN_SECONDS:
                self._note_the_time_before()
            self._say("waiting", f"{watch.obstacle or watch.awaited} {missing.detail}")

    def _note_the_time_before(self) -> None:
        watch, worked = self._watch, dict[str, bool]()
        for check in watch.checks:
            if isinstance(check, DeliveryCheck):
                with suppress(MergeopsError):
                    watch.obstacle = check.obstacle(self._clusters.context_for(check, self._run))
            elif isinstance(check, ObjectCheck) and check.judges_health:
                found = self._observe(check)
                if found.state in ("ok", "failed") or found.is_stuck:
                    worked[fault_key(check)] = found.state == "ok"
        if self._missing_sign():
            watch.worked_before, watch.noted_at = worked, self._now

    def _end_if_superseded(self) -> bool:
        """A deployer that reports no commit shows that it has passed this one only by a later one's values."""
        watch, commit = self._watch, self._merge.commit
        if watch.is_told_by_commit:
            return False
        if self._vantage.known_tip != (watch.successors_as_of or commit):
            main = (catalog := self._vantage.open_catalog()).tree.snapshot
            if history.since(main, commit, watch.files, limit=1):
                merged = catalog.at(catalog.tree.at(main.at(commit)))
                watch.successors = successor_signs(merged, catalog, watch, self._vantage.scope)
            watch.successors_as_of = main.commit
        if not watch.successors or any(self._observe(each).state != "ok" for each in watch.successors):
            return False
        self._say("superseded", "A later commit changes it again, and that is live.", is_final=True)
        return True

    def _judge(self, seen: Look) -> None:
        watch, limits = self._watch, self._limits
        names = {each.name for each in watch.signs}
        signs = [each for check, each in seen.found if check.name in names]
        if all(each.state == "ok" for each in signs):
            watch.receipt.arrived_at = watch.receipt.arrived_at or datetime.fromtimestamp(self._now, UTC)
        elif any(_is_absent(each) for each in signs) and self._end_if_superseded():
            return

        states = {each.state for _, each in seen.found}
        if "undelivered" in states and not states & {"unready", "failed"}:
            watch.settling = None
        else:
            watch.settling = watch.settling or Settling(start=self._now)
            if ended := watch.settling.end(seen, self._now, limits.verify_seconds, limits.settle_seconds):
                has_time = states <= {"ok", "skipped"} and self._now - watch.settling.start < limits.verify_seconds
                if has_time and (left := self._not_yet_pruned()):
                    self._say("waiting", f"It has arrived, and {left.ref} is still to be deleted.")
                else:
                    give_verdict(self._merge, watch, *ended, self._vantage, self._run)
                return
        self._say(*_progress([_with_subject(check, each) for check, each in seen.found]))

    def _not_yet_pruned(self) -> ObjectCheck | None:
        """A controller may report the commit before it has deleted all that left git."""
        due = (
            each for each in self._watch.removals if isinstance(each, ObjectCheck) and each.name in self._watch.pruned
        )
        return next((each for each in due if not self._observe(each).holds), None)

    def _observe(self, check: Check) -> Observation:
        return observe(check, self._clusters, self._run)

    def _say(self, state: State, detail: str, *, is_final: bool = False) -> None:
        result = reported(ARRIVAL, "superseded" if state == "superseded" else "pending", detail, self._run)
        receipt = self._watch.receipt
        receipt.state, receipt.detail, receipt.is_final, receipt.checks = state, result.detail, is_final, [result]


def _with_subject(check: Check, found: Observation) -> Observation:
    """A row shows the detail without the check's name."""
    if isinstance(check, ObjectCheck):
        return replace(found, detail=f"{check.ref}: {found.detail}")
    return replace(found, detail="The cluster lacks the object that deploys it.") if found == MISSING else found


def _is_absent(sign: Observation) -> bool:
    return sign.state == "undelivered" and not sign.is_unread


def _progress(found: Sequence[Observation]) -> tuple[State, str]:
    if unread := next((each for each in found if each.is_unread), None):
        return "unknown", unread.detail
    if open_one := next((each for each in found if not each.holds), None):
        return "waiting", f"It is rolling out. {open_one.detail}"
    return "waiting", "It has arrived, and its pods must now stay ready."
