"""Each expected value is also what Flux's own envsubst package gives."""

import pytest

from mergeops.integrations.flux.render.envsubst import SubstitutionError
from mergeops.integrations.flux.render.substitution import Expansion, Variable, Variables

VALUES = {"host": "api.eu.example", "word": "Größe", "empty": "", "two": "2", "path": "a/b/c"}
EXPANSIONS = {
    "${host} $host ${none}!": "api.eu.example $host !",
    "$${host} $$${two} $$ $": "${host} $2 $ $",
    "${none:-${empty:=x-${two}}}": "x-2",
    "${two:-${none}} ${none=a$$b}": "2 a$$b",
    "${two:+other} ${none:+other} ${none:?oops}": "2 other oops",
    "${#host} ${#word} ${#none}": "14 7 0",
    "${host^} ${word^^} ${word,} ${word,^}": "Api.eu.example GRÖßE größe Größe",
    "${host:4} ${host:4:2} ${host:${two}:1} ${host:40} ${host:x}": "eu.example eu i  api.eu.example",
    "${host#*.} ${host##*.} ${host%.*} ${host%%.*}": "eu.example example api.eu api",
    "${path##*/} ${host#[a-c]?} ${host%[e]} ${host#[}": "c i.eu.example api.eu.example api.eu.example",
    "${host/./-} ${host//./-} ${host//./} ${host/*/x}": "api-eu.example api-eu-example apieuexample api.eu.example",
    "${host/#api/www} ${host/%example/test} ${host/#api/}": "www.eu.example api.eu.test api.eu.example",
    r"${path//\//_}": "a_b_c",
}
REFUSED = ["${}", "${host", "${a.b}", "${list[0]}", "${none-x}", "${host#}", "${host/a}", "${host:4:-2}", "${a:-b${}"]


def expanded(text):
    return Expansion(text, Variables(tuple(Variable(*each) for each in VALUES.items()))).text


@pytest.mark.parametrize("text", EXPANSIONS)
def test_expansion(text):
    assert expanded(text) == EXPANSIONS[text]


@pytest.mark.parametrize("text", REFUSED)
def test_what_flux_refuses(text):
    with pytest.raises(SubstitutionError):
        expanded(text)


@pytest.mark.parametrize(
    ("text", "limit"),
    [("${a:-" * 40 + "}" * 40, "nested more than"), ("${host//e/" * 20 + "x" + "}" * 20, "more than 3,000,000")],
)
def test_input_past_a_limit_is_refused(text, limit):
    with pytest.raises(SubstitutionError, match=limit):
        expanded(text)
