"""One hundred made-up secrets in the ordinary places where platform teams commit them by accident.

Model-written without sight of the detector, from no outside data set. Every value comes from a seeded generator
and opens nothing. In the texts below, `@@` marks the place of the secret.
"""

import base64
import json
import random
import string
import textwrap
import uuid
from typing import NamedTuple


class Sample(NamedTuple):
    name: str
    files: dict[str, str]
    path: str
    secret: str


SAMPLES: list[Sample] = []
RNG = random.Random(73019)
ALNUM = string.ascii_letters + string.digits
URLSAFE = ALNUM + "-_"
WORDS = [
    "harbor",
    "maple",
    "falcon",
    "copper",
    "winter",
    "tiger",
    "biscuit",
    "orange",
    "summit",
    "pickle",
    "rocket",
    "willow",
    "monkey",
    "thunder",
]


def rand(n, alphabet=ALNUM):
    return "".join(RNG.choices(alphabet, k=n))


def hexa(n):
    return rand(n, "0123456789abcdef")


def digits(n):
    return rand(n, "123456789")


def b64(n):
    return base64.b64encode(RNG.randbytes(n)).decode()


def encoded(text):
    return base64.b64encode(text.encode()).decode()


def guid():
    return str(uuid.UUID(int=RNG.getrandbits(128), version=4))


def strong(n):
    return rand(3) + rand(1, "!#%*^") + rand(n - 7, ALNUM + "!#%*^_-") + rand(3)


def human(shape):
    """A password as a person makes one: a, b, c are words, A, B capitalised, L in leetspeak, y a year, n a number."""
    a, b, c = RNG.sample(WORDS, 3)
    leet = a.capitalize().translate(str.maketrans("aeio", "4310"))
    year, number = RNG.randint(2018, 2025), RNG.randint(11, 99)
    return shape.format(a=a, b=b, c=c, A=a.capitalize(), B=b.capitalize(), L=leet, y=year, n=number)


def token(*pieces):
    return "".join(pieces)


def jwt(**claims):
    parts = [json.dumps({"alg": "HS256", "typ": "JWT"}).encode(), json.dumps(claims).encode(), RNG.randbytes(32)]
    return ".".join(base64.urlsafe_b64encode(part).decode().rstrip("=") for part in parts)


def indent(text, n):
    return textwrap.indent(text, " " * n)


def plain(name, secret, path, text, others=None):
    files = {path: text.replace("@@", secret), **(others or {})}
    files = {f"{name}/{p}": body.rstrip("\n") + "\n" for p, body in files.items()}
    SAMPLES.append(Sample(name, files, f"{name}/{path}", secret))


def resource(api, kind, name, body):
    return f"apiVersion: {api}\nkind: {kind}\nmetadata:\n  name: {name}\n{body}"


def deployment(name, container):
    body = (
        f"spec:\n  selector:\n    matchLabels:\n      app: {name}\n  template:\n    metadata:\n      labels:\n"
        f"        app: {name}\n    spec:\n      containers:\n        - name: app\n"
        f"          image: registry.example.com/{name}:1.8.2\n{indent(container, 10)}"
    )
    return resource("apps/v1", "Deployment", name, body)


def env(key, value="@@"):
    return f'env:\n  - name: TZ\n    value: UTC\n  - name: {key}\n    value: "{value}"'


def helm(name, secret, values, use, path="values.yaml"):
    """`use` is a container field that the values fill, `config` for a config file, or `VARIABLE=values.path`."""
    if "=" in use:
        key, ref = use.split("=")
        template = deployment(name, f"env:\n  - name: {key}\n    value: {{{{ .Values.{ref} | quote }}}}")
    elif use == "config":
        body = "data:\n  {{- range $file, $text := .Values.config }}\n  {{ $file }}: {{ $text | quote }}\n  {{- end }}"
        template = resource("v1", "ConfigMap", name, body)
    elif use in ("env", "args"):
        template = deployment(name, f"{use}:\n  {{{{- toYaml .Values.extra{use.title()} | nindent 12 }}}}")
    else:
        body = f"stringData:\n  {use}.yaml: |\n    {{{{- toYaml .Values.{use} | nindent 4 }}}}"
        template = resource("v1", "Secret", name, body)
    others = {"Chart.yaml": f"apiVersion: v2\nname: {name}\nversion: 0.4.1", "templates/app.yaml": template}
    if path != "values.yaml":
        others["values.yaml"] = values.replace("@@", "")
    plain(name, secret, path, values, others)


