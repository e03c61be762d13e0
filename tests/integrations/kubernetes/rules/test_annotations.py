import pytest

from tests.integrations.kubernetes.rules.harm import harm
from tests.integrations.kubernetes.rules.judging import manifest


@pytest.mark.parametrize(
    ("key", "meant"),
    [
        ("argocd.argoproj.io/sync-wav", "argocd.argoproj.io/sync-wave"),
        ("certmanager.io/cluster-issuer", "cert-manager.io/cluster-issuer"),
        ("nginx.ingress.kubernetes.io/proxy_body_size", "nginx.ingress.kubernetes.io/proxy-body-size"),
        ("prometheus.io/scarpe", "prometheus.io/scrape"),
        ("nginx.ingress.kubernetes.io/proxy-next-upstream", None),
        ("example.com/scrape", None),
    ],
)
def test_a_slip_from_a_known_key(key, meant):
    found = harm(manifest("Service", f"metadata: {{annotations: {{{key}: a}}}}"))
    assert [each.message.split("`")[-2] for each in found] == ([meant] if meant else [])


def test_a_sync_option_of_argo_cd():
    options = "[CreateNamespace=true, ServerSideAply=true, SomethingNew=true]"
    (found,) = harm(manifest("Application", f"spec: {{syncPolicy: {{syncOptions: {options}}}}}"))
    assert found.fix == "ServerSideApply=true"
