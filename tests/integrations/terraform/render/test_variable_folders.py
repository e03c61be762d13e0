"""Roots whose tfvars files lie apart from them, in one folder for each environment."""

import pytest

from mergeops.integrations.terraform.catalog import find_roots
from tests.fakes.git import Symlink

COMMON = 'variable "stage" {}\nvariable "region" {}\n'
BUCKET = 'variable "name" {\n  default = "a"\n}\nresource "aws_s3_bucket" "a" {\n  bucket = var.name\n}\n'
STAGES = ("integration", "production", "staging")
FILES = {
    "variables/common.tf": COMMON,
    **{f"deployments/{app}/main.tf": BUCKET for app in ("api", "registry", "web")},
    **{f"deployments/{app}/common.tf": Symlink("../../variables/common.tf") for app in ("api", "registry", "web")},
    **{f"variables/{each}/common.tfvars": f'stage = "{each}"\nregion = "eu"\nname = "shared"\n' for each in STAGES},
    **{f"variables/{each}/api.tfvars": 'name = "api"\n' for each in STAGES},
    **{f"variables/{each}/web.tfvars": "# Nothing of its own.\n" for each in STAGES},
    "variables/production/registry.tfvars": 'name = "registry"\n',
}


def var_files(catalog, directory):
    return [root.var_files for root in find_roots(catalog.tree) if root.directory == directory]


def test_one_target_for_each_root_and_environment(catalog_of):
    found = sorted((each.app, each.environment) for each in catalog_of(FILES).targets)
    assert found == sorted([("registry", "production"), *((app, each) for app in ("api", "web") for each in STAGES)])


def test_shared_files_come_first_and_the_outermost_before_them(catalog_of):
    catalog = catalog_of(FILES | {"variables/global.tfvars": 'region = "us"\n'})
    assert var_files(catalog, "deployments/registry") == [
        ("variables/global.tfvars", "variables/production/common.tfvars", "variables/production/registry.tfvars")
    ]


def test_a_root_with_no_file_of_its_own_takes_the_shared_ones(catalog_of):
    catalog = catalog_of(FILES | {"deployments/dns/main.tf": COMMON + BUCKET})
    assert sorted(each.environment for each in catalog.targets if each.app == "dns") == list(STAGES)


def test_a_file_inside_one_root_is_not_taken_by_another_of_its_name(catalog_of):
    catalog = catalog_of({"shop/main.tf": BUCKET, "shop/vars/dns.tfvars": 'name = "b"\n', "dns/main.tf": BUCKET})
    assert var_files(catalog, "dns") == [()]


def test_a_change_to_a_shared_file_reaches_the_roots_that_do_not_override_it(reviewed):
    path = "variables/staging/common.tfvars"
    review = reviewed(FILES, {path: FILES[path].replace("shared", "other")})
    assert [(each.app, each.environment) for each in review.changes] == [("web", "staging")]
    assert [(each.rule, each.path) for each in review.findings] == [("loss/replaced", path)]


@pytest.mark.parametrize(
    ("path", "content"),
    [
        ("variables/recovery/common.tfvars", 'stage = "recovery"\nregion = "us"\n'),
        ("variables/staging/unknown.tfvars", "size = 1\n"),
        ("variables/unknown.tfvars", "size = 1\n"),
        ("lint/variables.tf", COMMON),
    ],
)
def test_a_file_that_reaches_no_resource_is_listed(reviewed, path, content):
    review = reviewed(FILES, {path: content})
    assert (review.complete, [each.path for each in review.not_reviewed]) == (False, [path])


def test_a_word_beside_the_environment_in_a_files_name_is_dropped(catalog_of):
    files = {"db/main.tf": BUCKET, "db/dev_config.tfvars": "", "db/production_config.tfvars": ""}
    assert sorted(each.environment for each in catalog_of(files).targets) == ["dev", "production"]


def test_a_root_that_loses_its_last_resource_destroys_it(reviewed):
    review = reviewed({"db/main.tf": BUCKET}, {"db/main.tf": 'variable "name" {}\n'})
    assert [each.rule for each in review.findings] == ["loss/removed"]
