"""Reviews with a scanner. Set CHECKOV to the real program to run the last class too."""

import json
import os

import pytest

from mergeops.apps.render import sandbox
from mergeops.core.settings import load_settings
from mergeops.flows.doctor.programs import check_scanner
from mergeops.integrations.terraform.scanners import scanner
from mergeops.report.sarif import as_sarif
from tests.fakes import checkov
from tests.integrations.terraform.hcl import lines, resource

CHECK = "checkov/CKV_AWS_51"
CONFIG = "skip-check: [CKV_AWS_51]\nexternal-checks-dir: [checks]\n"
SKIPS = "; ".join(f"# {name}:skip=CKV_AWS_51:Trust me" for name in ("checkov", "bridgecrew", "cortex"))


def repository(tags, name="a", more=""):
    return lines(resource("aws_ecr_repository", f'name = "a"; {more}; image_tag_mutability = "{tags}"', name))


SAFE, RISKY = ({"main.tf": repository(tags)} for tags in ("IMMUTABLE", "MUTABLE"))


def summary(findings):
    return [(each.rule, each.severity, f"{each.path}:{each.line}") for each in findings]


@pytest.fixture
def use(monkeypatch):
    def configure(program, **settings):
        monkeypatch.setenv("MERGEOPS_SCANNERS", json.dumps({"checkov": {"program": str(program), **settings}}))

    return configure


@pytest.fixture
def seen(use, tmp_path, monkeypatch):
    """Turns the stand-in on. Gives what its last run was given, or None if there was none."""
    use(checkov.install(tmp_path))
    outputs, run = [], sandbox.run
    monkeypatch.setattr(sandbox, "run", lambda *given, **named: outputs.append(run(*given, **named)) or outputs[-1])
    return lambda: json.loads(outputs[-1])["seen"] if outputs else None


@pytest.mark.usefixtures("seen")
class TestFindings:
    def test_a_check_that_stops_passing_is_reported_on_its_line(self, reviewed):
        review = reviewed(SAFE, RISKY)
        assert summary(review.findings) == [(CHECK, "medium", "main.tf:4")]
        assert "ECR Image Tags are immutable" in review.findings[0].message
        assert review.complete
        assert as_sarif(review)["runs"][0]["tool"]["driver"]["rules"][0]["id"] == CHECK

    def test_only_what_is_new_is_reported(self, reviewed):
        review = reviewed(RISKY, {"main.tf": repository("MUTABLE", "b") + RISKY["main.tf"]})
        assert summary(review.findings) == [(CHECK, "low", "main.tf:4")]
        assert review.findings[0].resource == "aws_ecr_repository.b"

    def test_a_moved_resource_keeps_its_old_faults(self, reviewed):
        moved = lines("moved {; from = aws_ecr_repository.a; to = aws_ecr_repository.b; }; ")
        review = reviewed(RISKY, {"main.tf": repository("MUTABLE", "b", "tags = { a = 1 }") + moved})
        assert (review.findings, len(review.changes)) == ([], 1)

    def test_a_line_with_one_of_our_own_findings_gets_no_second(self, reviewed):
        text = lines(resource("aws_ecr_repository", '# IMMUTABLE; name = "a"'))
        (finding,) = reviewed(
            {"main.tf": text}, {"main.tf": text.replace("# IMMUTABLE", "force_delete = true")}
        ).findings
        assert (finding.rule, finding.also) == ("loss/deletion-protection", [])

    def test_a_waiver_names_the_scanners_id(self, reviewed):
        config = {".github/mergeops.yaml": f"review:\n  waivers:\n    - {{rule: {CHECK}, reason: Tags move here}}\n"}
        review = reviewed(SAFE | config, RISKY)
        assert (review.findings, summary(review.waived)) == ([], [(CHECK, "medium", "main.tf:4")])


class TestWhatItIsGiven:
    def test_a_pull_request_cannot_configure_or_silence_it(self, reviewed, seen, monkeypatch):
        monkeypatch.setenv("CKV_SKIP_CHECK", "CKV_AWS_51")
        change = {".hidden/main.tf": repository("MUTABLE", more=SKIPS), ".checkov.yaml": CONFIG, "checks/a.py": ""}
        review = reviewed({".hidden/main.tf": SAFE["main.tf"]}, change | {".hidden/.checkov.yml": CONFIG})
        assert summary(review.findings) == [(CHECK, "medium", ".hidden/main.tf:6")]
        assert list(seen()["files"]) == ["base0/module0/file0.tf", "head0/module0/file0.tf"]
        assert ":skip=" not in str(seen()["files"])
        assert not any(name.startswith(("CKV_SKIP_CHECK", "MERGEOPS_")) for name in seen()["environment"])

    def test_it_gets_the_changed_root_with_its_modules_and_variables(self, reviewed, seen):
        calls = lines('module "a" { source = "../modules/a" }; module "b" { source = "/srv/elsewhere" }; ')
        base = {"web/main.tofu": calls, "web/production.tfvars": "", "modules/a/main.tf": SAFE["main.tf"]}
        reviewed(base | {"dns/main.tf": repository("MUTABLE", "other")}, {"modules/a/main.tf": RISKY["main.tf"]})
        assert {name: text for name, text in seen()["files"].items() if name.startswith("head")} == {
            "head0/module0/0000.auto.tfvars": "",
            "head0/module0/file0.tf": calls.replace("modules/a", "module1").replace(
                "/srv/elsewhere", "not/downloaded/here"
            ),
            "head0/module1/file0.tf": RISKY["main.tf"],
        }

    def test_it_is_not_started_unless_a_resource_changes(self, reviewed, seen):
        assert reviewed(RISKY, {"main.tf": "# A comment.\n" + RISKY["main.tf"], "README.md": "Hello"}).complete
        assert seen() is None

    def test_it_has_no_part_in_a_plan(self, planned, seen, monkeypatch):
        write = {"op": "file.write", "path": "main.tf", "content": RISKY["main.tf"]}
        with_scanner = planned(SAFE, write)
        monkeypatch.delenv("MERGEOPS_SCANNERS")
        assert (with_scanner.plan.digest, seen()) == (planned(SAFE, write).plan.digest, None)