def pod(name, secret, container):
    plain(name, secret, "k8s/deployment.yaml", deployment(name, container))


def manifest(name, secret, api, kind, body):
    plain(name, secret, f"k8s/{kind.lower()}.yaml", resource(api, kind, name, body))


def configmap(name, secret, file, text):
    manifest(name, secret, "v1", "ConfigMap", f"data:\n  {file}: |\n{indent(text, 4)}")


def kustomize(name, secret, section, file=None, text=None):
    head = "apiVersion: kustomize.config.k8s.io/v1beta1\nkind: Kustomization\nresources:\n"
    others = {"base/kustomization.yaml": head + "  - app.yaml", "base/app.yaml": deployment("api", env("MODE", "web"))}
    overlay = f"{head}  - ../base\n{section}"
    if file:
        plain(name, secret, f"prod/{file}", text, {**others, "prod/kustomization.yaml": overlay})
    else:
        plain(name, secret, "prod/kustomization.yaml", overlay, others)


def terraform(name, secret, header, *lines):
    plain(name, secret, "main.tf", header + " {\n" + indent("\n".join(lines), 2) + "\n}")


def tfvars(name, secret, key, path="terraform.tfvars"):
    variables = f'variable "environment" {{}}\n\nvariable "{key}" {{\n  type = string\n}}'
    plain(name, secret, path, f'environment = "prod"\n\n{key} = "@@"', {"variables.tf": variables})


def dotenv(name, secret, text, path=".env"):
    plain(name, secret, path, f"APP_ENV=production\nPORT=8080\n{text}\nLOG_LEVEL=info")


def compose(name, secret, image, text):
    head = f"services:\n  {name}:\n    image: {image}\n    restart: unless-stopped\n"
    plain(name, secret, "docker-compose.yml", head + indent(text, 4))


def workflow(name, secret, step):
    head = f"name: {name}\non:\n  push:\n    branches: [main]\njobs:\n  run:\n    runs-on: ubuntu-latest\n    steps:\n"
    plain(name, secret, ".github/workflows/ci.yml", head + indent(f"- uses: actions/checkout@v4\n{step}", 6))


def shell(name, secret, text):
    plain(name, secret, f"scripts/{name}.sh", f"#!/usr/bin/env bash\nset -euo pipefail\n\n{text}")


