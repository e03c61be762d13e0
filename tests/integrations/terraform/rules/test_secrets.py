"""What counts as a secret when it is put in a store."""

import pytest

STORED = 'resource "aws_secretsmanager_secret_version" "a" {\n  secret_string = "%s"\n}\n'


@pytest.mark.parametrize(
    ("value", "rules"),
    [("ami-0a1b2c3d4e5f60718", []), ("subnet-9f8e7d6c", []), ("key-0a1b2c3d4e5f60718", ["secrets/clear-text"])],
)
def test_the_id_of_a_resource_is_no_secret(reviewed, value, rules):
    assert [each.rule for each in reviewed({"README.md": ""}, {"main.tf": STORED % value}).findings] == rules
