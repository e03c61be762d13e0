import pytest

from mergeops.apps.render.rendered import as_resources
from mergeops.integrations.kubernetes.rules.host_names import RULES
from tests.samples import manifest


def kinds_that_refuse(host):
    documents = [
        manifest("Route", "a", "route.openshift.io/v1", spec={"host": host}),
        manifest("HTTPRoute", "a", "gateway.networking.k8s.io/v1", spec={"hostnames": [host]}),
        manifest("Certificate", "a", "cert-manager.io/v1", spec={"dnsNames": [host]}),
    ]
    return [each.kind for each in as_resources(documents, "shop") for rule in RULES.state for _ in rule(each)]


@pytest.mark.parametrize("host", ["https://shop.example", "shop.example/api", "shop.example:443"])
def test_an_address_is_no_host_name(host):
    assert kinds_that_refuse(host) == ["Route", "HTTPRoute", "Certificate"]


@pytest.mark.parametrize("host", ["Shop.example", "my_shop.example"])
def test_only_routes_refuse_upper_case_and_underscores(host):
    assert kinds_that_refuse(host) == ["Route", "HTTPRoute"]


@pytest.mark.parametrize("host", ["shop.example", "*.shop.example", "", "shop.${DOMAIN}", "<path:a/b#host>"])
def test_host_names_and_placeholders_pass(host):
    assert kinds_that_refuse(host) == []