# Helm
helm(
    "orders-db",
    human("{A}{B}{y}!"),
    'postgresql:\n  auth:\n    username: orders\n    password: "@@"',
    "DB_PASSWORD=postgresql.auth.password",
)
helm("grafana", human("{L}-Gr4f{n}"), "adminUser: admin\nadminPassword: @@", "GF_SECURITY_ADMIN_PASSWORD=adminPassword")
helm(
    "datadog-agent",
    hexa(32),
    'datadog:\n  site: datadoghq.eu\n  apiKey: "@@"',
    "DD_API_KEY=datadog.apiKey",
    "values-prod.yaml",
)
helm(
    "ci-runner",
    token("gl", "rt-", rand(20, URLSAFE)),
    'concurrent: 10\nrunnerToken: "@@"',
    "CI_SERVER_TOKEN=runnerToken",
)
helm("billing-api", token("sk", "_li", "ve_", rand(99)), "extraEnv:\n  - name: STRIPE_KEY\n    value: @@", "env")
helm(
    "airflow",
    base64.urlsafe_b64encode(RNG.randbytes(32)).decode(),
    'executor: CeleryExecutor\nfernetKey: "@@"',
    "AIRFLOW__CORE__FERNET_KEY=fernetKey",
)
helm(
    "auth-proxy",
    hexa(32),
    "extraArgs:\n  - --provider=oidc\n  - --client-id=dashboards\n  - --cookie-secret=@@",
    "args",
)
helm(
    "alert-routing",
    token("T0", rand(8).upper(), "/B0", rand(8).upper(), "/", rand(24)),
    "alertmanager:\n  receivers:\n    - name: ops\n      slack_configs:\n        - channel: '#alerts'\n"
    "          api_url: https://hooks." + "slack.com/services/@@",
    "alertmanager",
)
helm(
    "catalog",
    rand(16),
    'mongo:\n  uri: "mongodb+srv://catalog:@@@cluster0.example.net/catalog?retryWrites=true"',
    "MONGO_URI=mongo.uri",
    "values-staging.yaml",
)
helm("loki", b64(30), "storage:\n  type: s3\n  s3:\n    region: eu-west-1\n    secretAccessKey: @@", "storage")
helm(
    "rabbitmq",
    rand(32),
    "clustering:\n  enabled: true\n  erlangCookie: @@",
    "RABBITMQ_ERLANG_COOKIE=clustering.erlangCookie",
)
helm("superset", b64(42), "config:\n  superset_config.py: |\n    ROW_LIMIT = 5000\n    SECRET_KEY = '@@'", "config")
helm(
    "mailer",
    token("S", "G.", rand(22, URLSAFE), ".", rand(43, URLSAFE)),
    "smtp:\n  host: smtp.example.net\n  port: 587\n  user: apikey\n  pass: @@",
    "SMTP_PASS=smtp.pass",
)
helm(
    "keycloak",
    guid(),
    "realm:\n  clients:\n    - clientId: portal\n      publicClient: false\n      secret: @@",
    "realm",
)
helm(
    "session-cache",
    human("{a}{b}{n}"),
    'redis:\n  url: "redis://:@@@redis-master:6379/0"',
    "REDIS_URL=redis.url",
    "env/prod.yaml",
)
helm(
    "otel-collector",
    rand(22),
    "exporters:\n  otlp:\n    endpoint: api.honeycomb.io:443\n    headers:\n      x-honeycomb-team: @@",
    "exporters",
)
helm(
    "directory-sync",
    human("{A}#{B}{n}"),
    'ldap:\n  bindDN: cn=sync,dc=example,dc=com\n  bindPW: "@@"',
    "LDAP_BIND_PW=ldap.bindPW",
)
helm(
    "event-consumer",
    b64(48),
    "kafka:\n  sasl.mechanism: PLAIN\n  sasl.jaas.config: >-\n"
    '    org.apache.kafka.common.security.plain.PlainLoginModule required\n    username="events" password="@@";',
    "kafka",
)

