"""A commit takes over another's targets only if it would have found the same."""

import os
import pickle
import shutil

import pytest
import yaml

from mergeops.apps import facts
from mergeops.apps.catalog import discoveries
from mergeops.apps.catalog.catalog import Catalog
from mergeops.apps.comparison import Comparison
from mergeops.apps.render import sandbox
from mergeops.apps.tree import Tree
from mergeops.core import plain_pickle, results
from mergeops.core.recent import Recent
from mergeops.core.settings import load_settings
from mergeops.flows.review import compare, review_by_rules
from mergeops.repo.config import RepoConfig
from mergeops.repo.snapshot import Snapshot
from mergeops.secrets.redactor import Redactor
from tests.agreement import all_that_is_known, from_scratch, rendered_differently
from tests.fakes.git import Symlink
from tests.fakes.remotes import LOOPBACK, fetcher_for
from tests.histories import FILES, STRUCTURAL_EDITS, VALUE_EDITS, edit, history
from tests.samples import application, chart, deployment, dump, kustomization, manifest, sites_chart

CONFIG = RepoConfig()
SEEDS = range(int(os.environ.get("AGREEMENT_SEEDS", "1")))


@pytest.fixture
def commit(checkout):
    return lambda files: Snapshot(checkout.path, checkout.commit(files), Redactor())


@pytest.fixture
def searched(tmp_path, monkeypatch):
    """Turns the disk on, and lists the commits whose targets were searched for since."""
    results.keep_on_disk(tmp_path / "data", 100)
    # Each catalog then reads the disk as a new process does.
    monkeypatch.setattr(discoveries, "_opened", Recent(max_entries=1, max_size=1))
    commits, discover = [], discoveries.discover

    def counted(catalog, known):
        commits.append(catalog.tree.snapshot.commit)
        return discover(catalog, known)

    monkeypatch.setattr(discoveries, "discover", counted)
    return commits


def targets_of(snapshot, config=CONFIG, **options):
    return Catalog(Tree(snapshot), config, **options).targets


def check_history(commit, data, changes):
    def reviewed(comparison):
        return review_by_rules(comparison).model_dump()

    base = commit(FILES)
    full_base = from_scratch(base, CONFIG)
    for change in changes:
        head = commit(change)
        full_head = from_scratch(head, CONFIG)
        expected = reviewed(full := Comparison(full_base, full_head))
        assert rendered_differently(full_base, full_head) <= {each.target.key for each in full.targets}, change
        # With no disk; with what the earlier changes left there; and with what this one left.
        for megabytes in (0, 100, 100):
            results.keep_on_disk(data, megabytes)
            comparison = compare(load_settings(), CONFIG, base, head)
            assert reviewed(comparison) == expected, change
            assert all_that_is_known(comparison.base) == all_that_is_known(full_base), change
            assert all_that_is_known(comparison.head) == all_that_is_known(full_head), change
        base, full_base = head, full_head


@pytest.mark.parametrize("seed", SEEDS)
def test_cached_lazy_and_full_reviews_agree(commit, tmp_path, searched, seed):
    check_history(commit, tmp_path / "data", history(seed, 12))


def test_the_agreement_fails_if_an_edit_goes_unnoticed(commit, tmp_path, searched, monkeypatch):
    monkeypatch.setattr(facts.Reads, "hold_in", lambda *_: True)
    with pytest.raises(AssertionError):
        check_history(commit, tmp_path / "data", [edit(FILES, *STRUCTURAL_EDITS[0])])


def test_edits_to_values_need_no_new_search(commit, searched):
    first = commit(FILES)
    targets_of(first)
    for each in VALUE_EDITS:
        targets_of(commit(edit(FILES, *each)))
        assert searched == [first.commit], each


def test_each_structural_edit_is_noticed(commit, searched):
    files, known = dict(FILES), all_that_is_known(Catalog(Tree(commit(FILES)), CONFIG))
    for each in STRUCTURAL_EDITS:
        files |= (change := edit(files, *each))
        earlier, known = known, all_that_is_known(Catalog(Tree(commit(change)), CONFIG))
        assert known != earlier, each


