import random
import string

import pytest

from mergeops.secrets.in_value import secret_sign
from mergeops.secrets.places import Place, Storage
from mergeops.secrets.redactor import Redactor
from mergeops.secrets.signs import Sign
from mergeops.secrets.tokens import issued_secrets

GENERATED = "Zq7x" + "01Kp4wVt9"
HEX = "9f86d081884c7d65" * 2


def verdict(path, value, storage=Storage.NONE):
    return secret_sign(Place(tuple(path.split(" ")), storage), value)


def generated(length, alphabet=string.ascii_letters + string.digits, seed=0):
    return "".join(random.Random(seed).choices(alphabet, k=length))


@pytest.mark.parametrize(
    "key",
    ["password", "PGPASSWORD", "bindPW", "DB_PASSWORD_PROD", "api-tokens", "APIKeys", "authtoken", "clientSecret"],
)
def test_some_keys_make_any_literal_a_leak(key):
    assert verdict(key, "sunshine") is Sign.CONFIDENT


@pytest.mark.parametrize("key", ["adminSecret", "credentials", "STRIPE_KEY", "routingKey", "secretKey"])
def test_other_keys_leave_it_to_the_value(key):
    assert verdict(key, GENERATED) is Sign.CONFIDENT
    assert verdict(key, "plum-orchard-lantern") is Sign.WEAK
    assert verdict(key, "grafana-admin") is Sign.NONE


@pytest.mark.parametrize(
    ("path", "value"),
    [
        ("passwordFile", "pw"),
        ("tokenTTL", "forever"),
        ("existingSecret", "db1x9"),
        ("password", "vault:secret/data/db#password"),
        ("password", "op://Shop/Orders database/password"),
        ("API_KEY", "PROD_API_KEY"),
        ("secretKeys adminPassword", "admin-password"),
        ("passwordSecret password", "replicator-password"),
        ("tokens description", "For the nightly job"),
        ("external-secrets resources memory", "64Mi"),
        ("secretKeyRef key", "ED25519_PRIVATE_KEY"),
        ("maxTokens", "4096"),
        ("usePassword", "true"),
        ("Authorization", "Bearer $TOKEN"),
        ("publicKey", GENERATED),
        ("checksum/secret", HEX),
    ],
)
def test_names_references_and_settings_are_no_secrets(path, value):
    assert verdict(path, value) is Sign.NONE


@pytest.mark.parametrize("value", ["true", "5432", "reg.example.com/api:1.2.3"])
def test_switches_ports_and_images_are_hidden_only_in_a_secret(value):
    assert verdict("anything", value, Storage.FEEDS) is Sign.NONE
    assert verdict("anything", value, Storage.STORED)


@pytest.mark.parametrize(
    ("alphabet", "length", "at_least"),
    [
        (string.ascii_letters + string.digits, 16, 96),
        (string.ascii_letters + string.digits, 32, 100),
        (string.ascii_letters + string.digits + "+/", 40, 100),
        (string.ascii_letters + string.digits + "-_", 43, 100),
        (string.ascii_lowercase + string.digits, 24, 98),
        (string.ascii_uppercase + "234567", 32, 98),
        (string.ascii_letters + string.digits + "!#%&*@", 20, 96),
        ("0123456789abcdef", 32, 100),
    ],
)
def test_generated_values_are_hidden_under_any_key(alphabet, length, at_least):
    lines = (f"setting: '{generated(length, alphabet, seed)}'" for seed in range(100))
    assert sum(Redactor().text(line).replace("'", "") == "setting: [redacted]" for line in lines) >= at_least


@pytest.mark.parametrize(
    "text",
    [
        f"image: reg.example.com/api@sha256:{HEX * 2}",
        f"targetRevision: {HEX}01234567",
        f"uses: actions/checkout@{HEX}01234567",
        f"zoneId: {GENERATED}",
        f"tag: {GENERATED}",
        f"caBundle: {generated(80)}",
        f"level=warn trace_id={HEX} pod=api-7d9f8b6c5d-x2k4p",
        f"url: https://search-logs-{generated(26).lower()}.eu-west-2.es.amazonaws.com",
        f"# See https://docs.example.com/document/d/{generated(44)}/edit",
        f"-----BEGIN CERTIFICATE-----\n{generated(64)}\n-----END CERTIFICATE-----",
        f"kind: SealedSecret\nspec:\n  encryptedData:\n    password: {generated(80)}",
        f"password: ENC[AES256_GCM,data:{generated(30)},type:str]",
        "alert: KubeletTooManyPods\npolicy: AmazonEC2ContainerRegistryReadOnly",
        "cannot refresh the token: connection refused",
        "sync \\\n  --github-token=$GITHUB_TOKEN \\\n  --dry-run",
        "$password = New-Password -Length 20",
        'password: "${influxdb-password}"',
        "envSecrets:\n- name: DB_PASSWORD\n  key: orders-db-password",
        "api_key: !env_var RADARR_API_KEY",
        "tokens: dynakube-secret",
    ],
)
def test_digests_ids_and_ciphertext_stay(text):
    assert Redactor().text(text) == text


@pytest.mark.parametrize(
    "template",
    [
        "docker login -u ci -p § registry.example.com",
        "sshpass -p '§' ssh host",
        "openssl pkcs12 -passout pass:§",
        "keytool -list -storepass §",
        "kubectl create secret generic a --from-literal=relay=§",
        "machine example.com login app password §",
        "db:5432:shop:app:§",
        "user app on >§ ~* +@all",
        "ALTER USER app IDENTIFIED BY '§';",
        "url: jdbc:oracle:thin:app/§@db:1521/shop",
        "postgres://app:§@x@db/shop",
        '<property name="db.password" value="§"/>',
        "<name>db.password</name>\n<value>§</value>",
        'msg="{\\"password\\":\\"§\\"}"',
        "password: ${DB_PASSWORD:-§}",
        'password = os.getenv("PW", "§")',
        "'password' => '§',",
        "-Dspring.datasource.password=§",
        "[passwords]\nalice = §",
        'variable "relay" {\n  sensitive = true\n  default   = "§"\n}',
        'set_sensitive {\n  name  = "relay"\n  value = "§"\n}',
        "Parameters:\n  Relay:\n    NoEcho: true\n    Default: §",
        "The admin password is §2031!",
        "password: §\nnote: log in with §",
    ],
)
def test_a_plain_word_is_found_by_what_surrounds_it(template):
    assert "plumorchardlantern" not in Redactor().text(template.replace("§", "plumorchardlantern"))


@pytest.mark.parametrize(
    ("prefix", "length"),
    [("ghp_", 36), ("glpat-", 20), ("npm_", 36), ("sk" + "_live_", 24), ("hvs.", 24), ("dckr_pat_", 27), ("hf_", 34)],
)
def test_a_providers_token_is_sure_wherever_it_stands(prefix, length):
    (found,) = issued_secrets(f"id: {prefix}{generated(length)}")
    assert (found.sign, found.value) == (Sign.CONFIDENT, prefix + generated(length))


def test_a_known_secret_is_hidden_in_each_encoding():
    text = "a+b%2Fc+words YSBiL2Mgd29yZHM= 6120622f6320776f726473"
    assert Redactor(["a b/c words"]).text(text) == "[redacted] [redacted] [redacted]"
