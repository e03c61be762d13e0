"""What is secret because of another file, and which new secrets a review reports."""

import pytest

from tests.samples import archive, deployment, dump, manifest

CHART = {"c/Chart.yaml": "apiVersion: v2\nname: c\nversion: 0.1.0\n"}
HELPERS = '{{- define "c.url" -}}\nsmtp://{{ .Values.mail.relay }}\n{{- end }}\n'
VALUES = "mail:\n  relay: sunshine\n  port: 2525\n  greeting: hello\n"
HEX = "9f86d081884c7d65" + "a3bf4f1b2b0b822c"
TOKEN = "ghp_" + "a1B2" * 9
KEY = "-----{0} RSA {1}-----\n{2}\n-----END RSA {1}-----\n".format("BEGIN", "PRIVATE KEY", "A" * 34)


def shown(workspace, path):
    return "\n".join(workspace.main.lines(path))


@pytest.mark.parametrize("path", ["c/values.yaml", "envs/prod/c.yaml"])
@pytest.mark.parametrize(
    "data",
    [
        "a: {{ .Values.mail.relay | sha256sum }}\n  b: {{ .Values.mail.port }}",
        'a: {{ index .Values "mail" "relay" }}',
        "{{- with .Values.mail }}\n  a: {{ .relay }}\n  {{- end }}",
        "{{- $mail := .Values.mail }}\n  a: {{ $mail.relay }}",
        'a: {{ include "c.url" . }}',
    ],
)
def test_a_value_that_a_chart_puts_into_a_secret(workspace_of, data, path):
    templates = {"c/templates/s.yaml": f"kind: Secret\nstringData:\n  {data}\n", "c/templates/_h.tpl": HELPERS}
    workspace = workspace_of(CHART | templates | {path: VALUES})
    assert shown(workspace, path) == VALUES.replace("sunshine", "[redacted]").strip()


def test_a_value_that_a_packaged_dependency_puts_into_a_secret(workspace_of):
    template = "kind: Secret\nstringData:\n  a: {{ .Values.relay }}\n"
    files = CHART | {"c/charts/mail-1.2.0.tgz": archive({"mail/templates/s.yaml": template}), "c/values.yaml": VALUES}
    assert shown(workspace_of(files), "c/values.yaml") == VALUES.replace("sunshine", "[redacted]").strip()


def test_a_config_in_a_secret_keeps_its_settings_readable(workspace_of):
    template = "kind: Secret\nstringData:\n  config: {{ toYaml .Values.config | quote }}\n"
    values = "config:\n  route:\n    receiver: pager\n    relay: Winter2031!\n"
    workspace = workspace_of(CHART | {"c/templates/s.yaml": template, "c/values.yaml": values})
    assert shown(workspace, "c/values.yaml") == values.replace("Winter2031!", "[redacted]").strip()


@pytest.mark.parametrize(
    "module",
    [
        'variable "relay" {\n  sensitive = true\n}\n',
        'resource "aws_secretsmanager_secret_version" "a" {\n  secret_string = "x:${var.relay}"\n}\n',
        'resource "aws_db_instance" "a" {\n  password = var.relay\n}\n',
        'variable "inner" {\n  sensitive = true\n}\nmodule "m" {\n  inner = var.relay\n}\n',
    ],
)
def test_a_tfvars_line_that_ends_in_a_secret(workspace_of, module):
    workspace = workspace_of({"tf/main.tf": module, "env/prod.tfvars": 'relay = "sunshine"\nsize = "large"\n'})
    assert shown(workspace, "env/prod.tfvars") == 'relay = [redacted]\nsize = "large"'


def test_only_a_secret_generators_files_are_hidden(workspace_of):
    generators = "secretGenerator: [{name: a, envs: [../a.env]}]\nconfigMapGenerator: [{name: b, envs: [b.env]}]\n"
    workspace = workspace_of({"k/kustomization.yaml": generators, "a.env": "A=sunshine\n", "k/b.env": "A=sunshine\n"})
    assert (shown(workspace, "a.env"), shown(workspace, "k/b.env")) == ("A=[redacted]", "A=sunshine")