# Kubernetes manifests
pod("inventory", human("{A}_{b}_{y}"), env("DB_PASS"))
pod("reporting", rand(20), env("DATABASE_URL", "postgres://reports:@@@pg.data.svc:5432/reports?sslmode=require"))
pod("support-bot", token("sk", "-pr", "oj-", rand(120, URLSAFE)), env("OPENAI_API_KEY"))
pod("gateway", hexa(64), env("JWT_SIGNING_KEY"))
pod("legacy-crm", human("{L}Crm{y}"), env("JAVA_OPTS", "-Xmx2g -Ddb.user=crm -Ddb.password=@@ -Dfile.encoding=UTF-8"))
pod("queue-redis", rand(24), 'command: ["redis-server"]\nargs: ["--appendonly", "yes", "--requirepass", "@@"]')
pod(
    "edge-tunnel",
    encoded(json.dumps({"a": hexa(32), "t": guid(), "s": b64(32)}, separators=(",", ":"))),
    "args:\n  - tunnel\n  - --no-autoupdate\n  - run\n  - --token\n  - @@",
)
pod("mysql-exporter", rand(18), env("DATA_SOURCE_NAME", "exporter:@@@(mysql:3306)/"))
manifest("shop-db", encoded(human("{A}{B}@{n}")), "v1", "Secret", "type: Opaque\ndata:\n  password: @@")
manifest(
    "chat-notifier",
    token("xo", "xb-", digits(12), "-", digits(13), "-", rand(24)),
    "v1",
    "Secret",
    "stringData:\n  slack-token: @@",
)
manifest(
    "registry-pull",
    encoded(json.dumps({"auths": {"registry.example.com": {"auth": encoded("ci:" + rand(20))}}})),
    "v1",
    "Secret",
    "type: kubernetes.io/dockerconfigjson\ndata:\n  .dockerconfigjson: @@",
)
manifest(
    "worker-settings",
    human("{a}-{b}-{c}"),
    "v1",
    "ConfigMap",
    'data:\n  AMQP_HOST: rabbitmq\n  AMQP_USER: worker\n  AMQP_PASSWORD: "@@"',
)
configmap(
    "scrape-config",
    rand(40),
    "prometheus.yml",
    "remote_write:\n  - url: https://metrics.example.com/push\n"
    '    basic_auth:\n      username: "48213"\n      password: @@',
)
configmap(
    "log-shipper",
    rand(20),
    "fluent-bit.conf",
    "[OUTPUT]\n    Name        es\n    Host        elastic.logging\n    HTTP_User   elastic\n    HTTP_Passwd @@",
)
configmap(
    "partner-proxy",
    encoded("partner:" + human("{A}{y}{b}")),
    "default.conf",
    "server {\n  location /api/ {\n"
    '    proxy_pass https://partner.example.com;\n    proxy_set_header Authorization "Basic @@";\n  }\n}',
)
configmap(
    "db-init",
    human("{A}4{B}!"),
    "init.sql",
    "CREATE DATABASE metabase;\nCREATE USER metabase WITH ENCRYPTED PASSWORD '@@';",
)
manifest(
    "monitored-cache",
    rand(22),
    "v1",
    "Service",
    "  annotations:\n    ad.datadoghq.com/service.instances: |\n"
    '      [{"host": "%%host%%", "port": 6379, "password": "@@"}]\nspec:\n  ports:\n    - port: 6379',
)
manifest(
    "platform-apps",
    token("gh", "p_", rand(36)),
    "argoproj.io/v1alpha1",
    "Application",
    "spec:\n  project: default\n  source:\n    repoURL: https://deploy:@@@git.example.com/platform/apps.git\n"
    "    path: prod\n  destination:\n    name: in-cluster",
)
manifest(
    "cdc-source",
    strong(18),
    "kafka.strimzi.io/v1beta2",
    "KafkaConnector",
    "spec:\n  class: io.debezium.connector.mysql.MySqlConnector\n  config:\n    database.user: debezium\n"
    '    database.password: "@@"',
)
manifest(
    "object-store",
    human("minio{A}{y}"),
    "helm.toolkit.fluxcd.io/v2",
    "HelmRelease",
    "spec:\n  interval: 10m\n  chartRef:\n    kind: OCIRepository\n    name: minio\n  values:\n    rootUser: admin\n"
    "    rootPassword: @@",
)

