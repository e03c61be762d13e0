"""A value under a harmless key goes into a Secret in every way that charts have, and is echoed everywhere else."""

import json
from base64 import b64encode
from urllib.parse import quote_plus

import pytest

from mergeops.apps.render import sandbox
from tests.integrations.helm.stored import revision
from tests.samples import dump, manifest

SECRET = "apiVersion: v1\nkind: Secret\nmetadata: {name: login}\n"
WAYS_IN = {
    "plain": "stringData: {a: {{ VALUE | quote }} }",
    "base64": "data: {a: {{ VALUE | toString | b64enc }} }",
    "address": "data: {a: {{ VALUE | toString | urlquery | printf `amqp://app:%s@mq/` | b64enc }} }",
    "json": "data: {a: {{ dict `x` VALUE | toJson | b64enc }} }",
    "yaml": "data: {a: {{ dict `x` VALUE | toYaml | b64enc }} }",
    "login": "data: {a: {{ printf `me:%v` VALUE | b64enc | dict `auth` | toJson | b64enc }} }",
}
ECHOES = """\
apiVersion: v1
kind: ConfigMap
metadata: {name: echo}
data:
  whole: {{ VALUE | quote }}
  within: {{ printf "run --with %v now" VALUE | quote }}
  encoded: {{ VALUE | toString | b64enc | quote }}
  nested: {{ dict "x" VALUE | toJson | quote }}
  colour: {{ .Values.colour }}
"""
SECRETS = [
    "Zq7-kV9x2mW4",
    "correcthorse",
    "xk3Q",
    "a'b\"c<d&e f/Qz9",
    "line-one-Xy7\nline-two-Wv8",
    "pässwörd-Zq",
    482913,
]
READS = [
    ("get_release", {}),
    ("get_release_history", {}),
    ("get_release_values", {}),
    ("get_release_values", {"computed": True, "since": 1}),
    ("get_release_values", {"matching": "greeting"}),
    ("get_release_manifest", {}),
    ("get_release_manifest", {"since": 1}),
]


def rendered(templates, values):
    chart = {"Chart.yaml": "{apiVersion: v2, name: site, version: 1.0.0}", "values.yaml": json.dumps(values)}
    files = chart | {f"templates/{path}": text for path, text in templates.items()}
    return sandbox.run(["helm", "template", "."], {path: text.encode() for path, text in files.items()})


def everything(use, reads=READS):
    results = [use(tool, release="web", namespace="shop", **arguments) for tool, arguments in reads]
    assert not [each.text for each in results if each.is_error]
    return "\n".join(f"{each.text}\n{[ref.excerpt for ref in each.evidence]}" for each in results)


def assert_hidden(secret, shown):
    text = str(secret)
    for trace in (*text.split("\n"), text[-4:], quote_plus(text), b64encode(text.encode()).decode()):
        assert trace not in shown


@pytest.mark.parametrize("way", WAYS_IN)
def test_a_value_that_reaches_a_secret_is_hidden_everywhere(api, use, way):
    """Helm stores no subchart's templates, so here only what the Secrets hold can tell."""
    values = {"colour": "green", "greeting": SECRETS}
    each = "{{ range $value := .Values.greeting }}\n---\n%s\n{{ end }}"
    secrets, echoes = (
        rendered({"all.yaml": each % text.replace("VALUE", "$value").replace(".Values", "$.Values")}, values)
        for text in (SECRET + WAYS_IN[way], ECHOES)
    )
    said = " and ".join(map(str, SECRETS))
    # As a hook, the Secret is no part of the manifest.
    parts = {"text": echoes, "hooks": [secrets]} if way == "address" else {"text": secrets + echoes}
    api.add(revision(1, "superseded"), revision(2, values=values, notes=f"Use {said}", description=said, **parts))
    shown = everything(use)
    for secret in SECRETS:
        assert_hidden(secret, shown)
    assert "colour: green" in shown and "a: '[redacted]'" in shown and "greeting[0]" in shown


@pytest.mark.parametrize(
    "data",
    [
        "stringData:\n  a: {{ .Values.greeting | sha256sum }}",
        "{{ $one := .Values.greeting }}{{ $two := sha1sum $one }}\ntype: Opaque\ndata:\n  a: {{ b64enc $two }}",
    ],
)
def test_a_value_that_is_hashed_into_a_secret_is_hidden(api, use, data):
    templates = {"secret.yaml": f"{SECRET}{data}\n{{{{ if .Values.colour }}}}{{{{ end }}}}"}
    values = {"greeting": "correcthorse", "colour": "green"}
    api.add(revision(values=values, templates=templates, text=rendered(templates, values), notes="Say correcthorse"))
    shown = everything(use)
    assert "correcthorse" not in shown and "colour: green" in shown


def secret(**data):
    return dump(manifest("Secret", "login", stringData=data))


def test_a_value_stays_hidden_after_the_chart_stops_using_it(api, use):
    values = {"greeting": "correcthorse"}
    api.add(revision(1, "superseded", values=values, text=secret(a="correcthorse")), revision(2, values=values))
    assert "correcthorse" not in everything(use)


