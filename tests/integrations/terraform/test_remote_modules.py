"""Reviews of calls to modules that are fetched, from real git remotes and a registry on loopback."""

import io
import zipfile

import pytest

from mergeops.integrations.terraform.render.remote.constraints import newest_allowed
from mergeops.integrations.terraform.render.remote.registry import registry_module
from mergeops.remote.mentions import FileMentions
from tests.fakes.module_registry import ModuleRegistry

V1 = """\
variable "name" { type = string }
resource "aws_db_instance" "main" {
  db_name             = var.name
  deletion_protection = true
  script              = "${path.module}/setup.sh"
}
resource "aws_s3_bucket" "backups" {}
"""
V2 = V1.replace('resource "aws_s3_bucket" "backups" {}\n', "")
BUCKET_REMOVED = [("module.db.aws_s3_bucket.backups", "removed")]

pytestmark = pytest.mark.usefixtures("fetching")


@pytest.fixture
def release(git_host):
    """Tags a version of the module, and gives its address."""
    repo = git_host.add("acme/modules", {"db/main.tf": V1, "db/setup.sh": "true\n"})

    def tag(name, files):
        repo.commit(files)
        repo.git("tag", name)
        return f"git::{git_host.url}/acme/modules.git//db?ref={name}"

    return tag


@pytest.fixture
def module_registry():
    with ModuleRegistry() as started:
        yield started


def call(source, version="", name="shop"):
    constraint = f'  version = "{version}"\n' if version else ""
    return {"prod/main.tf": f'module "db" {{\n  name = "{name}"\n  source = "{source}"\n{constraint}}}\n'}


def changed(review):
    return [(each.name, each.change) for each in review.changes if each.kind != "module_source"]


def findings(review):
    return [(each.rule, each.path, each.line) for each in review.findings]


def test_a_bump_shows_the_resources_that_change_on_the_line_that_bumps(reviewed, release):
    review = reviewed(call(release("v1.0", {})), call(release("v2.0", {"db/main.tf": V2})))
    assert (changed(review), review.complete) == (BUCKET_REMOVED, True)
    assert findings(review) == [("loss/removed", "prod/main.tf", 3)]


def test_a_finding_inside_lands_on_the_argument(reviewed, release):
    source = release("v1.0", {})
    assert findings(reviewed(call(source), call(source, name="store"))) == [("loss/replaced", "prod/main.tf", 2)]


def test_a_bump_that_needs_another_argument_is_a_finding(reviewed, release):
    review = reviewed(call(release("v1.0", {})), call(release("v2.0", {"db/main.tf": V1 + 'variable "size" {}\n'})))
    assert findings(review) == [("terraform/argument", "prod/main.tf", 3)]


def test_a_bump_of_a_script_is_listed(reviewed, release):
    review = reviewed(call(release("v1.0", {})), call(release("v1.1", {"db/setup.sh": "false\n"})))
    assert (changed(review), ["not Terraform" in each.reason for each in review.not_reviewed]) == ([], [True])


def test_a_branch_is_still_not_pinned(reviewed, release):
    review = reviewed(call(release("v1.0", {})), call(release("stable", {})))
    assert findings(review) == [("pinning/module", "prod/main.tf", 3)]


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        (None, "has no branch or tag v2.0"),
        ({"db/main.tf": None}, "has no module in db"),
        ({"db/main.tf": "resource {"}, "db/main.tf: Syntax error"),
        ({"db/main.tf": 'module "out" { source = "../../../prod" }\n'}, "no module in this repository"),
    ],
)
def test_a_version_that_cannot_be_read_is_listed_and_removes_nothing(reviewed, release, files, cause):
    old = release("v1.0", {})
    review = reviewed(call(old), call(release("v2.0", files) if files else old.replace("v1.0", "v2.0")))
    assert [cause in each.reason for each in review.not_reviewed] == [True]
    assert (review.findings, [each for each in review.changes if each.change == "removed"]) == ([], [])