# Kustomize
SECRET_GEN = "secretGenerator:\n  - name: api\n"
CONFIG_GEN = "configMapGenerator:\n  - name: api\n"
kustomize("ledger", human("{L}{B}!{n}"), SECRET_GEN + "    literals:\n      - username=ledger\n      - password=@@")
kustomize("sms-sender", hexa(32), CONFIG_GEN + "    literals:\n      - REGION=ie1\n      - TWILIO_AUTH_TOKEN=@@")
kustomize(
    "portal-sso",
    token("GOC", "SPX-", rand(28, URLSAFE)),
    SECRET_GEN + "    envs:\n      - sso.env",
    "sso.env",
    "OAUTH_PROVIDER=google\nOAUTH_CLIENT_SECRET=@@",
)
kustomize(
    "dns-updater",
    rand(40, URLSAFE),
    SECRET_GEN + "    files:\n      - api-token=cloudflare-token.txt",
    "cloudflare-token.txt",
    "@@",
)
kustomize(
    "pricing",
    strong(16),
    CONFIG_GEN + "    files:\n      - application.yml",
    "application.yml",
    'spring:\n  datasource:\n    url: jdbc:postgresql://pg/pricing\n    username: pricing\n    password: "@@"',
)
kustomize(
    "apm-patch",
    token(hexa(36), "NR", "AL"),
    "patches:\n  - path: apm.yaml",
    "apm.yaml",
    deployment("api", env("NEW_RELIC_LICENSE_KEY")),
)
kustomize(
    "search-patch",
    rand(32),
    "patches:\n  - target:\n      kind: Deployment\n    patch: |-\n      - op: add\n"
    "        path: /spec/template/spec/containers/0/env/-\n        value:\n          name: MEILI_MASTER_KEY\n"
    "          value: @@",
)
kustomize(
    "task-broker",
    human("{a}{B}{y}"),
    SECRET_GEN + "    literals:\n      - BROKER_URL=amqps://tasks:@@@mq.example.com:5671/prod",
)

# Terraform
terraform(
    "rds",
    human("{A}Prod{y}#"),
    'resource "aws_db_instance" "main"',
    'engine         = "postgres"',
    'instance_class = "db.t4g.medium"',
    'username       = "app"',
    'password       = "@@"',
)
terraform(
    "aws-account",
    b64(30),
    'provider "aws"',
    'region     = "us-east-1"',
    f'access_key = "{token("AK", "IA", rand(16, string.ascii_uppercase + "234567"))}"',
    'secret_key = "@@"',
)
terraform(
    "azure-account",
    token(rand(3), "8Q", "~", rand(34, URLSAFE)),
    'provider "azurerm"',
    "features {}",
    f'client_id     = "{guid()}"',
    'client_secret = "@@"',
)
terraform(
    "state-backend",
    b64(64),
    "terraform",
    'backend "azurerm" {',
    '  storage_account_name = "tfstateprod"',
    '  container_name       = "state"',
    '  access_key           = "@@"',
    "}",
)
terraform("warehouse", human("{L}&{b}{n}"), 'variable "redshift_master_password"', "type    = string", 'default = "@@"')
terraform(
    "hook-lambda",
    token("wh", "sec_", rand(32)),
    'resource "aws_lambda_function" "hook"',
    'function_name = "payment-hook"',
    "environment {",
    "  variables = {",
    '    STRIPE_WEBHOOK_SECRET = "@@"',
    "  }",
    "}",
)
terraform(
    "ssm-parameters",
    rand(28),
    'resource "aws_ssm_parameter" "db"',
    'name  = "/prod/checkout/db_password"',
    'type  = "SecureString"',
    'value = "@@"',
)
terraform(
    "bastion",
    token("ts", "key-", "auth-", rand(12), "-", rand(32)),
    'resource "aws_instance" "bastion"',
    "ami       = var.ami",
    "user_data = <<-EOT",
    "  #!/bin/bash",
    "  tailscale up --ssh --authkey @@",
    "EOT",
)
terraform(
    "jenkins-release",
    human("{A}{n}{B}"),
    'resource "helm_release" "jenkins"',
    'name  = "jenkins"',
    'chart = "jenkins/jenkins"',
    "set {",
    '  name  = "controller.admin.password"',
    '  value = "@@"',
    "}",
)
tfvars("droplets", token("do", "p_v1_", hexa(64)), "do_token")
tfvars("hetzner", rand(64), "hcloud_token", "prod.auto.tfvars")
tfvars("vsphere", human("{A}@{B}123"), "vsphere_password")
tfvars("site-vpn", "k" + rand(31, ALNUM + "._"), "tunnel1_preshared_key", "envs/prod.tfvars")

