import pytest

from mergeops.core.errors import InputError
from mergeops.flows.planning import local_scope
from mergeops.plans.commands import action_for, parse_change
from mergeops.plans.edits import Promote
from tests.integrations.helmfile.layouts import APP_CHART, HELMFILE, SHOP, replaced, texts

API, WEB = "values/api.yaml.gotmpl", "values/web.yaml.gotmpl"
IN_THE_HELMFILE = APP_CHART | texts(
    {
        HELMFILE: """
            environments:
              staging:
                values:
                  - shared.yaml
                  - cacheVersion: 1.3.0
              production:
                values:
                  - shared.yaml
                  - production.yaml
                  - cacheVersion: 1.2.0
            ---
            releases:
              - name: api
                chart: charts/app
                values:
                  - replicaCount: {{ if eq .Environment.Name "staging" }} 2 {{ else }} 2 {{ end }}
                set:
                  - name: image.tag
                    value: v{{ .Values | get "api.tag" }}
              - name: cache
                chart: oci://registry.example/charts/cache
                version: {{ .Values.cacheVersion }}
            """,
        "shared.yaml": "api:\n  tag: 1.0.0\n",
        "production.yaml": "region: eu\n",
    }
)


@pytest.fixture
def edited(catalog_of):
    def run(files, command):
        catalog = catalog_of(files)
        action = action_for(parse_change(command), catalog, local_scope(None)[0])
        return {path: content.decode() for path, content in action.edit(catalog).files.items()}

    return run


@pytest.mark.parametrize(
    ("files", "command", "path", "old", "new"),
    [
        (SHOP, "set image web to 3.0 in staging", "env/staging.env", 'WEB_TAG: "2.1"', 'WEB_TAG: "3.0"'),
        (SHOP, "promote api from staging to production", "env/production.env", 'API_TAG: "2.0"', 'API_TAG: "2.1"'),
        (SHOP, f"set replicaCount=4 in {API}", API, "replicaCount: 3", "replicaCount: 4"),
        (
            SHOP,
            "scale api to 5 in production",
            API,
            "replicaCount: 3",
            'replicaCount: {{ if eq .Environment.Name "production" }}5{{ else }}3{{ end }}',
        ),
        (
            SHOP,
            "scale web to 2 in staging",
            WEB,
            "quote }}\n",
            'quote }}\n{{- if eq .Environment.Name "staging" }}\nreplicaCount: 2\n{{- end }}\n',
        ),
        (IN_THE_HELMFILE, "scale api to 4 in production", HELMFILE, "{{ else }} 2", "{{ else }} 4"),
        (IN_THE_HELMFILE, "promote cache from staging to production", HELMFILE, "1.2.0", "1.3.0"),
        (
            IN_THE_HELMFILE,
            "set image api to v1.1.0 in production",
            "production.yaml",
            "eu\n",
            "eu\napi:\n  tag: 1.1.0\n",
        ),
    ],
)
def test_a_command_edits_the_line_that_sets_the_value(edited, files, command, path, old, new):
    assert edited(files, command) == replaced(files, path, old, new)


def test_a_file_keeps_its_line_ends_and_its_byte_order_mark(edited):
    files = SHOP | {"env/staging.env": "\ufeff" + SHOP["env/staging.env"].replace("\n", "\r\n")}
    assert edited(files, "set image api to 3.0 in staging") == replaced(files, "env/staging.env", "2.1", "3.0")


@pytest.mark.parametrize(
    ("command", "message"),
    [
        (f"set image.tag=3 in {API}", "does not give image.tag one value of its own"),
        (f"set other=3 in {API}", "no line sets other"),
        (f"set replicaCount={{{{now}}}} in {API}", "would be run as part of the template"),
    ],
)
def test_what_cannot_be_set_in_a_template_is_refused(edited, command, message):
    with pytest.raises(InputError, match=message):
        edited(SHOP, command)


def test_releases_that_take_one_image_from_one_value_move_together(catalog_of):
    catalog = catalog_of(SHOP | replaced(SHOP, WEB, "WEB_TAG", "API_TAG"))
    edited = Promote(app="api", source="staging", destination="production").edit(catalog)
    assert edited.files == {"env/production.env": b'API_TAG: "2.1"\nWEB_TAG: "2.0"\n'}
    assert edited.warnings == ["This also changes web in production, where the same value sets the same image."]


def test_a_value_that_also_sets_another_image_is_left_alone(edited):
    files = SHOP | {WEB: "image: {repository: acme/web, tag: {{ .Values.API_TAG | quote }} }\n"}
    with pytest.raises(InputError, match="would also change web in production"):
        edited(files, "set image api to 3.0 in production")
