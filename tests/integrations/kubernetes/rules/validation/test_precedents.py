"""A custom object with no schema is judged by the repository's others of its kind."""

import pytest
import yaml

from tests.samples import dump, manifest

USUAL = "{refreshPolicy: Periodic, hosts: [a], source: {path: a}, httpPort: 80, labels: {team: a}}"
EDITED = "apps/edited/widget.yaml"


def widget(name, spec):
    return dump(manifest("Widget", name, "example.com/v1", spec=yaml.safe_load(spec)))


BASE = {f"apps/{name}/widget.yaml": widget(name, USUAL) for name in "abc"} | {EDITED: widget("edited", "{size: 1}")}


@pytest.mark.parametrize(
    ("spec", "rule", "suggestion"),
    [
        ("{refreshPolcy: Periodic}", "invalid/unknown-field", "refreshPolicy: Periodic"),
        ("{source: {paht: b}}", "invalid/unknown-field", "path: b"),
        ("{refreshPolicy: periodic}", "invalid/value", "refreshPolicy: Periodic"),
        ("{hosts: a}", "invalid/type", ""),
    ],
)
def test_a_slip_away_from_what_is_in_use(reviewed, spec, rule, suggestion):
    (found,) = reviewed(BASE, {EDITED: widget("edited", spec)}).findings
    assert (found.rule, found.severity, (found.suggestion or "").strip()) == (rule, "medium", suggestion)


def test_what_may_as_well_be_right_is_no_finding(reviewed):
    spec = "{refreshPolicy: OnChange, sources: [a], host: a, httpsPort: 443, labels: {teams: b}, colour: red}"
    assert reviewed(BASE, {EDITED: widget("edited", spec)}).findings == []


def test_the_cure_of_a_misspelling_is_no_finding(reviewed):
    base = {EDITED: widget("edited", "{refreshPolcy: Periodic}")}
    assert reviewed(base, {EDITED: widget("edited", "{refreshPolicy: Periodic}")}).findings == []