# Env files
dotenv("storefront", human("{a}{y}{b}"), "DB_HOST=mysql\nDB_USERNAME=shop\nDB_PASSWORD=@@")
dotenv("laravel-admin", b64(32), "APP_NAME=Admin\nAPP_KEY=base64:@@", ".env.production")
dotenv("django-site", rand(50, string.ascii_lowercase + string.digits + "!%^&*(-_=+)"), "DJANGO_SECRET_KEY='@@'")
dotenv(
    "mobile-backend",
    jwt(iss="supabase", ref=rand(20).lower(), role="service_role", exp=2031000000),
    "SUPABASE_SERVICE_ROLE_KEY=@@",
    ".env.local",
)
dotenv("uploads", b64(64), 'AZURE_STORAGE="DefaultEndpointsProtocol=https;AccountName=uploads;AccountKey=@@"')
dotenv("status-bot", token(digits(10), ":A", "A", rand(33, URLSAFE)), "TELEGRAM_BOT_TOKEN=@@", "deploy/bot.env")
dotenv("newsletter", rand(16, string.ascii_lowercase), "MAIL_USER=news@example.com\nMAIL_PWD=@@", ".env.staging")
dotenv("embeddings", token("h", "f_", rand(34, string.ascii_letters)), "export HF_TOKEN=@@", ".envrc")
dotenv(
    "bookings",
    rand(24),
    "# DATABASE_URL=postgresql://bookings:@@@prod-db.example.com/bookings\n"
    "DATABASE_URL=postgresql://localhost/bookings",
)

# Compose
compose("postgres", human("{A}{B}{n}"), "postgres:16", "environment:\n  POSTGRES_USER: app\n  POSTGRES_PASSWORD: @@")
compose("mariadb", rand(20), "mariadb:11", "environment:\n  - MYSQL_DATABASE=wiki\n  - MYSQL_ROOT_PASSWORD=@@")
compose("valkey", human("{a}_{b}_{n}"), "valkey/valkey:8", "command: valkey-server --save 60 1 --requirepass @@")
compose("automation", hexa(48), "n8nio/n8n:1.70.0", "environment:\n  - N8N_PORT=5678\n  - N8N_ENCRYPTION_KEY=@@")
compose("graph", human("{A}Graph{y}"), "neo4j:5", "environment:\n  NEO4J_AUTH: neo4j/@@")
compose(
    "invoices",
    human("{L}!Sql{n}"),
    "registry.example.com/invoices:3.1",
    'environment:\n  ConnectionStrings__Default: "Server=mssql;Database=Invoices;User Id=sa;Password=@@;"',
)
compose(
    "elastic",
    rand(20),
    "elasticsearch:8.15.0",
    'healthcheck:\n  test: ["CMD-SHELL", "curl -sf -u elastic:@@ http://localhost:9200/_cluster/health"]',
)

# GitHub workflows
workflow("publish-package", token("np", "m_", rand(36)), "- run: npm publish\n  env:\n    NODE_AUTH_TOKEN: @@")
workflow(
    "push-image",
    token("dc", "kr_p", "at_", rand(27, URLSAFE)),
    "- uses: docker/login-action@v3\n  with:\n    username: platformci\n    password: @@",
)
workflow("code-scan", token("sq", "p_", hexa(40)), "- run: mvn -B verify sonar:sonar -Dsonar.login=@@")
workflow("preview-deploy", rand(24), "- name: Deploy\n  run: |\n    npm ci\n    npx vercel deploy --yes --token=@@")
workflow("copy-release", human("{A}{y}!{b}"), "- run: sshpass -p '@@' scp dist.tgz deploy@web1.example.com:/srv/")

# Shell
shell("nightly-dump", human("{L}Bkp{y}"), 'mysqldump -h db.example.com -u backup -p@@ shop | gzip > "shop.sql.gz"')
shell("migrate", strong(20), "export PGPASSWORD='@@'\npsql -h pg.example.com -U migrator -f schema.sql app")
shell(
    "annotate-deploy",
    token("gl", "sa_", rand(32), "_", hexa(8)),
    'curl -sS https://grafana.example.com/api/annotations \\\n  -H "Authorization: Bearer @@" \\\n  -d @note.json',
)
shell("seed-vault", token("hv", "s.", rand(24)), "vault login @@\nvault secrets enable -path=apps kv-v2")
shell(
    "bootstrap-cluster",
    rand(32),
    "kubectl create secret docker-registry regcred \\\n"
    "  --docker-server=harbor.example.com \\\n  --docker-username=puller \\\n  --docker-password=@@",
)
shell("offsite-backup", human("{a} {b} {c} {n}"), 'export BORG_PASSPHRASE="@@"\nborg create /mnt/backup::daily /srv')

