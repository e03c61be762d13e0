import pytest

from mergeops.core.resources import Resource
from tests.integrations.kubernetes.rules.harm import verdicts


def config(name, text):
    return Resource("kubernetes", "ConfigMap", "api", {"data": {name: text}})


@pytest.mark.parametrize(
    ("name", "old", "new", "expected"),
    [
        ("a.json", '{"a": 1}', '{"a": 1,}', ["broken-file high"]),
        ("a.yaml", "a: ${A}", "a: ${A}\n b: c", ["broken-file high"]),
        ("a.toml", None, "a = b", ["broken-file medium"]),
        ("a.json", "{,", "{,,", []),
        ("a.json", "{}", '{"a": ${A}}', []),
        ("a.json", None, '{"a": 1}\n{"a": 2}', []),
        ("a.txt", "{}", "{", []),
    ],
)
def test_embedded_files(name, old, new, expected):
    assert verdicts(config(name, new), old and config(name, old)) == expected


@pytest.mark.parametrize(
    ("text", "is_found"),
    [("db:%!s(<nil>)", True), ("1.048576e+06", True), ("map[a:b]", True), ("1e6", False), ("sitemap[0]", False)],
)
def test_template_residue(text, is_found):
    assert verdicts(config("A", text)) == ["template-residue medium"] * is_found


@pytest.mark.parametrize(
    ("name", "text", "is_found"),
    [
        ("nginx.conf", "server {\n  return 301 https://{{ .Values.domain }}/;\n}", True),
        ("HOST", "{{ .Release.Name }}-db", True),
        ("values.yaml", "host: '{{ .Release.Name }}-db'", False),
        ("config", "{{ if .Values.proxy }}{{ .Values.proxy.image }}{{ end }}", False),
        ("summary", "{{ .Labels.instance }} is down", False),
    ],
)
def test_a_helm_template_that_was_not_expanded(name, text, is_found):
    assert verdicts(config(name, text)) == ["template-residue medium"] * is_found
