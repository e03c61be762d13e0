import pytest

from tests.samples import example


@pytest.fixture
def ask(cli, checkout):
    checkout.commit(example(), "Add the shop (#1)")
    return lambda line: cli(*line.split(), "--repo", checkout.path)


def test_the_json_of_each_command(ask):
    for line, key, fields in [
        ("get catalog replicas", "values", "environment resource field value path line"),
        ("compare catalog staging prod", "changes", "app environment kind name change fields"),
        ("history catalog replicas --env prod", "commits", "commit author date subject pull changes"),
        ("uses service cart-store", "uses", "app environment resource path line"),
    ]:
        finished = ask(f"{line} --json")
        assert finished.code == 0
        assert all(finished.json[key][0][each] for each in fields.split()), line


def test_exit_codes(ask):
    lines = ["get catalog memory limit in prod", "get catalog NO_SUCH", "get nothing", "compare prod", "uses absent"]
    assert [ask(each).code for each in lines] == [0, 1, 2, 2, 3]
