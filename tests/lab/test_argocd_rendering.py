"""Argo CD is the judge of how mergeops renders Applications and ApplicationSets, and of what a review may leave out."""

import os
import secrets
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field

import pytest

from mergeops.apps.catalog.declarations import Declaration
from mergeops.apps.render.rendered import as_resources
from mergeops.core.resources import dig, leaves
from mergeops.core.settings import load_settings
from mergeops.flows.review import compare, review_by_rules
from mergeops.integrations.argocd.catalog import expansion_of
from mergeops.integrations.argocd.render.addresses import sources_in
from mergeops.integrations.argocd.render.caveats import MODELLED, fields_set_in
from mergeops.repo.config import load_config
from mergeops.repo.snapshot import Snapshot
from mergeops.secrets.redactor import Redactor
from tests.fakes.charts import FakeChartHost
from tests.fakes.git import GitRepo
from tests.lab.rendering.case import Case
from tests.lab.rendering.clusters import cluster_secrets
from tests.lab.rendering.helm_sources import PUBLISHED_VERSIONS, lock_of_oldest, published_chart
from tests.lab.rendering.owners import TAG, build
from tests.lab.rendering.real_argocd import RealArgoCd, RejectedError
from tests.samples import dump

CASES = int(os.environ.get("MERGEOPS_LAB_CASES", "150"))
FIRST_SEED = int(os.environ.get("MERGEOPS_LAB_FIRST_SEED", "0"))
# The repo server works on one request at a time for each repository, and cleans its checkout in between.
CASES_PER_REPOSITORY = 15


@dataclass
class Outcome:
    """What one side makes of a case at one commit."""

    objects: dict = field(default_factory=dict)
    """By the Application's name and the object's identity."""
    generated: dict = field(default_factory=dict)
    errors: list = field(default_factory=list)
    gaps: list = field(default_factory=list)


@dataclass
class Tally:
    wrong: list = field(default_factory=list)
    unnoticed: list = field(default_factory=list)
    same_and_gap_free: int = 0
    rejected_by_both: int = 0
    changed: int = 0
    shown: int = 0


@pytest.fixture
def chart_host(monkeypatch):
    with FakeChartHost() as host:
        monkeypatch.setenv("MERGEOPS_FETCH", "true")
        monkeypatch.setenv("MERGEOPS_CHART_HOSTS", host.host)
        for version in PUBLISHED_VERSIONS:
            host.publish(version, published_chart(version), "library")
            lock_of_oldest(host.url)
        yield host


@pytest.fixture
def run_name():
    return f"r{secrets.token_hex(2)}c"


@pytest.fixture
def argocd(kubectl, run_name, chart_host):
    real = RealArgoCd(kubectl, run_name, chart_host.url)
    kubectl("create", "-f", "-", stdin=dump(*cluster_secrets(run_name)))
    yield real
    kubectl("delete", "secrets", "-n", "argocd", "-l", f"run={run_name}")
    real.close()


def test_seeded_owners_render_as_in_argo_cd_and_no_change_passes_unseen(
    argocd, serve_git, chart_host, tmp_path, run_name
):
    batches = []
    for start in range(FIRST_SEED, FIRST_SEED + CASES, CASES_PER_REPOSITORY):
        repository = GitRepo(tmp_path / str(start))
        url, seeds = serve_git(repository.path), range(start, start + CASES_PER_REPOSITORY)
        batches.append((repository, [build(Case(seed, run_name, url, chart_host.url)) for seed in seeds]))
    assert MODELLED - {name for _, cases in batches for case in cases for name in fields_of(case.owner())} == set()

    with ThreadPoolExecutor(4) as pool:
        tallies = list(pool.map(lambda batch: judge(argocd, *batch), batches))

    wrong, unnoticed = ([each for tally in tallies for each in getattr(tally, name)] for name in ("wrong", "unnoticed"))
    same, changed, shown = (
        sum(getattr(tally, name) for tally in tallies) for name in ("same_and_gap_free", "changed", "shown")
    )
    print(f"{same} of {CASES} are the same and free of gaps. {changed} changes alter objects, and {shown} are shown.")
    print(f"Both sides reject {sum(tally.rejected_by_both for tally in tallies)}.")
    assert not wrong + unnoticed, "\n".join([*wrong, *unnoticed])
    # Giving up is always safe, so it must be rare.
    assert same > 0.8 * CASES
    assert changed > 0.25 * CASES
    assert shown > 0.85 * changed


def fields_of(owner):
    root = "set" if owner["kind"] == "ApplicationSet" else "application"
    yield from (name for name, _ in fields_set_in(owner, root))
    yield from (name for source in sources_in(owner) for name, _ in fields_set_in(source, "source"))
    yield from (f"{root}.metadata.{key}" for key in owner["metadata"])