def test_a_symlink_that_is_pointed_elsewhere_is_noticed(commit, searched):
    files = {"one/app.yaml": deployment(), "two/app.yaml": deployment(), "app.yaml": application("api", path="live")}
    for folder in ("one", "two"):
        targets = targets_of(commit(files | {"live/app.yaml": Symlink(f"../{folder}/app.yaml")}))
        assert {each.home for each in targets} & {"one/", "two/"} == {"one/", "two/"} - {f"{folder}/"}


def test_a_branch_stores_nothing_that_its_base_reads(commit, searched):
    main, branch = commit(sites_chart("prod")), commit({"charts/api/values-prod.yaml": "size: 9\n"})
    for snapshot in (branch, main, branch, main):
        targets_of(snapshot)
    assert searched == [branch.commit, main.commit]


def test_another_config_or_version_searches_again(commit, searched, monkeypatch):
    main = commit(sites_chart("prod"))
    targets_of(main)
    renamed = targets_of(main, RepoConfig.model_validate({"apps": [{"name": "api", "namespace": "other"}]}))
    assert "other" in {each.namespace for each in renamed}
    monkeypatch.setattr(discoveries, "code_digest", lambda: b"next")
    targets_of(main)
    monkeypatch.setattr(sandbox, "version_stamp", lambda _: ["next"])
    targets_of(main)
    assert len(searched) == 4


def test_an_apply_searches_afresh(commit, searched):
    main = commit(sites_chart("prod"))
    targets_of(main)
    with results.afresh():
        targets_of(main)
    assert len(searched) == 2


def test_an_owner_that_timed_out_is_rendered_again(commit, searched, renderer_runs, monkeypatch):
    def too_slow(*_):
        raise sandbox.RenderError("helm took longer than 60 s")

    main = commit(sites_chart("prod"))
    with monkeypatch.context() as patch:
        patch.setattr(sandbox, "_execute", too_slow)
        assert not any(each.controller for each in targets_of(main))
    assert any(each.controller for each in targets_of(main))


def test_an_owner_that_fetches_is_rendered_again(commit, searched, git_host, tmp_path):
    def names(fetcher):
        return {each.app for each in targets_of(main, fetcher=fetcher) if each.controller}

    def release(name):
        files = {"kustomization.yaml": kustomization("app.yaml"), "app.yaml": application(name, path="charts/api")}
        return git_host.release("acme/apps", **{name: files})

    own = {"root/own.yaml": application("own", path="charts/api"), **chart()}
    main = commit(own | {"root/kustomization.yaml": kustomization("own.yaml", f"{release('first')}//.?ref=main")})
    assert names(fetcher_for(LOOPBACK)) == names(fetcher_for(LOOPBACK)) == {"own", "first"}
    assert len(searched) == 1
    release("second")
    shutil.rmtree(tmp_path / "data/remote")  # It would remember the branch for a while.
    assert names(fetcher_for(LOOPBACK)) == {"own", "second"}
    assert names(fetcher_for("charts.example.com")) == {"own"}


def test_what_rests_on_a_cluster_is_not_stored(commit, searched):
    template = yaml.safe_load(application("api-{{ name }}", destination={"name": "{{ name }}"}, path="charts/api"))
    spec = {"generators": [{"clusters": {}}], "template": template}
    main = commit({"set.yaml": dump(manifest("ApplicationSet", "api", "argoproj.io/v1alpha1", spec=spec)), **chart()})
    for _ in range(2):
        targets_of(main, live=lambda *_: [])
    assert len(searched) == 2


@pytest.mark.parametrize("value", [os.system, Tree, lambda: None])
def test_code_is_never_stored(value):
    with pytest.raises(plain_pickle.RefusedError):
        plain_pickle.dumps([value])


@pytest.mark.parametrize("value", [os.getcwd, Tree, results.store])
def test_code_is_never_loaded(value):
    with pytest.raises(plain_pickle.RefusedError):
        plain_pickle.loads(pickle.dumps([value]), list)