def test_a_change_of_a_secret_is_told_without_either_value(api, use):
    for number, word in enumerate(("old-Zq7kV9", "new-Xy4mW2"), 1):
        api.add(revision(number, values={"greeting": word}, text=secret(a=word)))
    shown = everything(use)
    assert "greeting: (changed; not shown)" in shown and "Secret/login stringData.a: (changed; not shown)" in shown
    assert "Zq7kV9" not in shown and "Xy4mW2" not in shown


def test_a_password_that_the_chart_made_up_is_hidden_in_its_notes(api, use):
    api.add(revision(text=secret(config="user=app\nlogin=h4GkqPz81LmWx\n"), notes="Log in with h4GkqPz81LmWx."))
    assert "Log in with [redacted]." in everything(use, READS[:1])


def test_a_default_that_reaches_a_secret_is_hidden(api, use):
    api.add(revision(defaults={"greeting": "correcthorse"}, text=secret(a="x correcthorse"), notes="correcthorse"))
    assert "correcthorse" not in everything(use, [*READS, ("get_release_values", {"computed": True})])


def test_a_password_that_reaches_no_secret_is_hidden_by_its_key(api, use):
    text = dump(manifest("ConfigMap", "settings", data={"start": "serve -p hunter"}))
    api.add(revision(values={"auth": {"password": "hunter"}}, text=text))
    assert "hunter" not in everything(use)


def test_a_secrets_checksum_is_hidden(api, use):
    pod = manifest("Pod", "web") | {"metadata": {"name": "web", "annotations": {"checksum/all": "ab12" * 16}}}
    api.add(revision(text=f"{secret(a='correcthorse')}---\n{dump(pod)}"))
    shown = everything(use)
    assert "checksum/all" in shown and "ab12" not in shown


def test_the_words_of_a_default_config_in_a_secret_still_show_elsewhere(api, use):
    rule = dump(manifest("ConfigMap", "rules", data={"InfoInhibitor": "InfoInhibitor by (namespace)"}))
    text = f"{secret(config='group_by: [namespace], skip: InfoInhibitor')}---\n{rule}"
    api.add(revision(defaults={"config": {"group_by": ["namespace"]}}, text=text))
    assert "InfoInhibitor by (namespace)" in everything(use)


def test_notes_that_look_a_secret_up_are_withheld(api, use):
    template = '{{ (lookup "v1" "Secret" "shop" "other").data.a | b64dec }}'
    api.add(revision(templates={"NOTES.txt": template}, notes="correcthorse"))
    assert "correcthorse" not in everything(use)


def test_a_key_cannot_confirm_a_guess(api, use):
    api.add(revision(values={"users": [{"name": "correcthorse", "role": "admin"}]}, text=secret(a="correcthorse")))
    right, wrong = (
        use("get_release_values", release="web", key=f"users[name={guess}].role").text.replace(guess, "")
        for guess in ("correcthorse", "wronghorse")
    )
    assert right == wrong


def test_a_manifest_that_cannot_be_parsed_shows_nothing(api, use):
    api.add(revision(values={"greeting": "correcthorse"}, text="kind: Secret\nstringData: {a: *correcthorse"))
    for tool, arguments in READS:
        result = use(tool, release="web", **arguments)
        assert result.is_error and "correcthorse" not in result.text


def test_ordinary_values_show_beside_a_secret_that_repeats_them(api, use):
    values = {"replicas": 1, "port": 5432, "auth": {"existingSecret": "db-login"}}
    text = (
        secret(url="postgres://web:Zq7kV9@10.0.0.1:5432/shop", user="web") + "---\n" + dump(manifest("Service", "web"))
    )
    api.add(revision(values=values, text=text))
    shown = everything(use)
    assert all(each in shown for each in ("replicas: 1", "port: 5432", "existingSecret: db-login", "Service/web"))


def test_a_chart_in_the_repository_gives_nothing_away(tools_for):
    use = tools_for(
        {
            "site/Chart.yaml": "{apiVersion: v2, name: site, version: 1.0.0}",
            "site/values.yaml": "colour: green\ngreeting: correcthorse\n",
            "site/prod.yaml": "greeting: Zq7-kV9x2mW4\n",
            "site/templates/all.yaml": f"{SECRET}{WAYS_IN['base64']}\n---\n{ECHOES}".replace(
                "VALUE", ".Values.greeting"
            ),
        }
    )
    place = {"release": "web", "namespace": "shop", "value_files": ["site/prod.yaml"]}
    shown = [use("render_chart", chart="site", kind=kind, **place).text for kind in ("Secret", "ConfigMap")]
    shown += [
        use("get_chart_values", chart="site", **each).text for each in ({}, {"key": "greeting"}, {"matching": "g"})
    ]
    assert all("[redacted]" in each for each in shown)
    assert_hidden("Zq7-kV9x2mW4", "\n".join(shown))
    assert_hidden("correcthorse", "\n".join(shown))
