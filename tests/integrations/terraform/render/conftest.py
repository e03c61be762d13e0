import pytest

from mergeops.apps.tree import Tree
from mergeops.integrations.terraform.catalog import find_roots
from mergeops.integrations.terraform.render.evaluate import evaluate
from mergeops.repo.snapshot import Snapshot
from mergeops.secrets.redactor import Redactor
from tests.fakes.git import GitRepo


@pytest.fixture(scope="session")
def tree_of(tmp_path_factory):
    repo = GitRepo(tmp_path_factory.mktemp("empty"))
    repo.commit({})
    empty = Tree(Snapshot.local(repo.path, Redactor()))
    return lambda files: empty.edited(
        {path: content.encode() if isinstance(content, str) else content for path, content in files.items()}
    )


@pytest.fixture
def evaluated(tree_of):
    """Evaluates the first root of some files, or of one `main.tf`."""

    def run(files):
        tree = tree_of({"main.tf": files} if isinstance(files, str | bytes) else files)
        return evaluate(tree, find_roots(tree)[0])

    return run


@pytest.fixture
def value_of(evaluated):
    def run(expression, rest="", files=None):
        result = evaluated({"main.tf": f'output "x" {{\n  value = {expression}\n}}\n{rest}', **(files or {})})
        assert result.is_complete, result.problems
        return result.resources[0].body.get("value")

    return run