def test_an_earlier_version_that_cannot_be_read_is_listed(reviewed, release):
    new = release("v2.0", {})
    review = reviewed(call(new.replace("v2.0", "v1.0")), call(new))
    assert ["earlier version" in each.reason for each in review.not_reviewed] == [True]


@pytest.mark.parametrize("answers_in_body", [False, True])
def test_a_registry_points_to_git(reviewed, release, module_registry, answers_in_body):
    tags = {"1.0.0": release("v1.0", {}), "2.1.0": release("v2.1", {"db/main.tf": V2}), "3.0.0": "nowhere"}
    module_registry.modules["acme/db/aws"] = {version: each.replace("//db", "") for version, each in tags.items()}
    module_registry.answers_in_body = answers_in_body
    source = f"{module_registry.host}/acme/db/aws//db"
    review = reviewed(call(source, "1.0.0"), call(source, "~> 2.0"))
    assert changed(review) == BUCKET_REMOVED
    assert ("loss/removed", "prod/main.tf", 4) in findings(review)


def test_a_registry_points_to_an_archive(reviewed, module_registry):
    for version, text in {"1.0.0": V1, "2.0.0": V2}.items():
        with zipfile.ZipFile(content := io.BytesIO(), "w") as archive:
            archive.writestr(f"db-{version}/main.tf", text)
        module_registry.files[f"/get/{version}"] = content.getvalue()
        module_registry.modules.setdefault("acme/db/aws", {})[version] = f"/get/{version}//*?archive=zip"
    source = f"{module_registry.host}/acme/db/aws"
    assert changed(reviewed(call(source, "1.0.0"), call(source, "2.0.0"))) == BUCKET_REMOVED


def test_terragrunt_fetches_its_source(reviewed, release, module_registry):
    module_registry.modules["acme/db/aws"] = {"2.0.0": None}
    path, unit = "prod/db/terragrunt.hcl", 'inputs = { name = "shop" }\nterraform {\n  source = "%s"\n}\n'
    old, module_registry.modules["acme/db/aws"]["2.0.0"] = release("v1.0", {}), release("v2.0", {"db/main.tf": V2})
    review = reviewed({path: unit % old}, {path: unit % f"tfr://{module_registry.host}/acme/db/aws?version=2.0.0"})
    assert (changed(review), review.complete) == ([("aws_s3_bucket.backups", "removed")], True)
    assert findings(review) == [("loss/removed", path, 3)]


@pytest.mark.parametrize(
    ("constraint", "chosen"),
    [
        ("", "2.0.0"),
        ("1.2", "1.2.0"),
        ("= v1.2.5", "1.2.5"),
        ("~> 1.2", "1.10.0"),
        ("~>1.2.0", "1.2.5"),
        ("~> 1", "2.0.0"),
        (">= 1.2, < 2, != 1.10.0", "1.2.5"),
        ("<= 1.2", "1.2.0"),
        ("3.0.0-rc1", "3.0.0-rc1"),
        ("> 2", None),
        ("latest", None),
    ],
)
def test_version_constraints(constraint, chosen):
    assert newest_allowed(constraint, ["1.2.0", "1.2.5", "1.10.0", "2.0.0", "3.0.0-rc1"]) == chosen


@pytest.mark.parametrize(
    ("written", "is_named"),
    [
        ("acme/db/aws", True),
        ("acme/db/aws//modules/a", True),
        ("tfr:///acme/db/aws?version=1.0.0", True),
        ("tfr://registry.terraform.io/acme/db/aws", True),
        ("acme/db/awsx", False),
        ("other.example/acme/db/aws", False),
    ],
)
def test_a_short_address_names_a_module_of_the_public_registry(written, is_named):
    mentions = FileMentions({"main.tf": f'source = "{written}"'.encode()})
    assert mentions.names(registry_module("acme/db/aws")) == is_named
