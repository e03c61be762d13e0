"""A repository in which one chart generates an Application for each app, in each of three environments.

The apps share a chart. A bot keeps each one's image tag in a file that the generating chart reads. Beside them is a
monitoring chart, which no change here reaches: it has a dashboard for every five apps, and declares Applications too.
"""

import json

from tests.fleets import CHART, ENVIRONMENTS
from tests.samples import URL, dump, example

CHANGES = {
    "an image tag": {"charts/apps/tags/production/app0007": "2.1.0\n"},
    "an app's values": {"apps/app0011/values.yaml": dump({"env": {"SERVICE": "app0011", "LOG_LEVEL": "debug"}})},
}

APPLICATION = """\
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata:
  name: %(name)s
  namespace: argocd
spec:
  project: default
  destination:
    name: {{ $.Values.environment }}
    namespace: %(name)s
  syncPolicy:
    automated: {prune: true, selfHeal: true}
  source:
"""
APPS = f"""\
{{{{- range .Values.apps }}}}
---
{APPLICATION % {"name": "{{ .name }}"}}\
    repoURL: {URL}
    path: {CHART}
    helm:
      valueFiles: [/apps/{{{{ .name }}}}/values.yaml]
"""
APPS += """\
      values: |
        {{- $tag := $.Files.Get (printf "tags/%s/%s" $.Values.environment .name) | trim }}
        {{- merge (dict "image" (dict "tag" $tag)) .values $.Values.shared | toYaml | nindent 8 }}
{{- end }}
"""
MONITORING = f"""\
{APPLICATION % {"name": "monitoring"}}\
    repoURL: {URL}
    path: charts/monitoring
    helm:
      values: "environment: {{{{ .Values.environment }}}}"
"""
EXPORTER = f"""\
{APPLICATION % {"name": "exporter"}}\
    repoURL: https://charts.example.com
    chart: exporter
    targetRevision: 1.4.0
"""
DASHBOARDS = """\
{{- range $path, $_ := .Files.Glob "dashboards/*.json" }}
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ base $path | trimSuffix ".json" }}
data:
  dashboard.json: |
    {{- $.Files.Get $path | replace "ENVIRONMENT" $.Values.environment | nindent 4 }}
{{- end }}
"""


def files(count):
    names = [f"app{number:04}" for number in range(count)]
    shared_chart = {path: text for path, text in example().items() if path.startswith(f"{CHART}/")}
    found = {path: text for path, text in shared_chart.items() if "/values-" not in path}
    for chart in ("apps", "monitoring"):
        found[f"charts/{chart}/Chart.yaml"] = dump({"apiVersion": "v2", "name": chart, "version": "1.0.0"})
        found[f"charts/{chart}/values.yaml"] = dump({"environment": "dev"})
    found |= {
        "charts/apps/templates/apps.yaml": APPS,
        "charts/apps/templates/monitoring.yaml": MONITORING,
        "charts/monitoring/templates/exporter.yaml": EXPORTER,
        "charts/monitoring/templates/dashboards.yaml": DASHBOARDS,
    }
    found |= {f"charts/monitoring/dashboards/{name}.json": _dashboard(name) for name in names[::5]}
    found |= {f"apps/{name}/values.yaml": dump({"env": {"SERVICE": name}}) for name in names}
    for environment in ENVIRONMENTS:
        found[f"charts/apps/values-{environment}.yaml"] = dump(_values(names, environment))
        found |= {f"charts/apps/tags/{environment}/{name}": "2.0.0\n" for name in names}
    return found


def _values(names, environment):
    def own(name):
        hosts = {f"{each.upper()}_HOST": f"{name}.{each}.{environment}.example.com" for each in ("db", "cache", "mq")}
        return {"ingress": {"host": f"{name}.{environment}.example.com"}, "env": hosts}

    shared = {"env": {f"FEATURE_{number}": "on" for number in range(10)}}
    return {
        "environment": environment,
        "shared": shared,
        "apps": [{"name": each, "values": own(each)} for each in names],
    }


def _dashboard(name):
    query = 'sum(rate(requests_total{app="%s",environment="ENVIRONMENT",code="%d"}[5m]))'
    panels = [
        {"id": code, "type": "timeseries", "targets": [{"expr": query % (name, code)}]} for code in range(400, 440)
    ]
    return json.dumps({"title": name, "panels": panels}, indent=2)
