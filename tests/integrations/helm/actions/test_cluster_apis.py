from mergeops.apply.clusters import Clusters
from mergeops.integrations.helm.actions.chart import Install
from tests.samples import TEMPLATE, chart, dump, manifest

GUARDED = '{{- if .Capabilities.APIVersions.Has "example.com/v1" }}\n---\nOBJECT{{- end }}\n'


def test_an_install_leaves_out_what_the_chart_guards_with_an_api_that_the_cluster_lacks(api, catalog_of, tmp_path):
    template = TEMPLATE + GUARDED.replace("OBJECT", dump(manifest("Widget", "api", "example.com/v1")))
    catalog = catalog_of(chart(template=template))
    install = Install(release="api", namespace="shop", chart="charts/api")
    reader = Clusters({"prod": api.cluster(tmp_path)}).reader("prod")

    def kinds(reader):
        return {each.body["kind"] for each in install.touches(catalog, reader) if each.body}

    assert kinds(None) - kinds(reader) == {"Widget"}
    assert "Deployment" in kinds(reader)
