import pytest

from tests.merges import Rounds, ShopCluster, shop_files


@pytest.fixture
def files():
    return shop_files()


@pytest.fixture
def repo(github, files):
    repo = github.add_repo("acme/infra", files)
    repo.roles["maintainer"] = "write"
    return repo


@pytest.fixture
def bind(cluster, monkeypatch, tmp_path):
    def set_binding(**binding):
        for name, value in cluster.settings(tmp_path, **binding).items():
            monkeypatch.setenv(name, value)

    set_binding()
    return set_binding


@pytest.fixture
def cluster(repo, monkeypatch):
    monkeypatch.setenv("MERGEOPS_SETTLE_SECONDS", "0")
    with ShopCluster(repo.tip("main")) as fake:
        yield fake


@pytest.fixture
def rounds(bot):
    return Rounds(bot)


@pytest.fixture
def merge(repo, bot, bind):
    def merge_pull(files, author="maintainer"):
        pull = repo.open_pull(author, "Change web", files)
        bot.deliver(pull.merge("maintainer", "squash"))
        return pull

    return merge_pull