def judge(argocd, repository, cases):
    """The cases share no file, so one commit can change one file of each."""
    changes = {case: case.change() for case in cases}
    files = {path: content for case in cases for path, content in case.files.items()}
    base = repository.commit(files | {"clusters/secrets.yaml": dump(*cluster_secrets(cases[0].run_name))})
    repository.git("tag", TAG)
    real_before = {case: real_outcome(argocd, case.owner()) for case in cases}
    head = repository.commit({path: content for change in changes.values() for path, content in change.items()})
    real_after = {case: real_outcome(argocd, case.owner(changes[case])) for case in cases}

    before, after = (Snapshot(repository.path, commit, Redactor()) for commit in (base, head))
    comparison = compare(load_settings(), load_config(before), before, after)
    review = review_by_rules(comparison)
    shown = {(each.kind, each.name) for each in review.changes}
    tally = Tally()
    for case in cases:
        ours_before = our_outcome(comparison.base, case, case.owner())
        ours_after = our_outcome(comparison.head, case, case.owner(changes[case]))
        problems = {"before": disagreement(ours_before, real_before[case])}
        problems["after"] = disagreement(ours_after, real_after[case])
        tally.wrong += [f"{case.name} {when} {[*changes[case]]}: {each}" for when, each in problems.items() if each]
        tally.same_and_gap_free += not (problems["before"] or ours_before.gaps or ours_before.errors)
        tally.rejected_by_both += bool(ours_before.errors and real_before[case].errors)

        is_listed = any(each.path.startswith(f"{case.root}/") for each in review.not_reviewed)
        old, new = real_before[case], real_after[case]
        if bool(old.errors) != bool(new.errors):
            is_noticed = is_listed or any(case.name in name for _, name in shown)
        elif differing := differing_objects(old, new):
            is_shown = all((kind, name) in shown for _, (_, kind, _, name) in differing)
            tally.changed, tally.shown = tally.changed + 1, tally.shown + is_shown
            is_noticed = is_listed or is_shown
        else:
            continue
        tally.unnoticed += [] if is_noticed else [f"{case.name}: the change of {[*changes[case]]} passed unseen"]
    return tally


def real_outcome(argocd, owner):
    outcome = Outcome()
    try:
        applications = argocd.generate(owner) if owner["kind"] == "ApplicationSet" else [owner]
        if owner["kind"] == "ApplicationSet":
            outcome.generated = {each["metadata"]["name"]: essentials(each) for each in applications}
        for application in applications:
            # The controller never runs a test hook, and of two objects with one identity it applies the last.
            applied = [each for each in argocd.objects(application) if hook_of(each) != "test"]
            resources = as_resources(applied, application["spec"]["destination"]["namespace"])
            outcome.objects |= keyed(application["metadata"]["name"], resources)
    except RejectedError as error:
        return Outcome(errors=[str(error)[-300:]])
    return outcome


def our_outcome(catalog, case, owner):
    outcome = Outcome()
    targets = [each for each in catalog.targets if each.controller and each.controller.name.startswith(case.name)]
    for target in targets:
        rendered = catalog.rendered(target)
        found = keyed(target.controller.name, rendered.resources)
        assert len(found) == len(rendered.resources)
        outcome.objects |= found
        outcome.errors += filter(None, [rendered.error])
        outcome.gaps += rendered.gaps
    if owner["kind"] == "ApplicationSet" and not outcome.gaps:
        generated = expansion_of(catalog.layout, Declaration(owner, case.owner_path, frozenset())).applications
        outcome.generated = {each.body["metadata"]["name"]: essentials(each.body) for each in generated}
    return outcome


def disagreement(ours, real):
    """With a gap, mergeops claims nothing about the objects."""
    if ours.gaps or (ours.errors and real.errors):
        return None
    if ours.errors or real.errors:
        return f"only one side fails. mergeops: {ours.errors}. Argo CD: {real.errors}"
    if ours.generated != real.generated:
        mine, theirs = (
            {(name, *field) for name, fields in side.generated.items() for field in fields.items()}
            for side in (ours, real)
        )
        return f"only mergeops generates {mine - theirs}, and only Argo CD {theirs - mine}"
    for key in differing_objects(ours, real):
        mine, theirs = (dict(side.objects.get(key, {})) for side in (ours, real))
        fields = [path for path in mine.keys() | theirs.keys() if mine.get(path) != theirs.get(path)]
        return f"{key}: {[(path, mine.get(path), theirs.get(path)) for path in fields[:3]]}"
    return None


def differing_objects(one, other):
    return [key for key in one.objects.keys() | other.objects.keys() if one.objects.get(key) != other.objects.get(key)]


def keyed(application, resources):
    return {(application, each.identity): without_empty(each.body) for each in resources}


def essentials(application):
    metadata = application["metadata"] | {"finalizers": sorted(application["metadata"].get("finalizers", []))}
    return without_empty({"metadata": metadata, "spec": application["spec"]})


def without_empty(body):
    """Argo CD's JSON leaves out, or adds, mappings and lists with nothing in them."""
    return {path: value for path, value in leaves(body) if value not in (None, {}, [])}


def hook_of(body):
    return dig(body, "metadata", "annotations", "helm.sh/hook")
