import random
from base64 import b64encode

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mergeops.secrets.redactor import Redactor

S = "s3cr3tV4lu3s3cr3tV4lu3"
PEM = "-----{} RSA PRIVATE KEY-----"
KEY_KINDS = ("", "RSA ", "EC ", "OPENSSH ")

SECRETS = [
    f"password: {S}",
    f"  - adminPassword: '{S}'  # rotate",
    f"password: correct horse {S}",
    f"password: &shared {S}",
    f"password:\n  {S}",
    f"# password: {S}",
    f"client_secret: |\n  first\n  {S}\nnext: 1",
    f'db_password = "{S}"',
    f"export API_KEY={S}",
    f'{{"user": "app", "apiKey":"{S}"}}',
    f'args: ["--password={S}"]',
    f'dsn: "host=db password={S} sslmode=require"',
    f"env:\n- name: DB_PASSWORD\n  value: {S}",
    f"env:\n  - value: {S}\n    name: API_TOKEN",
    f"# - name: DB_PASSWORD\n#   value: {S}",
    f"env: [{{name: DB_PASSWORD, value: {S}}}]",
    f'{{\n  "name": "DB_PASSWORD",\n  "value": "{S}"\n}}',
    f"kind: Secret\ndata:\n  anything: {S}",
    f"data:\n  anything: {S}\nkind: Secret",
    f"kind: Secret\r\nstringData:\r\n  config.ini: |\r\n    [main]\r\n    # {S}\r\n    {S}\r\n",
    f"kind: Secret\nstringData:\n{{{{- if .Values.x }}}}\n  url: {S}\n{{{{- end }}}}",
    f"kind: Secret\nstringData: {{url: {S}}}",
    f'kind: Secret\nstringData:\n  config: \'{{"url": "{S}"}}\'',
    f"kind: List\nitems:\n- kind: Secret\n  data:\n    url: {S}",
    f'{{"kind":"Secret","data":{{"url":"{S}"}}}}',
    f'{{\n  "kind": "Secret",\n  "data": {{\n    "url": "{S}"\n  }}\n}}',
    f"secretGenerator:\n- name: db\n  literals:\n  - URL={S}",
    f'variable "db_password" {{\n  default = "{S}"\n}}',
    f'resource "kubernetes_secret" "db" {{\n  data = {{\n    url = "{S}"\n  }}\n}}',
    f"postgres://app:{S}@db.example.com/shop",
    f"redis://:{S}@cache",
    f"GET https://example.com/v1?q=1&key={S} failed",
    f"Authorization: Bearer {S}",
    f"{PEM.format('BEGIN')}\n{S}\n{PEM.format('END')}",
    f"{PEM.format('BEGIN')}\n{S}",
    f"use ghp_{S} here",
    f"ghs_12345_eyJhbGciOiJSUzI1NiJ9.{S}.{S}",
    f"sk-ant-api03-{S}",
    *(f"key: {b64encode(f'-----BEGIN {kind}PRIVATE KEY---'.encode()).decode()}{S}" for kind in KEY_KINDS),
    f"https://{S}{S}@sentry.example.com/1",
    f"https://discord.com/api/webhooks/1/{S}",
    f"curl -s -u admin:{S} https://example.com",
    f"helm repo add x --password '{S}'",
    f"ENV DB_PASSWORD {S}",
    f"DB_PASSWORD ?= {S}",
    f'secret_string = "{S}"',
    f"password_hash: {S}",
    f"password: !!str {S}",
    f"password: !{S} # rotate",
    f'password = base64encode("{S}")',
    f'password = sensitive("{S}")',
    f"amqp://app:a/{S}@queue",
    f"password: the {S}",
    f"password = <<EOT\n{S}\nEOT",
    f'{{"kind": "Secret", "stringData": {{"a": "x}}{S}"}}}}',
    f"Password: {S} is set here [a.yaml:3]",
    f"why does the password: {S} not work?",
]

