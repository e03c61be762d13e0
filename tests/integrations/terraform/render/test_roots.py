import pytest

from mergeops.apps.tree import Tree
from mergeops.integrations.terraform.catalog import find_roots
from mergeops.repo.snapshot import Snapshot
from mergeops.secrets.redactor import Redactor
from tests.fakes.git import GitRepo, Symlink

FILES = {
    "shop/main.tf": 'variable "size" {}\nmodule "db" { source = "../modules/db" }\n# source = "../modules/spare"',
    "shop/.terraform.lock.hcl": "",
    "shop/README.md": "",
    "shop/terraform.tfvars": "size = 1",
    "shop/backend.tfvars": 'bucket = "state"',
    "shop/environments/staging.tfvars": "size = 2",
    "shop/env/prod/terraform.tfvars": "size = 3",
    "shop/env/prod/extra.auto.tfvars": "size = 4",
    "dns/main.tofu": 'variable "zone" {}\nlocals { a = file("${path.module}/zones/${var.zone}.txt") }',
    "dns/zones/a.txt": "",
    "vars/eu.tfvars": 'zone = "eu"',
    "modules/db/main.tf": 'module "key" { source = "../key" }\nlocals { a = file("${path.module}/init.sql") }',
    "modules/db/init.sql": "",
    "modules/key/main.tf": "",
    "modules/spare/main.tf": "",
}


def names(roots):
    return [(root.directory, root.variant) for root in roots]


def test_roots_and_their_variants(tree_of):
    roots = find_roots(tree_of(FILES))
    assert names(roots) == [("dns", "eu"), ("modules/spare", None), ("shop", "prod"), ("shop", "staging")]
    assert roots[2].var_files == (
        "shop/terraform.tfvars",
        "shop/env/prod/terraform.tfvars",
        "shop/env/prod/extra.auto.tfvars",
    )
    assert roots[3].inputs == {
        *("shop/main.tf", "shop/.terraform.lock.hcl", "shop/terraform.tfvars", "shop/environments/staging.tfvars"),
        *("modules/db/main.tf", "modules/db/init.sql", "modules/key/main.tf"),
    }


@pytest.mark.parametrize(
    ("path", "expected"),
    [
        ("shop/environments/staging.tfvars", [("shop", "staging")]),
        ("modules/key/main.tf", [("shop", "prod"), ("shop", "staging")]),
        ("modules/key/added_by_the_other_side.tf", [("shop", "prod"), ("shop", "staging")]),
        ("dns/zones/a.txt", [("dns", "eu")]),
        ("shop/README.md", []),
    ],
)
def test_touching(tree_of, path, expected):
    assert names(find_roots(tree_of(FILES), touching=[path])) == expected


def test_variants_with_one_file_name_are_told_apart(tree_of):
    paths = ("main.tf", "prod/eu.tfvars", "dev/eu.tfvars", "a/x.tfvars", "b/x.tfvars", "uat/vars.tfvars")
    roots = find_roots(tree_of(dict.fromkeys(paths, "")))
    assert [root.variant for root in roots] == ["a/x", "b/x", "dev/eu", "prod/eu", "uat"]


def test_a_symlinked_file_brings_its_target_in(tmp_path):
    repo = GitRepo(tmp_path)
    repo.commit({"app/shared.tf": Symlink("../common/shared.hcl"), "common/shared.hcl": 'provider "aws" {}'})
    tree = Tree(Snapshot.local(repo.path, Redactor()))
    assert names(find_roots(tree, touching=["common/shared.hcl"])) == [("app", None)]