def test_a_secret_that_looks_like_a_digest_is_hidden_in_other_files(workspace_of):
    secret = dump(manifest("Secret", "a", stringData={"relay": HEX}))
    workspace = workspace_of({"a.yaml": secret, "notes.md": f"Use {HEX}, not {HEX[::-1]}."})
    assert shown(workspace, "notes.md") == f"Use [redacted], not {HEX[::-1]}."


def test_an_unchanged_secret_is_hidden_where_a_change_repeats_it(reviewed):
    base = {"api/s.yaml": dump(manifest("Secret", "a", stringData={"relay": HEX})), "api/d.yaml": deployment()}
    review = reviewed(base, {"api/d.yaml": deployment(args=["send", HEX])})
    assert review.changes and HEX not in review.model_dump_json()


@pytest.mark.parametrize(
    ("path", "text", "severities"),
    [
        ("k8s/prod/.env", f"DB_PASSWORD=sunshine\nPORT=80\nA={TOKEN}\n", ["critical", "high"]),
        ("k8s/prod/tls.key", KEY, ["critical"]),
        ("src/client.py", f'password = "sunshine"\nconnect("{TOKEN}")\n', ["critical"]),
        ("README.md", "password: sunshine\n", []),
        (".env.example", "DB_PASSWORD=sunshine\n", []),
        (".env", "SESSION=" + "Zq7x01Kp4wVt9\nDB_PASSWORD=${FROM_VAULT}\n", []),
        ("api/d.yaml", f"# {TOKEN}\n{deployment()}", ["critical"]),
    ],
)
def test_a_secret_that_nothing_renders(reviewed, path, text, severities):
    review = reviewed({"a.txt": ""}, {path: text})
    found = [each for each in review.findings if each.rule == "secrets/clear-text"]
    assert [(each.path, each.severity) for each in found] == [(path, each) for each in severities]
    assert not found or path not in review.ignored


def test_a_secret_that_only_moves_is_not_new(reviewed):
    assert not reviewed(
        {"a/.env": "DB_PASSWORD=sunshine\n"}, {"a/.env": None, "b/.env": "DB_PASSWORD=sunshine\n"}
    ).findings


@pytest.mark.parametrize(
    ("setting", "code"),
    [("auth.secret=api-creds-v2", 0), ("amqp.routingKey=orders.paid", 0), ("mail.relay=moonlight", 2)],
)
def test_a_plan_may_set_a_name_but_no_secret(cli, checkout, monkeypatch, setting, code):
    template = "apiVersion: v1\nkind: Secret\nmetadata: {name: a}\nstringData:\n  a: {{ .Values.mail.relay }}\n"
    values = VALUES + "auth:\n  secret: api-creds\namqp:\n  routingKey: orders.created\n"
    checkout.commit(CHART | {"c/templates/s.yaml": template, "c/values.yaml": values})
    monkeypatch.chdir(checkout.path)
    done = cli("plan", f"set {setting} in c/values.yaml")
    assert (done.code, "never holds a secret" in done.err) == (code, bool(code))


def test_a_secret_that_breaks_its_values_file_is_not_quoted_in_the_error(reviewed):
    template = "apiVersion: v1\nkind: Secret\nmetadata: {name: a}\nstringData:\n  a: {{ .Values.password }}\n"
    base = CHART | {"c/templates/s.yaml": template, "c/values.yaml": "password: ''\n"}
    review = reviewed(base, {"c/values.yaml": "password: '*Winter2031frost'\n"})
    assert review.not_reviewed and "Winter2031frost" not in review.model_dump_json()


def test_a_translated_label_is_no_finding(reviewed):
    labels = dump(manifest("ConfigMap", "labels", data={"password": "Mot de passe"}))
    assert not reviewed({"api/d.yaml": deployment()}, {"api/labels.yaml": labels}).findings
