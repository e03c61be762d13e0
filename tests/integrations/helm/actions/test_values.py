import pytest

from mergeops.apps.render.rendered import as_resources
from mergeops.core.errors import InputError
from mergeops.integrations.helm.actions.chart import Install
from mergeops.integrations.helm.actions.values import STAND_IN, with_stand_ins
from tests.samples import chart, manifest


def test_an_install_carries_no_value_that_is_secret(catalog_of):
    template = "{apiVersion: v1, kind: Secret, metadata: {name: login}, stringData: {a: '{{ .Values.word }}', b: '%s'}}"
    catalog = catalog_of(chart("site", template % "level={{ .Values.level }} size={{ .Values.size }}"))

    def prepared(**values):
        return Install(release="web", namespace="shop", chart="site", values=values).prepared(catalog, None)

    for values in ({"word": "hunter"}, {"level": "Zq7-kV9x2"}, {"auth": {"password": "correcthorse"}}):
        with pytest.raises(InputError, match="would be committed") as refusal:
            prepared(**values)
        assert not any(each in str(refusal.value) for each in ("hunter", "Zq7", "horse"))
    assert prepared(level="warning", size=2, tls={"secret": "web-tls"}, auth={"existingSecret": "db"}).values


def test_a_chart_that_is_not_merged_gets_no_value_that_a_running_secret_holds():
    login = manifest("Secret", "login", stringData={"url": "redis://:Zq7-kV9x2@cache-v2-main"})
    running, name = as_resources([login, manifest("Service", "cache-v2-main")], "shop"), {"name": "cache-v2-main"}
    assert with_stand_ins({"word": "Zq7-kV9x2", **name}, running) == {"word": STAND_IN, **name}