INNOCENT = [
    "peer: /ip4/192.0.2.1/tcp/4001/p2p/QmaCpDMGvV2BGHeYERUEnRQAwe3N8SzbUtfsmvsqQLuvuJ",
    "credentials = { for k, v in var.accounts : k => v.id }",
    "kind: ExternalSecret\nspec:\n  data:\n    - secretKey: htpasswd",
    "secrets:\n  - billing-sender-email\n  - ledger-gateway-descriptor",
    "user: admin\namiFamily: AmazonLinux2023\nimage: WindowsServer2022",
    "auth: oidc\nimage: library/postgres16",
    "if: ${{ secrets.TOKEN || 'not-set' }}",
    "existingSecret: orders-db",
    "secretName: checkout-tls",
    "automountServiceAccountToken: false",
    'password: ""',
    "password: {{ .Values.password | quote }}",
    "token: ${{ secrets.GITHUB_TOKEN }}",
    "password = var.db_password",
    "password = random_password.db.result",
    "password: ENC[AES256_GCM,data:abc,type:str]",
    "volumes:\n- name: tls\n  secret:\n    secretName: tls",
    "- name: DB_PASSWORD\n  valueFrom:\n    secretKeyRef: {name: db, key: password}\n- name: PORT\n  value: '80'",
    "kind: Secret\nmetadata:\n  name: db\n---\nkind: ConfigMap\ndata:\n  level: debug",
    "kind: ConfigMap\ndata:\n  level: debug\nsource:\n  kind: Secret",
    "postgres://app:${PASSWORD}@db/shop",
    "https://example.com:8443/users/@me",
    "oci://registry.example.com:5000/api@sha256:abc",
    "ServiceToken: !GetAtt Helper.Arn",
    "password: &shared <set-in-encrypted-values>",
    "client_secret: $__env{OIDC_CLIENT_SECRET}",
    "-e CLIENT_SECRET=$${CLIENT_SECRET}",
    'api_key = os.environ["API_KEY"]',
    "client_key = base64decode(module.talos.client_key)",
    "GOOGLE_APPLICATION_CREDENTIALS: /etc/gcp/key.json",
    "login --password $PASSWORD --password-stdin, or the --password flag",
    "- Password: read from the Secret `db` [a.yaml:3]",
    "Token: comes from Vault since [commit 1a2b3c4].",
    "/mergeops rotate the secret: which apps use it?",
    "/mergeops why does it log invalid token: expired?",
    "max_tokens: 1000\ntopologyKey: zone",
]


@pytest.mark.parametrize("text", SECRETS)
def test_secrets_go_and_lines_stay(text):
    redacted = Redactor().text(text)
    assert S not in redacted
    assert redacted.count("\n") == text.count("\n")


@pytest.mark.parametrize("text", INNOCENT)
def test_references_and_settings_stay(text):
    assert Redactor().text(text) == text


def test_a_password_may_start_with_a_dollar():
    assert Redactor().text('password: "$ummerRain"') == "password: [redacted]"


def test_key_names_show():
    assert Redactor().text("kind: Secret\ndata:\n  url: abc\ntype: Opaque") == (
        "kind: Secret\ndata:\n  url: [redacted]\ntype: Opaque"
    )


def test_configured_credentials_go_wherever_they_are():
    assert Redactor(["plain words"]).json({"a": ["say plain words", 1]}) == {"a": ["say [redacted]", 1]}


@given(st.lists(st.sampled_from([*SECRETS, *INNOCENT, "", "  ", "-", "#", "---", "{{", '"']), max_size=8))
def test_line_numbers_always_survive(pieces):
    text = "\n".join(pieces)
    assert Redactor().text(text).count("\n") == text.count("\n")


def test_generated_pod_names_stay_readable():
    seeded, alphabet = random.Random(1), "bcdfghjklmnpqrstvwxz2456789"
    for _ in range(2000):
        pod = f"web-{''.join(seeded.choices(alphabet, k=10))}-{''.join(seeded.choices(alphabet, k=5))}"
        for text in (f"Pod/{pod} is not ready", f"{pod}: CrashLoopBackOff"):
            assert Redactor().text(text) == text
