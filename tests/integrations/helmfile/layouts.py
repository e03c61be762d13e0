"""Repositories that are deployed with Helmfile."""

from textwrap import dedent

# It prints all that it is given, so that any difference in the values shows.
ECHO_CHART = {
    "charts/echo/Chart.yaml": "apiVersion: v2\nname: echo\nversion: 1.0.0\n",
    "charts/echo/values.yaml": "fromChart: {a: 1, b: 2}\n",
    "charts/echo/templates/all.yaml": (
        "apiVersion: v1\nkind: ConfigMap\n"
        "metadata: {name: {{ .Release.Name }}, namespace: {{ .Release.Namespace }}}\n"
        "data:\n  values: {{ toJson .Values | quote }}\n  kubernetes: {{ .Capabilities.KubeVersion.Major | quote }}\n"
    ),
}

APP_CHART = {
    "charts/app/Chart.yaml": "apiVersion: v2\nname: app\nversion: 1.0.0\n",
    "charts/app/values.yaml": "replicaCount: 1\nimage: {repository: acme/app, tag: '0.1'}\nsecurityContext: {}\n",
    "charts/app/templates/deployment.yaml": dedent("""\
        apiVersion: apps/v1
        kind: Deployment
        metadata:
          name: {{ .Release.Name }}
        spec:
          replicas: {{ .Values.replicaCount }}
          selector: {matchLabels: {app: {{ .Release.Name }}}}
          template:
            metadata: {labels: {app: {{ .Release.Name }}}}
            spec:
              containers:
                - name: app
                  image: {{ .Values.image.repository }}:{{ .Values.image.tag }}
                  securityContext: {{ toJson .Values.securityContext }}
                  env: [{name: DOMAIN, value: {{ .Values.domain | default "none" | quote }}}]
        """),
}

HELMFILE = "helmfile.yaml.gotmpl"
SHOP = APP_CHART | {
    HELMFILE: dedent("""\
        environments:
          staging:
            values: [env/staging.env]
          production:
            values: [env/production.env]
        ---
        helmDefaults:
          kubeContext: {{ .Environment.Name }}
        releases:
          - name: api
            namespace: shop
            chart: charts/app
            values: [values/api.yaml.gotmpl]
          - name: web
            namespace: shop
            chart: charts/app
            values: [values/web.yaml.gotmpl]
        """),
    "env/staging.env": 'API_TAG: "2.1"\nWEB_TAG: "2.1"\n',
    "env/production.env": 'API_TAG: "2.0"\nWEB_TAG: "2.0"\n',
    "values/api.yaml.gotmpl": dedent("""\
        replicaCount: 3
        domain: api.{{ requiredEnv "BASE_DOMAIN" }}
        image:
          tag: "{{ .StateValues.API_TAG }}"
        """),
    "values/web.yaml.gotmpl": "image:\n  tag: {{ .Values.WEB_TAG | quote }}\n",
}


def texts(files):
    return {path: dedent(text).lstrip("\n") for path, text in files.items()}


def replaced(files, path, old, new):
    assert old in files[path]
    return {path: files[path].replace(old, new, 1)}


def one_release(values, fields="", above=""):
    """A helmfile with one release of the echo chart, whose values are this template."""
    state = f"{above}releases:\n- name: app\n  chart: ./charts/echo\n  values: [app.yaml.gotmpl]\n{fields}"
    return ECHO_CHART | {"helmfile.yaml": state, "app.yaml.gotmpl": values}
