"""Executes an approved plan, verifies it, and investigates if it failed, for the command line and GitHub alike."""

import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace

import anyio

from mergeops.apply.baseline import Baseline, take_baseline
from mergeops.apply.clusters import Clusters
from mergeops.apply.execute import any_done_elsewhere, execute, has_begun, preflight, reported, steps_left
from mergeops.apply.merged_plan import Rederived
from mergeops.apply.observing import observe
from mergeops.apply.piled_up import piled_up_after_merge, way_forward
from mergeops.apply.rule_findings import KNOWN_KINDS
from mergeops.apply.touched import Touched, in_diff, in_touches
from mergeops.apply.verify import verify
from mergeops.apps.catalog.catalog import Catalog
from mergeops.apps.comparison import Comparison
from mergeops.contracts.action import LiveAction, NotYetError, PiledUpError
from mergeops.contracts.check import Check, DeliveryCheck, ObjectCheck, SustainedCheck
from mergeops.contracts.results import CheckResult, FailureSite, Status
from mergeops.contracts.run import Run
from mergeops.contracts.scope import Scope
from mergeops.core.errors import InputError, MergeopsError, TransientError, UnreachableError
from mergeops.investigate.graph import investigate
from mergeops.investigate.locate import locate, locate_in
from mergeops.investigate.result import Subject
from mergeops.kube.live import Live
from mergeops.plans.live.freezes import freeze_against_bypass
from mergeops.plans.plan import Plan
from mergeops.plans.plugin_call import PluginCall
from mergeops.plans.receipt import VERIFICATION, Receipt
from mergeops.plans.way_back import is_own_revert
from mergeops.repo.commands import GitError
from mergeops.repo.commits import is_ancestor
from mergeops.repo.snapshot import Snapshot
from mergeops.secrets.redactor import Redactor
from mergeops.store.effects import Effects

SETBACKS: tuple[Status, ...] = ("refused", "failed", "pending")
LIVE_STATE = "The difference from what is live"
FREEZE = "The deployer's freezes"


def run_at(plan: Plan, catalog: Catalog, fetch: Callable[[str], object]) -> Run:
    return Run(plan.id, catalog, containment_test(catalog.tree.snapshot, fetch, {}), passed_freezes=plan.passed_freezes)


def containment_test(
    snapshot: Snapshot, fetch: Callable[[str], object], known: dict[str, bool]
) -> Callable[[str], bool]:
    """Tells whether a revision contains the snapshot's commit, and keeps its answers in `known`.

    `fetch` is asked for a revision that a controller reports and the clone does not have yet.
    """

    def contains_commit(revision: str) -> bool:
        if revision not in known and re.fullmatch(r"[0-9a-f]{40}", revision):
            try:
                known[revision] = is_ancestor(snapshot, revision)
            except GitError:
                # If the fetch fails, the next look tries again.
                with suppress(GitError):
                    fetch(revision)
                    known[revision] = False
                    known[revision] = is_ancestor(snapshot, revision)
        return known.get(revision, False)

    return contains_commit


def baseline_of(landed: Rederived, scope: Scope, clusters: Clusters, run: Run) -> Baseline:
    """What the plan touches, and how that is before its first step."""
    plan, redactor = landed.derived, run.catalog.tree.snapshot.redactor
    touched: list[Touched] = []
    for change in landed.comparison.targets if plan.checks else ():
        with suppress(InputError):
            place = scope.place(change.target, landed.comparison.base.config)
            if place.can_read_workloads and change.target.app not in plan.undeployed_charts:
                touched += in_diff(change, place.cluster, redactor)
    for action in (each for each in plan.live_actions if each.needs_kubernetes and not isinstance(each, PluginCall)):
        with suppress(MergeopsError):
            reader = clusters.bound_reader(action.cluster)
            own = list(in_touches(action.touches(run.catalog, reader), action.cluster))
            # A repository's registration is for Argo CD alone, and the Application's sync shows that it works.
            secrets = (each.ref for each in own if each.ref.kind == "Secret")
            registrations = {each for each in secrets if each.namespace == reader.argocd_namespace}
            touched = [each for each in (*touched, *own) if each.ref not in registrations]
    if _may_have_begun(plan, clusters, run):
        return Baseline(touched=touched)
    return take_baseline(plan.checks, touched, clusters, run)


def _may_have_begun(plan: Plan, clusters: Clusters, run: Run) -> bool:
    """A controller may deliver a merge within a second, and someone may have run `mergeops apply` elsewhere."""
    signs: list[Check] = [each for each in plan.checks if isinstance(each, ObjectCheck) and each.proves_arrival]
    signs += [each for each in plan.checks if isinstance(each, DeliveryCheck) and each.is_last_step]
    if plan.edited_files and any(observe(each, clusters, run).state == "ok" for each in signs):
        return True
    return any_done_elsewhere(plan.steps, clusters, run)


