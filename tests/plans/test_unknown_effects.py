"""A plan is low risk only where its whole effect was seen."""

import pytest

from tests.review.test_coverage import DATABASE, HELMWAVE, POLICY, TERRAMATE
from tests.samples import chart, deployment


@pytest.fixture
def plan(cli, checkout):
    def run(files, *request):
        checkout.commit(files)
        return cli("plan", *request, "--repo", checkout.path, "--json")

    return run


@pytest.mark.parametrize(
    ("files", "assignment", "level"),
    [
        ({"iam/policy.json": POLICY}, "Statement[0].Action=s3:* in iam/policy.json", "high"),
        ({"dev-tools/settings.yaml": "a: 1\n"}, "a=2 in dev-tools/settings.yaml", "high"),
        ({"envs/prod/settings.json": '{"a": 1}'}, "a=2 in envs/prod/settings.json", "high"),
        ({"envs/dev/settings.json": '{"a": 1}'}, "a=2 in envs/dev/settings.json", "medium"),
        (TERRAMATE, "name=other in live/production.tfvars", "high"),
        (
            {
                "tf/stacks/db/main.tf": DATABASE,
                "tf/vars/check.tf": 'variable "name" {}\n',
                "tf/vars/prod/db.tfvars": 'name = "a"\n',
            },
            "name=b in tf/vars/prod/db.tfvars",
            "high",
        ),
    ],
)
def test_the_risk_of_an_edit(plan, files, assignment, level):
    assert plan(files, f"set {assignment}").json["risk"]["level"] == level


class TestNewKeys:
    def test_one_that_changes_nothing_is_refused_with_the_nearest(self, plan):
        done = plan(
            chart() | {"charts/api/values-dev.yaml": "debug: false\n"}, "set Size=5 in charts/api/values-dev.yaml"
        )
        assert (done.code, "nearest existing keys are size" in done.err) == (2, True)

    def test_it_cannot_hide_behind_an_action_that_works(self, plan, tmp_path):
        path = "charts/api/values.yaml"
        actions = tmp_path / "actions.yaml"
        actions.write_text(
            "".join(f"- {{op: value.set, path: {path}, key: {key}, value: 5}}\n" for key in ("size", "tga"))
        )
        assert "tga is a new key" in plan(chart(), "--actions", actions).err

    def test_one_that_changes_something_is_planned(self, plan):
        done = plan({"k/dev/a.yaml": deployment()}, "set spec.paused=true in k/dev/a.yaml")
        assert (done.json["risk"]["level"], done.json["warnings"]) == ("medium", [])
        (reason,) = done.json["risk"]["reasons"]
        assert reason.endswith("No cluster is in reach.")

    def test_one_whose_consumers_were_not_all_rendered_has_an_unknown_effect(self, plan):
        done = plan(chart() | HELMWAVE, "set Size=5 in charts/api/values.yaml")
        assert (done.json["risk"]["level"], "effect is unknown" in done.json["warnings"][0]) == ("high", True)


def test_an_app_that_another_tool_deploys_is_refused_in_that_tools_name(plan):
    done = plan(chart() | HELMWAVE, "scale api to 3 in staging")
    assert (done.code, "Helmwave" in done.err) == (2, True)


def test_yaml_that_is_called_env_can_be_set_and_a_real_env_file_cannot(plan):
    assert plan(HELMWAVE | {"a.env": 'TAG: "1"\n'}, "set TAG=2 in a.env").json["edited_files"] == ["a.env"]
    assert "not a YAML" in plan({"b.env": "TAG=1\n"}, "set TAG=2 in b.env").err


def test_an_edit_of_a_remote_bases_entry_is_high_risk_in_production(planned):
    overlay = "resources:\n- https://example.com/team/api\nimages:\n- {name: r.io/api, newTag: v2}\n"
    files = {f"api/overlays/{each}/kustomization.yaml": overlay for each in ("staging", "prod")}

    plan = planned(files, {"op": "image.set", "app": "api", "environment": "prod", "image": "v9"}).plan

    assert [each.path for each in plan.not_rendered] == plan.edited_files == ["api/overlays/prod/kustomization.yaml"]
    assert (plan.risk.level, plan.risk.denied) == ("high", False)
    assert plan.blast_radius.targets == ["api in prod"]