class TestFailures:
    @pytest.mark.parametrize(
        ("body", "cause"),
        [
            ("raise SystemExit('No module named checkov')", "No module named checkov"),
            ("print('Hello')", "not the JSON"),
            ("print('{}')", "not the JSON"),
            ("import signal; signal.pause()", "took longer than"),
            (None, "is not installed"),
        ],
    )
    def test_the_files_are_not_reviewed_and_doctor_says_why(self, reviewed, use, tmp_path, body, cause):
        program = checkov.install(tmp_path, body) if body else tmp_path / "checkov"
        use(program, timeout_seconds=0.1 if "longer" in cause else 60)
        review = reviewed(SAFE, RISKY)
        (gap,) = review.not_reviewed
        assert (gap.path, review.reviewed, review.complete) == ("main.tf", [], False)
        assert cause in gap.reason
        (result,) = check_scanner("checkov", load_settings().scanners["checkov"])
        assert (result.status, cause in result.detail) == ("failed", True)

    def test_a_file_that_it_cannot_parse_spoils_only_its_own_root(self, reviewed, seen):
        base = {"a/main.tf": SAFE["main.tf"], "b/main.tf": SAFE["main.tf"]}
        review = reviewed(base, {"a/main.tf": RISKY["main.tf"], "b/main.tf": RISKY["main.tf"] + "# UNPARSEABLE\n"})
        assert summary(review.findings) == [(CHECK, "medium", "a/main.tf:4")]
        assert [each.reason for each in review.not_reviewed] == [
            "It was not scanned by checkov. It cannot parse b/main.tf."
        ]

    def test_too_much_is_not_scanned(self, reviewed, seen, monkeypatch):
        monkeypatch.setattr(scanner, "MAX_BYTES", 100)
        assert "come to more than" in reviewed(SAFE, RISKY).not_reviewed[0].reason
        assert seen() is None

    def test_doctor_wants_a_finding_in_its_sample(self, seen):
        (result,) = check_scanner("checkov", load_settings().scanners["checkov"])
        assert (result.status, "finds nothing wrong" in result.detail) == ("failed", True)


@pytest.mark.slow
@pytest.mark.skipif(not os.environ.get("CHECKOV"), reason="set CHECKOV to the program")
class TestTheRealProgram:
    @pytest.fixture(autouse=True)
    def real(self, use):
        use(os.environ["CHECKOV"])

    def test_it_finds_what_is_new_whatever_the_pull_request_says(self, reviewed, tmp_path):
        main = lines(
            'variable "tags" {}; module "a" {; source = "../.modules/a"; for_each = toset(["x"]); tags = var.tags; }; '
            + resource("aws_launch_template", 'metadata_options {; http_tokens = "required"; }')
        )
        module = lines('variable "tags" {}; ') + repository("${var.tags}", more=SKIPS)
        base = {"web/main.tf": main, "web/production.tfvars": 'tags = "IMMUTABLE"\n', ".modules/a/main.tf": module}
        code = f"open({str(tmp_path / 'ran')!r}, 'w')\n"
        change = {"web/main.tf": main.replace("required", "optional"), "web/production.tfvars": 'tags = "MUTABLE"\n'}
        for folder in ("", "web/"):
            change |= {
                f"{folder}.checkov.yaml": CONFIG,
                f"{folder}checks/__init__.py": "",
                f"{folder}checks/a.py": code,
            }
        review = reviewed(base, change)
        assert summary(review.findings) == [
            ("access/instance-metadata", "high", "web/main.tf:9"),
            (CHECK, "medium", "web/production.tfvars:1"),
        ]
        assert review.findings[0].also == []
        assert not (tmp_path / "ran").exists()

    def test_a_root_that_no_check_applies_to_is_reviewed(self, reviewed):
        review = reviewed({"main.tf": 'output "a" { value = 1 }\n'}, {"main.tf": 'output "a" { value = 2 }\n'})
        assert (review.findings, review.not_reviewed) == ([], [])

    def test_doctor_is_content(self):
        (result,) = check_scanner("checkov", load_settings().scanners["checkov"])
        assert result.status == "ok"
