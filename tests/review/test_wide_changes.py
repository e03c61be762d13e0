"""A change that reaches many targets: what it costs, and how it reads."""

from pathlib import Path

import pytest

from mergeops.apps import trace
from mergeops.cli.review import print_review
from mergeops.report.reviews import summary_comment
from mergeops.report.split import LIMIT
from mergeops.review.result import Change, ChangedField, Finding, NotReviewed, Review
from tests import fleets
from tests.harness import assert_matches_file
from tests.renderer_runs import renderer_runs  # noqa: F401
from tests.samples import application, dump, manifest

EXPECTED = Path(__file__).parent / "expected"
COMMITS = {"base": "a" * 40, "head": "b" * 40}
ENVIRONMENTS = ("dev", "staging", "production")


def comment(review):
    return summary_comment(review.model_copy(update=COMMITS), "https://github.com/acme/infra")


@pytest.fixture
def printed(capsys):
    def text(review):
        print_review(review)
        return capsys.readouterr().out.strip()

    return text


def test_a_shared_chart_is_told_once_with_production_first_and_its_outliers_apart(reviewed, printed):
    fleet = fleets.of_releases(21)
    template, own = f"{fleets.CHART}/templates/deployment.yaml", "tenants/tenant005/production/values.yaml"
    service_name = "          env:\n            - {name: SERVICE, value: {{ .Release.Name }}-web}\n"
    change = {
        template: fleet.files[template].replace("          env:\n", service_name),
        own: fleet.files[own] + "service:\n  type: LoadBalancer\n",
    }
    review = reviewed(fleet.files, fleet.change | change)
    assert len({(each.app, each.environment) for each in review.changes}) == 21
    assert_matches_file(comment(review), EXPECTED / "wide_change.md")
    assert_matches_file(printed(review), EXPECTED / "wide_change.txt")


def two_switches(count):
    """Even targets take one key of a shared chart, and odd targets the other. No line spells the rendered field."""
    spec = "{hostNetwork: {{ eq (get .Values .Values.uses) \"open\" }}, containers: [{name: a, image: 'a:1'}]}"
    files = {
        "chart/Chart.yaml": dump({"apiVersion": "v2", "name": "api", "version": "1.0.0"}),
        "chart/templates/pod.yaml": dump(manifest("Pod", "api")) + f"spec: {spec}\n",
        "chart/values.yaml": "first: shut\nsecond: shut\n",
    }
    for number in range(count):
        helm = {"valuesObject": {"uses": ("first", "second")[number % 2]}}
        files[f"apps/{number}.yaml"] = application(f"app{number}", f"team{number}", path="chart", helm=helm)
    return files


def test_a_finding_is_traced_in_each_target_even_when_no_more_fields_are(reviewed, monkeypatch):
    monkeypatch.setattr(trace, "MAX_PLAIN_EXPERIMENTS", 0)
    review = reviewed(two_switches(6), {"chart/values.yaml": "first: open\nsecond: open\n"})
    assert {each.line: each.targets for each in review.findings} == {
        1: ["app0", "app2", "app4"],
        2: ["app1", "app3", "app5"],
    }


def test_fields_with_no_finding_cost_a_bounded_number_of_renderings(reviewed, monkeypatch, renderer_runs):  # noqa: F811
    monkeypatch.setattr(trace, "MAX_PLAIN_EXPERIMENTS", 2)
    files = two_switches(5) | {"chart/values.yaml": "first: open\nsecond: open\n"}
    review = reviewed(files, {"chart/values.yaml": "first: shut\nsecond: shut\n"})
    assert len(review.changes) == 5
    assert len(renderer_runs.programs) == 2 * 5 + 2


def changed(app, environment, before, after, name=None, path="spec.replicas"):
    where = {"app": app, "environment": environment, "namespace": app, "kind": "Deployment", "name": name or app}
    return Change(**where, change="modified", fields=[ChangedField(path=path, before=before, after=after)])


