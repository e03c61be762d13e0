"""Helm: charts and chart hosts, the releases in a cluster, and the values of charts that cannot be rendered.

`render` runs `helm template` in a sandbox. It gets its charts from `repositories`, which downloads them with the
request's fetcher. The rules here read a chart's values, for when the chart itself is out of reach.

`client` reads a release's history straight from the Secrets that hold it. `writer` runs `helm` as the applier, and
`deploy` delivers a change in git with a `helm.upgrade` step, which `checks` then verifies.
"""

from mergeops.registry import Integration

INTEGRATION = Integration(
    name="helm",
    requires=["kubernetes"],
    families=["values", "chart"],
    renderers={"helm": "render.releases:RENDERER"},
    editor="edit:HelmEditor",
    tools=[
        "tools.search:SearchCharts",
        "tools.charts:GetChart",
        "tools.charts:GetChartValues",
        "tools.chart_documents:GetChartSchema",
        "tools.chart_documents:GetChartReadme",
        "tools.render:RenderChart",
        "tools.releases:ListReleases",
        "tools.release_status:GetRelease",
        "tools.release_status:GetReleaseHistory",
        "tools.release_contents:GetReleaseValues",
        "tools.release_contents:GetReleaseManifest",
    ],
    surveys={"Helm releases": "tools.releases:survey"},
    actions={
        "helm.install": "actions.chart:Install",
        "helm.upgrade": "actions.chart:Upgrade",
        "helm.rollback": "actions.release:Rollback",
        "helm.uninstall": "actions.release:Uninstall",
        "helm.create_chart": "actions.create_chart:CreateChart",
    },
    checks={"helm.deployed": "checks:ReleaseDeployed", "helm.absent": "checks:ReleaseAbsent"},
    rules=[
        "rules.privileges:RULES",
        "rules.exposure:RULES",
        "rules.secrets:RULES",
        "rules.pinning:RULES",
        "rules.loss:RULES",
        "rules.pinning:CHART_RULES",
        "rules.harm:RULES",
        "rules.service_ports:RULES",
        "rules.idle_edits:RULES",
    ],
    edit_rules=["rules.idle_edits:edits_to_sources"],
    values_file_rules=["rules.secrets:clear_text"],
    deployers={"helm": "deploy:HelmDeployer"},
)