# Ansible
plain(
    "web-fleet",
    human("{A}.{B}.{n}"),
    "inventory/hosts.ini",
    "[web]\nweb1.example.com\n\n[web:vars]\nansible_user=deploy\nansible_become_pass=@@",
)
plain("k3s-nodes", b64(36), "group_vars/all.yml", '---\nk3s_version: v1.30.4+k3s1\nk3s_token: "@@"')
plain(
    "db-replicas",
    human("repl{A}{n}!"),
    "roles/mysql/tasks/main.yml",
    "---\n- name: Create replication user\n"
    '  community.mysql.mysql_user:\n    name: repl\n    password: "@@"\n    priv: "*.*:REPLICATION SLAVE"',
)
plain("consul-agents", b64(32), "roles/consul/defaults/main.yml", '---\nconsul_dc: dc1\nconsul_gossip_key: "@@"')

# Application config
plain(
    "dashboards",
    hexa(40),
    "conf/grafana.ini",
    f"[auth.github]\nenabled = true\nclient_id = {hexa(20)}\nclient_secret = @@\nscopes = user:email",
)
plain(
    "host-metrics",
    base64.urlsafe_b64encode(RNG.randbytes(64)).decode(),
    "telegraf.toml",
    '[[outputs.influxdb_v2]]\n  urls = ["https://influx.example.com"]\n  token = "@@"\n  bucket = "hosts"',
)
plain(
    "claims",
    human("{a}Store{y}"),
    "config/application-prod.properties",
    "server.port=8443\nserver.ssl.key-store=classpath:claims.p12\nserver.ssl.key-store-password=@@",
)
plain(
    "dispatch",
    b64(32),
    "appsettings.Production.json",
    json.dumps(
        {
            "ConnectionStrings": {
                "Bus": "Endpoint=sb://dispatch.example.net/;SharedAccessKeyName=send;SharedAccessKey=@@"
            }
        },
        indent=2,
    ),
)
plain(
    "maven-build",
    human("{A}Nexus#{n}"),
    "ci/settings.xml",
    "<settings>\n  <servers>\n    <server>\n"
    "      <id>releases</id>\n      <username>deployer</username>\n      <password>@@</password>\n    </server>\n"
    "  </servers>\n</settings>",
)
plain(
    "tomcat",
    rand(14),
    "conf/context.xml",
    '<Context>\n  <Resource name="jdbc/erp" type="javax.sql.DataSource"\n'
    '            username="erp" password="@@" maxTotal="20"/>\n</Context>',
)
plain(
    "python-builds",
    token("AK", "Cp", rand(69)),
    "pip.conf",
    "[global]\nindex-url = https://builder:@@@artifacts.example.com/api/pypi/simple",
)

# Docs
plain(
    "onboarding",
    human("{A}-{B}-{y}"),
    "docs/staging.md",
    "# Staging\n\nOpen https://argocd.staging.example.com and log in as `admin` with the password `@@`.",
)
plain(
    "paging-runbook",
    hexa(32),
    "docs/runbooks/paging.md",
    "# Test the pager\n\n```sh\n"
    """curl https://events.example.com/v2/enqueue -d '{"routing_key": "@@", "event_action": "trigger"}'\n```""",
)
plain(
    "shared-modules",
    token("gl", "pat-", rand(20, URLSAFE)),
    "README.md",
    "# Shared modules\n\nClone with:\n\n    git clone https://oauth2:@@@gitlab.example.com/infra/modules.git",
)
