import pytest

from tests.integrations.kubernetes.rules.judging import judge, manifest, new_violations


@pytest.mark.parametrize(
    ("kind", "fields", "field"),
    [
        ("Secret", "stringData: {password: hunter22}", "stringData.password"),
        ("Secret", "data: {password: aHVudGVyMjI=}", "data.password"),
        ("Secret", "stringData: {stripe: 9fK2hunter22Lq7ZxB4}", "stringData.stripe"),
        (
            "Secret",
            'stringData: {.dockerconfigjson: \'{"auths": {"r": {"auth": "hunter22"}}}\'}',
            "stringData..dockerconfigjson",
        ),
        ("Thing", "env: [{name: DB_PASSWORD, value: hunter22}]", "env.0.value"),
        ("Thing", "env: {SECRET_KEY: hunter22}", "env.SECRET_KEY"),
        ("Thing", "args: [--password=hunter22]", "args.0"),
        ("Thing", "args: [--api-key, hunter22]", "args.1"),
        ("Thing", "run: cli --token hunter22 sync", "run"),
        ("Thing", "url: 'postgres://app:hunter22@db/shop'", "url"),
        ("Thing", "oidc: {clientSecret: hunter22}", "oidc.clientSecret"),
        ("Thing", "password: 12345678", "password"),
        ("Thing", "header: Bearer hunter22hunter22", "header"),
        ("ConfigMap", 'data: {app.ini: "[db]\\npassword = hunter22\\nport = 1"}', "data.app.ini"),
        ("ConfigMap", "data: {dsn: 'Server=db;Password=hunter22;Port=1'}", "data.dsn"),
    ],
)
def test_a_secret_is_found_and_never_repeated(kind, fields, field):
    resource = manifest(kind, fields)
    assert judge(None, resource) == [f"secrets/clear-text high {field}"]
    assert "hunter22" not in repr(new_violations(None, resource))


@pytest.mark.parametrize(
    ("kind", "fields"),
    [
        ("Secret", "data: {password: 'ENC[AES256_GCM,data:abc,type:str]'}, sops: {mac: x}"),
        ("Secret", "data: {password: <generated>, token: ''}"),
        ("Secret", "stringData: {username: app, host: db-1.eu-west-1.example.com, port: '5432', mode: verify-full}"),
        ("Secret", 'stringData: {config.yaml: "route:\\n  receiver: none\\npassword_file: /etc/pw"}'),
        ("Secret", "stringData: {password: '${DB_PASSWORD}', token: '{{ .token }}', url: 'redis://:$(PW)@cache'}"),
        ("SealedSecret", "spec: {encryptedData: {password: AgBy3i4OJSWK}}"),
        ("ExternalSecret", "spec: {data: [{secretKey: api-token, remoteRef: {key: shop/api}}]}"),
        ("Thing", "existingSecret: db1x9, tls: {secret: shop-tls}, secretKeys: {adminPassword: admin-password}"),
        ("Thing", "envFromSecret: {DB_PASSWORD: db/password}"),
        ("Thing", "env: [{name: TOKEN, value: /var/run/token}, {name: USE_PASSWORD, value: 'true'}]"),
        ("Thing", "args: [--password, --verbose, --token-ttl=5m]"),
        ("Thing", "annotations: {checksum/secret: 9f86d081884c7d659a2feaa0c55ad015}"),
        ("Thing", "password: $2b$10$abcdefghijklmnopqrstuv, clientSecret: $oidc.secret"),
        (
            "ConfigMap",
            'data: {run: "TOKEN=$(cat f)\\ntoken = read(f)\\npassword = args.password\\n# token: the one to use"}',
        ),
        ("CustomResourceDefinition", "spec: {example: {password: hunter22}}"),
    ],
)
def test_what_is_no_secret(kind, fields):
    assert judge(None, manifest(kind, fields)) == []


@pytest.mark.parametrize(
    ("value", "severity"),
    [
        ("ghp_" + "a1B2" * 9, "critical"),
        ("-----BEGIN " + "PRIVATE KEY-----" + " MIIEvQIBADANBgkqhkiG" * 4, "critical"),
        ("changeme", "medium"),
        ("test-token", "medium"),
    ],
)
def test_severity_follows_certainty(value, severity):
    assert judge(None, manifest("Thing", f"token: '{value}'")) == [f"secrets/clear-text {severity} token"]


def test_a_changed_secret_is_new_and_a_moved_one_is_not():
    before = manifest("Thing", "env: [{name: PASSWORD, value: hunter22}]")
    assert judge(before, manifest("Thing", "env: [{name: A}, {name: PASSWORD, value: hunter22}]")) == []
    assert judge(before, manifest("Thing", "env: [{name: PASSWORD, value: hunter23}]")) == [
        "secrets/clear-text high env.0.value"
    ]
