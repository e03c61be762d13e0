"""A repository with a made-up secret of every kind. Each `§` in it becomes a secret of its own.

The secrets are plain words, so that only their place can give them away.
"""

import re
from base64 import b64encode
from itertools import product

from tests.samples import URL

WORDS = ["plum", "amber", "copper", "quiet", "velvet", "maple", "harbor", "meadow", "willow", "kettle", "lantern"]
ANY_PLANTED = re.compile(rf"(?:old|new)(?:{'|'.join(WORDS)}){{2}}orchard", re.IGNORECASE)

DEPLOYMENT = """\
apiVersion: apps/v1
kind: Deployment
metadata: {name: billing, namespace: shop}
spec:
  replicas: 2
  selector: {matchLabels: {app: billing}}
  template:
    metadata: {labels: {app: billing}}
    spec:
      containers:
        - name: billing
          image: reg.example.com/api:1.2.3
          args: ["--token", "§"]
          env:
            - name: DB_PASSWORD
              value: §
            - name: STRIPE_KEY
              value: §
            - {name: SECRET_SIGNING, value: §}
            - name: AZURE_STORAGE_CONNECTION_STRING
              value: DefaultEndpointsProtocol=https;AccountName=a;AccountKey=§;
          readinessProbe:
            httpGet:
              port: 80
              httpHeaders:
                - name: Authorization
                  value: Bearer §
"""
CONFIG_MAP = """\
apiVersion: v1
kind: ConfigMap
metadata: {name: billing, namespace: shop}
data:
  DB_PASSWORD: §
  app.properties: |
    spring.datasource.password=§
  redis.conf: |
    requirepass §
  settings.xml: |
    <server><password>§</password></server>
  fluent.conf: |
    HTTP_Passwd §
  init.sql: |
    CREATE USER app WITH PASSWORD '§';
  config.json: |
    {"db": {"password": "§"}}
  userlist.txt: |
    "app" "§7!"
  app.ini: |
    password = §
"""
SECRET = """\
apiVersion: v1
data:
  a: base64(§)
kind: Secret
metadata: {name: billing2, namespace: shop}
stringData:
  k: |
    -----BEGIN RSA {key}-----
    §
    -----END RSA {key}-----
""".replace("{key}", "PRIVATE KEY")
CHART_SECRET = """\
apiVersion: v1
kind: Secret
metadata:
  name: billing
data:
  a: {{ "§" | b64enc }}
  password: {{ .Values.pw | default "§" | b64enc }}
  c: base64(§)
  d: {{ .Values.mail.relay | b64enc }}
"""
TERRAFORM = """\
variable "db_password" {}
variable "db_passwords" {}
variable "api_tokens" {}
variable "datadog_app_key" {}
variable "tunnel" {
  sensitive = true
}
resource "aws_vpn_connection" "billing" {
  tunnel1_preshared_key = var.tunnel
}
resource "aws_lambda_function" "billing" {
  environment {
    variables = { A = var.db_passwords["billing"], B = var.api_tokens[0], C = var.datadog_app_key, D = var.db_password }
  }
}
resource "aws_ssm_parameter" "billing" {
  name  = "/billing/db"
  type  = "SecureString"
  value = "§"
}
resource "azurerm_key_vault_secret" "billing" {
  name  = "billing"
  value = "§"
}
resource "google_secret_manager_secret_version" "billing" {
  secret_data = "§"
}
resource "github_actions_secret" "billing" {
  plaintext_value = "§"
}
"""
TFVARS = """\
db_password = "§"
db_passwords = {
  billing = "§"
}
api_tokens = ["§"]
datadog_app_key = "§"
tunnel = "§"
"""
KUSTOMIZATION = """\
secretGenerator:
- name: billing
  literals:
  - LOGIN=§
  - "OTHER=§"
  envs: [billing.env]
  files: [terms.txt]
"""
VALUES = """\
billing:
  replicas: 2
  password: §
  passwords:
    - §
  apiKeys:
    - §
  tokens:
    ci: §
  secrets:
    STRIPE: §
  secretEnv:
    SMTP_RELAY: §
  args:
    - --db-password
    - §
    - --api-token=§
  url: postgres://app:§@db:5432/x
  redis: redis://:§@cache:6379
  dsn: app:§@tcp(db:3306)/x
  jdbc: jdbc:postgresql://db/x?user=app&password=§
  ado: Server=db;User Id=sa;Password=§;
  hashurl: postgres://app:a#§@db/x
  adminPassword: "$§7X"
  rootPassword: "<§"
  STRIPE_KEY: §
  APP_KEY: base64:§
  JWT_KEY: §
  DB_PASSWORD_PROD: §
  API_TOKEN_V2: §
  dbPass: §
  adminPwd: §
  erlangCookie: §
  fernetKey: §
  sharedKey: §
  salt: §
  secretKeyBase: §
  htpasswd: admin:§
  bindPW: §
  requirepass: §
  clientSecret: §
  teams: https://acme.webhook.office.com/webhookb2/§/Incoming{hook}/abc
  rk: rk{live}§
  sg: SG.§.§§
  npm: npm_§§§
  dockerconfigjson: base64(§)
  command: ["sh","-c","mysql -uroot -p§ x; redis-cli -a § ping"]
  redisArgs: redis-server --requirepass §
""".format(hook="Webhook", live="_live_")
APPLICATION = f"""\
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata: {{name: billing-prod, namespace: argocd}}
spec:
  project: shop
  destination: {{server: "https://kubernetes.default.svc", namespace: shop}}
  sources:
    - repoURL: https://charts.example.com
      chart: billing
      targetRevision: 1.0.0
      helm: {{valueFiles: [$values/envs/prod/values.yaml]}}
    - {{repoURL: "{URL}", ref: values}}
"""
FILES = {
    "k8s/prod/deployment.yaml": DEPLOYMENT,
    "k8s/prod/config.yaml": CONFIG_MAP,
    "k8s/prod/secret.yaml": SECRET,
    "charts/billing/Chart.yaml": "apiVersion: v2\nname: billing\nversion: 0.1.0\n",
    "charts/billing/values.yaml": "mail:\n  relay: §\n",
    "charts/billing/templates/secret.yaml": CHART_SECRET,
    "tf/main.tf": TERRAFORM,
    "tf/prod.tfvars": TFVARS,
    "kust/prod/kustomization.yaml": KUSTOMIZATION,
    "kust/prod/billing.env": "DB_PASSWORD=§\nSMTP_RELAY=§\nMAILGUN=§\n",
    "kust/prod/terms.txt": "billing §\n",
    "envs/prod/values.yaml": VALUES,
    "argocd/billing.yaml": APPLICATION,
    "service/.env": "DB_PASSWORD=§\n",
}


def planted(age):
    """The files, with secrets that start with `old` or with `new`."""
    secrets = (f"{age}{first}{second}orchard" for first, second in product(WORDS, repeat=2))

    def filled(text):
        text = re.sub("§", lambda _: next(secrets), text)
        return re.sub(r"base64\((\w+)\)", lambda found: b64encode(found[1].encode()).decode(), text)

    return {path: filled(text) for path, text in FILES.items()}


def leaked(text):
    """The planted secrets in a text, plain or in base64."""
    every = (f"{age}{first}{second}orchard" for age in ("old", "new") for first, second in product(WORDS, repeat=2))
    return {*ANY_PLANTED.findall(text), *(each for each in every if b64encode(each.encode()).decode() in text)}
