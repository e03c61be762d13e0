from tests.answers.asking import history
from tests.samples import application, chart, claim, deployment, dump, manifest


def changes(result):
    return [(each.subject, change.before, change.after) for each in result.commits for change in each.changes]


def test_only_commits_that_changed_the_effective_value_are_listed(checkout, catalog_of):
    declared = application("api", path="charts/api", helm={"valueFiles": ["own.yaml"]})
    checkout.commit(chart() | {"argo/api.yaml": declared, "charts/api/own.yaml": "tag: '1.1'\n"}, "Add")
    checkout.commit({"charts/api/values.yaml": "size: 2\n"}, "Raise the default")
    checkout.commit({"charts/api/own.yaml": "tag: '1.1'\nsize: 5\n"}, "Override (#7)", author="Ada <ada@example.com>")
    checkout.commit({"charts/api/values.yaml": "size: 3\n"}, "Raise the default, to no effect")
    checkout.commit({"charts/api/own.yaml": "tag: '1.2'\nsize: 5\n"}, "Another field")
    result = history(catalog_of({}), "api", "replicas")
    assert changes(result) == [("Override (#7)", 2, 5), ("Raise the default", 1, 2), ("Add", None, 1)]
    assert (result.commits[0].author, result.commits[0].pull, result.stopped) == ("Ada", 7, None)


def test_a_merge_is_told_by_the_commit_that_it_brought_in(checkout, catalog_of):
    checkout.commit({"api/a.yaml": deployment(replicas=1)})
    checkout.git("checkout", "-b", "pr")
    written = checkout.commit({"api/a.yaml": deployment(replicas=2)}, "Grow", author="Ada <ada@example.com>")
    checkout.git("checkout", "main")
    checkout.git("merge", "--no-ff", "pr", "-m", "Merge pull request #1 from x/pr")
    merge = checkout.head
    newest = history(catalog_of({}), "api", "replicas").commits[0]
    assert (newest.commit, newest.merge, newest.author, newest.pull) == (written, merge, "Ada", 1)
    assert [(each.before, each.after) for each in newest.changes] == [(1, 2)]


def test_an_old_secret_stays_hidden(checkout, catalog_of):
    for password in ("xyzzy-0815-plugh", "xyzzy-4711-plover"):
        checkout.commit({"api/a.yaml": deployment(env=[{"name": "DB_PASSWORD", "value": password}])})
    catalog = catalog_of({})
    for field in ("DB_PASSWORD", None):
        result = history(catalog, "api", field)
        assert len(result.commits) == 2 and "xyzzy" not in result.model_dump_json()


def test_a_merge_of_several_commits_is_told_by_itself_with_their_authors(checkout, catalog_of):
    checkout.commit({"api/a.yaml": deployment(replicas=1)})
    checkout.git("checkout", "-b", "pr")
    checkout.commit({"api/a.yaml": deployment(replicas=2)}, "Grow", author="Ada <ada@example.com>")
    checkout.commit({"api/a.yaml": deployment(replicas=2, image="api:2")}, "Bump", author="Bo <bo@example.com>")
    checkout.git("checkout", "main")
    checkout.git("merge", "--no-ff", "pr", "-m", "Merge pull request #1 from x/pr", "-m", "Prepare the sale")
    newest = history(catalog_of({}), "api", "replicas").commits[0]
    assert (newest.subject, newest.author) == ("Prepare the sale (#1)", "Bo, Ada")


def test_a_sidecars_versions_do_not_crowd_out_the_apps(checkout, catalog_of):
    for own, proxy in (("1", "1"), ("2", "1"), ("2", "2")):
        pod = {"initContainers": [{"name": "proxy", "image": f"proxy:{proxy}"}]}
        checkout.commit({"api/a.yaml": deployment(image=f"api:{own}", pod=pod)})
    assert [each[1:] for each in changes(history(catalog_of({}), "api", "version"))] == [("1", "2"), (None, "1")]


def test_with_no_field_a_new_resource_is_one_change(checkout, catalog_of):
    checkout.commit({"api/a.yaml": deployment()})
    checkout.commit({"api/a.yaml": deployment(replicas=2), "api/claim.yaml": claim()})
    newest = history(catalog_of({}), "api").commits[0]
    assert [(each.label, each.after) for each in newest.changes] == [
        ("PersistentVolumeClaim/data", "present"),
        ("spec.replicas", 2),
    ]


def test_an_app_is_followed_through_a_move_but_not_into_another_app(checkout, catalog_of):
    shared = {"claim.yaml": claim()}
    other = shared | {"a.yaml": deployment("other", replicas=9), "b.yaml": claim("logs")}
    checkout.commit({f"other/{name}": text for name, text in other.items()})
    removed = {f"other/{name}": None for name in other}
    checkout.commit(removed | {"old/claim.yaml": claim(), "old/a.yaml": deployment(replicas=1)}, "Add")
    checkout.commit({"old/a.yaml": deployment(replicas=2)}, "Grow")
    checkout.git("mv", "old", "api")
    checkout.commit({}, "Move")
    assert changes(history(catalog_of({}), "api", "replicas")) == [("Grow", 1, 2), ("Add", None, 1)]


def test_it_stops_where_git_did_not_hold_the_value(checkout, catalog_of):
    for default in ("default = 1", "", "default = 2"):
        checkout.commit(
            {"db/main.tf": f'variable "size" {{\n  {default}\n}}\nresource "a_b" "c" {{\n  n = var.size\n}}\n'}
        )
    result = history(catalog_of({}), "db", "size")
    assert [each[1:] for each in changes(result)] == [("(unknown: var.size)", 2)]
    assert result.stopped.endswith("as git does not hold the value from before it.")


def test_an_argument_that_later_moved_into_a_secret_stays_hidden(checkout, catalog_of):
    checkout.commit({"api/a.yaml": deployment(args=["serve", "xyzzy-0815-plugh"])})
    secret = dump(manifest("Secret", "db") | {"stringData": {"key": "xyzzy-0815-plugh"}})
    checkout.commit({"api/a.yaml": deployment(args=["serve"]), "api/secret.yaml": secret})
    for field in ("args", None):
        result = history(catalog_of({}), "api", field)
        assert result.commits and "xyzzy" not in result.model_dump_json()


def test_a_file_may_have_a_space_in_its_name(checkout, catalog_of):
    for replicas in (1, 2):
        checkout.commit({"api/my app.yaml": deployment(replicas=replicas)})
    assert [each[1:] for each in changes(history(catalog_of({}), "api", "replicas"))] == [(1, 2), (None, 1)]


def test_a_search_that_stopped_does_not_claim_that_nothing_changed(checkout, catalog_of):
    for replicas in (1, 2):
        checkout.commit({"api/a.yaml": deployment(replicas=replicas)})
    catalog = catalog_of({})
    (catalog.tree.snapshot.directory / ".git/shallow").write_text(f"{catalog.tree.snapshot.commit}\n")
    result = history(catalog, "api", "replicas")
    assert result.status == "not_rendered" and "shallow" in result.stopped
