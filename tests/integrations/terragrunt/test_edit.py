"""`set` in Terragrunt's files, and `promote` of a unit."""

import pytest

from mergeops.apps.edit.text.data_file import DataFile
from mergeops.apps.edit.text.file_value import set_value
from mergeops.core.errors import InputError
from mergeops.plans.edits import Promote
from tests.integrations.terragrunt.test_reviews import PROD, REPO

FILE = """\
locals { # Shared.
  tier = "small"
}
dependency "vpc" {
  config_path = "../vpc"
}
inputs = merge(local.common, {
  size = 1 # Nodes.
  zone = local.zone
})
"""


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize(
    ("key", "value", "old", "new"),
    [
        ("inputs.size", "3", "size = 1", "size = 3"),
        ("size", "3", "size = 1", "size = 3"),
        ("tier", "${large}", '"small"', '"$${large}"'),
        ("dependency.vpc.config_path", "../net", "../vpc", "../net"),
        ("spot", "true", "  size", "  spot = true\n  size"),
        ("locals.spot", "true", "  tier", "  spot = true\n  tier"),
    ],
)
def test_set_changes_only_those_bytes(key, value, old, new, newline):
    edited, _ = set_value(DataFile("terragrunt.hcl", FILE.replace("\n", newline).encode()), key, value)
    assert edited.content.decode() == FILE.replace(old, new).replace("\n", newline)


@pytest.mark.parametrize("key", ["zone", "dependency.db.config_path", "inputs"])
def test_set_refuses_what_is_no_plain_value(key):
    with pytest.raises(InputError):
        set_value(DataFile("terragrunt.hcl", FILE.encode()), key, "a")


def test_a_plan_shows_the_resources_that_an_input_changes(planned):
    plan = planned(REPO, {"op": "value.set", "path": PROD, "key": "subnet", "value": "private"}).plan
    assert (plan.blast_radius.environments, plan.blast_radius.resources) == (["prod"], 1)


SOURCE = 'terraform {\n  source = "git::https://example.com/modules.git//db?ref=v%s"\n}\n'
FROM_FILE = SOURCE % '${read_terragrunt_config("../env.hcl").locals.version}'
VERSION = 'locals {\n  version = "%s"\n}\n'
IN_FILES = {f"{each}/db/terragrunt.hcl": FROM_FILE for each in ("dev", "prod")} | {
    "dev/env.hcl": VERSION % "1.3.0",
    "prod/env.hcl": VERSION % "1.2.0",
}


def promoted(catalog):
    return Promote(app="db", source="dev", destination="prod").edit(catalog).files


def test_promote_carries_the_modules_version(catalog_of):
    files = {"dev/db/terragrunt.hcl": SOURCE % "1.3.0", "prod/db/terragrunt.hcl": SOURCE % "1.2.0"}
    assert promoted(catalog_of(files)) == {"prod/db/terragrunt.hcl": (SOURCE % "1.3.0").encode()}


def test_promote_edits_the_file_that_holds_the_version(catalog_of):
    assert promoted(catalog_of(IN_FILES)) == {"prod/env.hcl": (VERSION % "1.3.0").encode()}


@pytest.mark.parametrize(
    ("files", "words"),
    [
        (IN_FILES | {"prod/cache/terragrunt.hcl": FROM_FILE}, "also sets the version of cache in prod"),
        (IN_FILES | {"prod/db/terragrunt.hcl": FROM_FILE.replace("//db", "//rds")}, "do not use the same module"),
        (REPO, "no version"),
    ],
)
def test_promote_refuses(catalog_of, files, words):
    with pytest.raises(InputError, match=words):
        promoted(catalog_of(files))