def execute_plan(
    receipt: Receipt, plan: Plan, landed: Comparison, scope: Scope, clusters: Clusters, run: Run, effects: Effects
) -> Receipt:
    """Nothing is written unless the live state is what every step assumed, and the plan showed all its effects."""

    def look_again() -> None:
        excess = piled_up_after_merge(plan, landed, scope, run, steps_left(plan.steps, clusters, run, effects))
        if excess and not is_own_revert(plan, landed):
            raise PiledUpError(f"{excess} {way_forward(scope)}")

    results = preflight(plan.steps, clusters, run, effects) or _surprises(plan, landed, scope, clusters, run, effects)
    if all(each.status == "ok" for each in results):
        results += execute(plan.steps, clusters, replace(run, look_again=look_again), effects)
    statuses = {each.status for each in results}
    return receipt.with_results(next((each for each in SETBACKS if each in statuses), "ok"), results)


def _surprises(
    plan: Plan, landed: Comparison, scope: Scope, clusters: Clusters, run: Run, effects: Effects
) -> list[CheckResult]:
    """Empty if the steps will do no more than the plan showed, and pass no freeze that it did not name."""
    try:
        steps = steps_left(plan.steps, clusters, run, effects)
        if freeze := freeze_against_bypass(steps, run, scope):
            return [reported(FREEZE, "pending", f"{freeze} Nothing was written. Apply the plan again afterwards.", run)]
        excess = piled_up_after_merge(plan, landed, scope, run, steps)
    except TransientError:
        raise
    except (UnreachableError, NotYetError) as error:
        return [reported(LIVE_STATE, "pending", str(error), run)]
    except MergeopsError as error:
        return [reported(LIVE_STATE, "failed", str(error), run)]
    if not excess:
        return []
    if is_own_revert(plan, landed):
        return [reported(LIVE_STATE, "ok", f"{excess} A revert is not held up for that.", run)]
    if has_begun(plan.steps, run, effects):
        detail = f"{excess} An earlier attempt had already begun. {way_forward(scope)}"
        return [reported(LIVE_STATE, "failed", detail, run)]
    return [reported(LIVE_STATE, "refused", f"{excess} {way_forward(scope)}", run)]


def verify_plan(
    receipt: Receipt,
    plan: Plan,
    clusters: Clusters,
    run: Run,
    timeout: float,
    settle: float,
    baseline: Baseline | None = None,
) -> Receipt:
    deployed = [each for each in plan.changes if each.app not in plan.undeployed_charts]
    # A condition alone could be met by the state before the change.
    is_unchecked = all(isinstance(each, SustainedCheck) for each in plan.checks)
    if is_unchecked and (deployed or plan.not_rendered) and not plan.is_proven_by_its_steps:
        return receipt.ended(
            "pending", VERIFICATION, "It is merged, but mergeops can see nothing that shows it to be live."
        )
    parts: list[Check | LiveAction] = [*plan.checks, *plan.steps]
    if not any(not each.needs_kubernetes or clusters.reachable_reader(each.cluster) for each in parts):
        timeout = 0
    return receipt.with_verdict(*verify(plan.checks, clusters, run, timeout=timeout, settle=settle, baseline=baseline))


def with_investigation(
    receipt: Receipt, plan: Plan, baseline: Baseline | None, live: Live, catalog: Catalog, redactor: Redactor
) -> Receipt:
    """Never raises: the receipt matters more."""
    if not live.clusters:
        return receipt
    failed = [each.site for each in receipt.checks if each.site]
    touched = [
        FailureSite(cluster=each.cluster, namespace=each.ref.namespace, object=f"{each.ref.kind}/{each.ref.name}")
        for each in (baseline.touched if baseline else ())
    ]
    planned = [each.failure_site for each in plan.checks if each.failure_site]
    try:
        if not (
            subject := failure_subject(failed, live, catalog) or failure_subject([*planned, *touched], live, catalog)
        ):
            return receipt
        found = anyio.run(investigate, subject, live, catalog, redactor)
    except Exception as error:
        reason = str(error) if isinstance(error, MergeopsError) else f"It ended with `{error!r}`."
        return receipt.model_copy(update={"not_investigated": redactor.text(reason)})
    return receipt.model_copy(update={"investigation": found.model_dump(mode="json")})


def failure_subject(sites: Sequence[FailureSite], live: Live, catalog: Catalog) -> Subject | None:
    """The change's own objects, or else its app. In a whole namespace, any other fault could take the blame."""
    known = [each for each in sites if (each.object or "").partition("/")[0] in (*KNOWN_KINDS, "Rollout")]
    for first in known:
        if first.namespace:
            beside = (
                each.object for each in known if (each.cluster, each.namespace) == (first.cluster, first.namespace)
            )
            return locate_in(live, catalog, first.cluster, first.namespace, list(dict.fromkeys(filter(None, beside))))
    return next((locate(live, catalog, each.app, None) for each in sites if each.app), None)