def finding(app, environment, message, **fields):
    place = {"path": f"apps/{app}/{environment}.yaml", "line": 3, "resource": f"Deployment/{app}"}
    fields = {"rule": "pods/privileged", "severity": "high", "targets": [f"{app} in {environment}"], **fields}
    return Finding(message=message, **place, **fields)


def test_the_many_values_of_one_field_get_a_line_each_with_production_first(printed):
    changes = [changed(f"app{n}", each, 2, 3) for n in range(20) for each in ENVIRONMENTS]
    changes += [changed(f"odd{n}", "production" if n == 4 else "dev", 2, 10 + n) for n in range(6)]
    lines = printed(Review(**COMMITS, changes=changes)).split("\n")
    assert lines[2] == "All but 6 of the 66 targets"
    start = lines.index("  ~ Deployment/<app> spec.replicas changes in 6 different ways:")
    assert lines[start - 1] == "Only odd4 in production; odd0, odd1, odd2, odd3, odd5 in dev"
    assert lines[start + 1 : start + 3] == ["      odd4 in production: 2 -> 14", "      odd0 in dev: 2 -> 10"]


def test_what_most_targets_share_is_open_and_so_are_the_first_outliers():
    changes = [changed(f"app{n}", "prod", 2, 3) for n in range(40)]
    changes += [changed(f"app{n}", "prod", "a", "b", "shared", "spec.tier") for n in range(10)]
    changes += [changed(f"app{n}", "prod", 0, 1, "own", f"spec.key{n}") for n in range(9)]
    headings = [line for line in comment(Review(**COMMITS, changes=changes)).split("\n") if "<summary>" in line]
    assert "40 apps in prod" in headings[0]
    assert [" open>" in each for each in headings] == [True, False, *[True] * 7, False, False]


def test_one_new_value_in_objects_of_many_names_is_one_row_that_keeps_each_path(printed):
    paths = ("spec.containers[name=proxy].image", "spec.initContainers[name=proxy].image")
    changes = [changed(f"app{n}", "prod", "proxy:1", "proxy:2", f"worker{n}", paths[n % 2]) for n in range(6)]
    assert printed(Review(**COMMITS, changes=changes)).split("\n")[3:] == [
        "  ~ Deployment/worker0, Deployment/worker1, Deployment/worker2 and 3 more ….image: proxy:1 -> proxy:2",
        *(f"      at {path}" for path in paths),
    ]


def test_the_same_finding_on_600_lines_is_one_item_and_hides_no_other(printed):
    same = [finding(f"app{n}", each, f"Container app{n} is privileged.") for n in range(200) for each in ENVIRONMENTS]
    other = finding("zebra", "production", "Container sidecar is privileged.")
    gaps = [NotReviewed(path="base/a.yaml", reason=f"app{n} could not be rendered.") for n in range(200)]
    gaps.append(NotReviewed(path="base/a.yaml", reason="A plugin reads it."))
    review = Review(**COMMITS, findings=[*same, other], not_reviewed=gaps)
    text = comment(review)
    assert text.count("- **High**") == 2
    assert "[`apps/app0/production.yaml:3`]" in text.split("\n")[2]
    assert "The same on 599 more lines" in text
    assert "600 targets: 200 in production, 200 in dev, 200 in staging" in text
    assert "The same for 199 more apps.\n- `base/a.yaml`: A plugin reads it." in text
    assert len(printed(review).split("\n")) < 20


def test_a_comment_in_which_nothing_folds_keeps_every_part_within_githubs_limit():
    findings = [finding("api", "prod", f"Problem {n}: {'word ' * 60}", rule=f"rule/{n}") for n in range(600)]
    gaps = [NotReviewed(path=f"file{n}.yaml", reason="word " * 200) for n in range(600)]
    changes = [changed(f"app{n // 40}", "prod", "a" * 150, "b" * 150, path=f"key{n}") for n in range(3000)]
    text = comment(Review(**COMMITS, findings=findings, not_reviewed=gaps, changes=changes))
    assert len(text.encode()) < LIMIT
    for part in ("more findings, none of them more severe", "**Not reviewed**", "more groups of changes", "<sub>head"):
        assert part in text
