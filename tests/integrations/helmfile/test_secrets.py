import pytest

from tests.integrations.helmfile.layouts import one_release

SECRET = "apiVersion: v1\nkind: Secret\nmetadata: {name: a}\nstringData:\n  url: {{ .Values.database.url }}\n"


@pytest.mark.parametrize("path", ["env/production.env", "env/production.yaml"])
def test_an_environments_value_that_ends_in_a_secret_is_hidden(catalog_of, path):
    files = one_release("database:\n  url: {{ .Values.MAIN_DB }}\nregion: {{ .Values.REGION }}\n")
    catalog = catalog_of(
        files | {"charts/echo/templates/secret.yaml": SECRET, path: "MAIN_DB: tiger-lily\nREGION: north\n"}
    )
    shown = "\n".join(catalog.tree.snapshot.lines(path))
    assert ("tiger-lily" in shown, "north" in shown) == (False, True)
