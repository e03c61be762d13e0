import pytest

from mergeops.remote.errors import NotFetchedError
from mergeops.remote.mentions import CommitMentions, FileMentions, TextMentions
from mergeops.remote.sources import RemoteSource, web_url
from mergeops.repo.snapshot import Snapshot
from mergeops.secrets.redactor import Redactor

BASE = RemoteSource("git.test", "acme/base")
CHART = RemoteSource("charts.test", "stable", "db")
APPLICATION = "name: web\nrepoURL: https://charts.test/stable\nchart: db\n"


def names(files, source, **options):
    return FileMentions({path: text.encode() for path, text in files.items()}).names(source, **options)


@pytest.mark.parametrize(
    "address",
    [
        "https://git.test/acme/base",
        "https://user:secret@Git.Test:443/acme/base.git/",
        "git@git.test:acme/base.git",
        "ssh://git@git.test:2222/acme/base",
        "git::https://git.test/acme/base.git",
        " git.test/acme/base\r\n",
    ],
)
def test_the_spellings_of_an_address(address):
    assert RemoteSource.of(address) == BASE
    assert web_url(address).removesuffix(".git") == "https://git.test/acme/base"


@pytest.mark.parametrize(
    "address",
    [
        "",
        "file:///srv/base",
        "ext::sh -c true",
        "-oProxyCommand=true",
        "s3://bucket/charts",
        "https://git.test/acme/base/../../other/base",
        "https://git.test/acme/base/%2e%2e/other",
        "https://me:secret@git.test/acme/base?token=secret",
        "https://git.test#@other.test/a",
        "https://git.test:99999/a",
    ],
)
def test_what_is_no_address_is_refused_without_its_secrets(address):
    with pytest.raises(NotFetchedError, match="is not the address of a repository") as refusal:
        RemoteSource.of(address)
    assert "secret" not in str(refusal.value)


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("kustomization.yaml", "resources:\n  - https://git.test/acme/base//deploy?ref=v1  # pinned\n"),
        ("kustomization.yaml", "\ufeffresources:\r\n-   git.test/Acme/Base/deploy?ref=v1\r\n"),
        ("Kustomization", "resources: [a.yaml, git.test/acme/base?ref=v1]"),
        ("app.yaml", "repoURL: &url 'git@git.test:acme/base.git'"),
        ("app.yaml", "repoURL: >-\n  https://git.test/acme/base"),
        ("app.json", '{"repoURL":"https://git.test/acme/base"}'),
        ("main.tf", 'module "a" {\n  source = "git::ssh://git@git.test/acme/base.git//vpc?ref=v1"\n}'),
        ("terragrunt.hcl", 'base_url = "git@git.test:acme"\nsource = "${local.base_url}/base.git//vpc"'),
        (".gitmodules", '[submodule "a"]\n\turl = https://git.test/acme/base.git\n'),
        ("set.yaml", "elements: [{app: base}]\nrepoURL: 'https://git.test/acme/{{app}}'"),
        ("artifact.yaml", "url: oci://git.test/acme/base:v1"),
    ],
)
def test_a_repository_is_named(path, text):
    assert names({path: text}, BASE)
    assert not names({path: text}, RemoteSource("git.test", "acme/other"))
    assert not names({path: text}, RemoteSource("git.test:8443", "acme/base"))


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("README.md", "- https://git.test/acme/base"),
        ("a.yaml", "# url: https://git.test/acme/base"),
        ("main.tf", '// source = "git.test/acme/base"'),
        ("crd.yaml", "description: See https://git.test/acme/base for more.\ndocs: https://git.test/acme/base"),
        ("a.yaml", "url: https://git.test/acme/base-two"),
        ("a.yaml", "url: https://not-git.test/acme/base"),
        ("a.yaml", "url: https://other.test/git.test/acme/base"),
        ("ingress.yaml", "hosts:\n- git.test\nname: acme/base"),
    ],
)
def test_a_repository_is_not_named(path, text):
    assert not names({path: text}, BASE)


@pytest.mark.parametrize(
    "files",
    [
        {"app.yaml": APPLICATION},
        {"app.yaml": "repoURL: charts.test/stable\nchart: db"},
        {"Chart.yaml": "dependencies:\n- name: db\n  repository: https://charts.test/stable/"},
        {"repository.yaml": "url: https://charts.test/stable", "release.yaml": "chart:\n  spec:\n    chart: db"},
        {"repository.yaml": "url: https://charts.test/stable", "release.yaml": "name: &app db\nspec: {chart: *app}"},
        {"repository.yaml": "url: oci://charts.test/stable/db"},
        {"helmfile.yaml.gotmpl": "- url: charts.test/stable", "releases.yaml": "- chart: stable/db"},
    ],
)
def test_a_chart_is_named_but_not_its_siblings(files):
    assert names(files, CHART)
    assert not names(files, RemoteSource("charts.test", "stable", "web"))
    assert not names(files, RemoteSource("charts.test", "other", "db"))


def test_a_model_may_pick_a_sibling_but_no_other_repository():
    files = {"app.yaml": APPLICATION, "registry.yaml": "url: oci://charts.test"}
    assert names(files, RemoteSource("charts.test", "stable", "web"), any_chart=True)
    for source in (RemoteSource("charts.test", "other", "web"), RemoteSource("charts.test", "", "other/web")):
        assert not names(files, source, any_chart=True)


def test_a_request_names_what_its_sentences_do():
    assert TextMentions("Install db from https://charts.test/stable.").names(CHART)


def test_a_folder_of_a_checkout_names_only_what_it_holds(checkout):
    checkout.commit({"infra/é app.yaml": APPLICATION, "other/a.yaml": "url: https://git.test/acme/base"})
    mentions = CommitMentions(Snapshot.local(checkout.path / "infra", Redactor()))
    assert mentions.names(CHART) and not mentions.names(BASE)
