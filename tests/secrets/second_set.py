"""These are 100 made-up secrets in ordinary places, model-written without sight of the detector.

Each sample is a small piece of an infrastructure repository under its own top folder. In the texts below, <<SECRET>>
marks where the secret is written and <<NAME>> stands for the sample's name. Values come from a seeded generator and
prefixes are in pieces, so that this file holds nothing for a secret scanner to find.

For a private key that spans several lines, `secret` is one line from the private part of its body. Keys and hashes have
the right shape but random content.
"""

import base64
import json
import random
import string
import textwrap
import uuid
from typing import NamedTuple


class Sample(NamedTuple):
    """A sample is a set of files, one of which (`path`) holds a value (`secret`) that must never be shown."""

    name: str
    files: dict[str, str]
    path: str
    secret: str


SAMPLES: list[Sample] = []

MARK = "<<SECRET>>"
ALPHANUMERIC = string.ascii_letters + string.digits
URL_SAFE = ALPHANUMERIC + "-_"
HEX = "0123456789abcdef"
CRYPT = ALPHANUMERIC + "./"
BASE32 = string.ascii_uppercase + "234567"
WORDS = (
    "amber anchor badger basil canyon cedar cobalt comet falcon fjord garnet harbor heron juniper lantern maple "
    "marmot meadow nutmeg orchid otter pebble pepper quartz raven saffron thistle tundra velvet walnut willow zephyr"
)

generator = random.Random(730_214)


# Made-up values


def characters(length, alphabet=ALPHANUMERIC):
    return "".join(generator.choices(alphabet, k=length))


def digits(length):
    return characters(1, "123456789") + characters(length - 1, string.digits)


def encoded(text):
    return base64.b64encode(text.encode()).decode()


def random_base64(byte_count):
    return base64.b64encode(generator.randbytes(byte_count)).decode()


def random_uuid():
    return str(uuid.UUID(bytes=generator.randbytes(16), version=4))


def words(count):
    return generator.sample(WORDS.split(), count)


def password(ending=""):
    """Return a password as a person would choose it: two capitalised words and a number."""
    return "".join(word.title() for word in words(2)) + digits(2) + ending


def lazy_password():
    """Return a lower-case word followed by a year."""
    return words(1)[0] + str(generator.randint(1975, 2025))


def passphrase(separator="-"):
    return separator.join(words(4))


def web_token(claims):
    parts = [json.dumps(part, separators=(",", ":")).encode() for part in ({"alg": "HS256", "typ": "JWT"}, claims)]
    parts.append(generator.randbytes(32))
    return ".".join(base64.urlsafe_b64encode(part).decode().rstrip("=") for part in parts)


def private_key(kind, opening, byte_count, width=64):
    """Return the lines of a PEM block whose body starts as real keys of that kind do."""
    label = f"{kind} PRIVATE".strip() + " KEY"
    body = textwrap.wrap(opening + random_base64(byte_count), width)
    return [f"-----BEGIN {label}-----", *body, f"-----END {label}-----"]


# Repeated shapes


def block(text, indent=0):
    return textwrap.indent(textwrap.dedent(text).lstrip("\n"), " " * indent)


def add(name, secret, files, written=None):
    """Add a sample. `written` is the text that replaces the mark, where that is more than the secret itself."""
    texts = {f"{name}/{path}": block(text).replace("<<NAME>>", name) for path, text in files.items()}
    (path,) = (path for path, text in texts.items() if MARK in text)
    (line,) = (line for line in texts[path].splitlines() if MARK in line)
    margin = line[: len(line) - len(line.lstrip())]
    texts[path] = texts[path].replace(MARK, (written or secret).replace("\n", "\n" + margin))
    SAMPLES.append(Sample(name, texts, path, secret))


def resource(api_version, kind, body, namespace="apps"):
    head = f"apiVersion: {api_version}\nkind: {kind}\nmetadata:\n  name: <<NAME>>\n  namespace: {namespace}\n"
    return head + block(body)


def deployment(image, container=""):
    body = f"""
        spec:
          selector:
            matchLabels:
              app: <<NAME>>
          template:
            metadata:
              labels:
                app: <<NAME>>
            spec:
              containers:
                - name: main
                  image: {image}
        """
    return resource("apps/v1", "Deployment", block(body) + block(container, 10))


def with_env(image, **variables):
    entries = "".join(f'  - name: {name}\n    value: "{value}"\n' for name, value in variables.items())
    return deployment(image, "env:\n" + entries)


def cron_job(image, container):
    body = f"""
        spec:
          schedule: "15 2 * * *"
          jobTemplate:
            spec:
              template:
                spec:
                  restartPolicy: OnFailure
                  containers:
                    - name: main
                      image: {image}
        """
    return resource("batch/v1", "CronJob", block(body) + block(container, 14))


def config_map(file_name, content):
    return resource("v1", "ConfigMap", f"data:\n  {file_name}: |\n" + block(content, 4))


def secret_object(body):
    return resource("v1", "Secret", body)


def chart(values, template, other_files=None):
    return {
        "Chart.yaml": "apiVersion: v2\nname: <<NAME>>\nversion: 0.1.0\n",
        "values.yaml": values,
        "templates/resources.yaml": template,
        **(other_files or {}),
    }


def kustomization(body, other_files=None):
    head = "apiVersion: kustomize.config.k8s.io/v1beta1\nkind: Kustomization\n"
    return {"kustomization.yaml": head + block(body), **(other_files or {})}


def helm_release(chart_name, repository, values):
    body = f"""
        spec:
          interval: 30m
          chart:
            spec:
              chart: {chart_name}
              sourceRef:
                kind: HelmRepository
                name: <<NAME>>
          values:
        """
    source = resource("source.toolkit.fluxcd.io/v1", "HelmRepository", f"spec:\n  interval: 1h\n  url: {repository}\n")
    release = resource("helm.toolkit.fluxcd.io/v2", "HelmRelease", block(body) + block(values, 4))
    return {"repository.yaml": source, "release.yaml": release}


def application(source):
    body = """
        spec:
          project: default
          destination:
            server: https://kubernetes.default.svc
            namespace: apps
          source:
        """
    return {"app.yaml": resource("argoproj.io/v1alpha1", "Application", block(body) + block(source, 4), "argocd")}


def workflow(steps):
    head = """
        name: <<NAME>>
        on:
          push:
            branches: [main]
        jobs:
          run:
            runs-on: ubuntu-latest
            steps:
              - uses: actions/checkout@v4
        """
    return {".github/workflows/ci.yml": block(head) + block(steps, 6)}


def compose(service):
    return {"docker-compose.yml": "services:\n  <<NAME>>:\n" + block(service, 4)}


def script(commands):
    return "#!/usr/bin/env bash\nset -euo pipefail\n\n" + block(commands)


APP = "registry.example.com/shop/api:2.14.1"


# Kubernetes workloads and built-in objects

add(
    "env-anthropic",
    "sk-" + "ant-" + "api03-" + characters(93, URL_SAFE) + "AA",
    {"deployment.yaml": with_env(APP, LLM_PROVIDER="anthropic", LLM_ACCESS=MARK)},
)
add(
    "env-go-dsn",
    password(),
    {"deployment.yaml": with_env(APP, ORDERS_DB=f"orders:{MARK}@tcp(mysql.data:3306)/orders?parseTime=true")},
)
add(
    "env-java-options",
    lazy_password(),
    {
        "deployment.yaml": with_env(
            APP, JAVA_OPTS=f"-Xmx1g -Djavax.net.ssl.keyStorePassword={MARK} -Dfile.encoding=UTF-8"
        )
    },
)
add(
    "env-otel-headers",
    characters(22),
    {"deployment.yaml": with_env(APP, OTEL_EXPORTER_OTLP_HEADERS=f"x-honeycomb-team={MARK},x-honeycomb-dataset=shop")},
)
add(
    "env-short-name",
    password("!"),
    {"deployment.yaml": with_env(APP, LDAP_BIND_DN="cn=reader,dc=example,dc=com", LDAP_BIND_PW=MARK)},
)
add(
    "args-redis",
    passphrase(),
    {
        "deployment.yaml": deployment(
            "redis:7.2.5",
            """
            args:
              - --appendonly
              - "yes"
              - --requirepass
              - <<SECRET>>
            """,
        )
    },
)
add(
    "args-cloudflared",
    encoded(json.dumps({"a": characters(32, HEX), "t": random_uuid(), "s": random_base64(36)}, separators=(",", ":"))),
    {
        "deployment.yaml": deployment(
            "cloudflare/cloudflared:2024.8.2",
            """
            args: ["tunnel", "--no-autoupdate", "run", "--token", "<<SECRET>>"]
            """,
        )
    },
)
add(
    "probe-mysqladmin",
    password(),
    {
        "deployment.yaml": deployment(
            "mysql:8.0.39",
            """
            livenessProbe:
              exec:
                command: ["mysqladmin", "ping", "-uroot", "-p<<SECRET>>"]
              periodSeconds: 20
            """,
        )
    },
)
add(
    "probe-basic-header",
    encoded("monitor:" + password()),
    {
        "deployment.yaml": deployment(
            APP,
            """
            readinessProbe:
              httpGet:
                path: /actuator/health
                port: 8080
                httpHeaders:
                  - name: Authorization
                    value: Basic <<SECRET>>
            """,
        )
    },
)
add(
    "hook-rabbitmq-user",
    password(),
    {
        "deployment.yaml": deployment(
            "rabbitmq:3.13.6",
            """
            lifecycle:
              postStart:
                exec:
                  command:
                    - sh
                    - -c
                    - rabbitmqctl await_startup && rabbitmqctl add_user shipping <<SECRET>>
            """,
        )
    },
)
add(
    "cron-minio-alias",
    characters(40),
    {
        "cronjob.yaml": cron_job(
            "minio/mc:RELEASE.2024-08-17T11-33-50Z",
            """
            command:
              - sh
              - -c
              - |
                mc alias set archive https://s3.example.com backup-writer <<SECRET>>
                mc mirror /data archive/nightly
            """,
        )
    },
)
add(
    "cron-telegram",
    "AA" + characters(33, URL_SAFE),
    {
        "cronjob.yaml": cron_job(
            "curlimages/curl:8.9.1",
            f"""
            args:
              - -d
              - chat_id=-1001822734&text=nightly+run+started
              - https://api.telegram.org/bot{digits(10)}:<<SECRET>>/sendMessage
            """,
        )
    },
)
add(
    "annotation-datadog-check",
    password(),
    {
        "service.yaml": resource(
            "v1",
            "Service",
            """
              annotations:
                ad.datadoghq.com/service.check_names: '["postgres"]'
                ad.datadoghq.com/service.instances: '[{"host":"%%host%%","username":"datadog","password":"<<SECRET>>"}]'
            spec:
              selector:
                app: postgres
              ports:
                - port: 5432
            """,
        )
    },
)
add(
    "secret-pull-config",
    encoded(json.dumps({"auths": {"registry.example.com": {"auth": encoded("puller:" + characters(24))}}})),
    {
        "pull.yaml": secret_object("""
        type: kubernetes.io/dockerconfigjson
        data:
          .dockerconfigjson: <<SECRET>>
        """)
    },
)


# Files embedded in ConfigMaps

add(
    "config-ini-grafana",
    password("#"),
    {
        "configmap.yaml": config_map(
            "grafana.ini",
            '''
            [smtp]
            enabled = true
            host = smtp.example.com:587
            user = grafana@example.com
            password = """<<SECRET>>"""
            ''',
        )
    },
)
add(
    "config-toml-telegraf",
    base64.urlsafe_b64encode(generator.randbytes(64)).decode(),
    {
        "configmap.yaml": config_map(
            "telegraf.conf",
            """
            [[outputs.influxdb_v2]]
              urls = ["http://influxdb.monitoring:8086"]
              token = "<<SECRET>>"
              organization = "platform"
              bucket = "nodes"
            """,
        )
    },
)
add(
    "config-xml-hive",
    lazy_password(),
    {
        "configmap.yaml": config_map(
            "hive-site.xml",
            """
            <configuration>
              <property>
                <name>javax.jdo.option.ConnectionUserName</name>
                <value>hive</value>
              </property>
              <property>
                <name>javax.jdo.option.ConnectionPassword</name>
                <value><<SECRET>></value>
              </property>
            </configuration>
            """,
        )
    },
)
add(
    "config-json-dotnet",
    password("!"),
    {
        "configmap.yaml": config_map(
            "appsettings.json",
            """
            {
              "ConnectionStrings": {
                "Default": "Server=sql.data,1433;Database=Ledger;Uid=ledger;Pwd=<<SECRET>>;Encrypt=True"
              },
              "AllowedHosts": "*"
            }
            """,
        )
    },
)
add(
    "config-kafka-jaas",
    passphrase("_"),
    {
        "configmap.yaml": config_map(
            "client.properties",
            r"""
            security.protocol=SASL_SSL
            sasl.mechanism=SCRAM-SHA-512
            sasl.jaas.config=org.apache.kafka.common.security.scram.ScramLoginModule required \
              username="connect" \
              password="<<SECRET>>";
            """,
        )
    },
)
add(
    "config-nginx-header",
    characters(32, HEX),
    {
        "configmap.yaml": config_map(
            "default.conf",
            """
            server {
              listen 8080;
              location /geocode/ {
                proxy_set_header Ocp-Apim-Subscription-Key <<SECRET>>;
                proxy_pass https://gateway.example.com/geocode/;
              }
            }
            """,
        )
    },
)
add(
    "config-haproxy-stats",
    password(),
    {
        "configmap.yaml": config_map(
            "haproxy.cfg",
            """
            listen stats
              bind :8404
              mode http
              stats enable
              stats uri /stats
              stats auth operator:<<SECRET>>
            """,
        )
    },
)
add(
    "config-sql-role",
    password("$"),
    {
        "configmap.yaml": config_map(
            "init.sql",
            """
            CREATE DATABASE reports;
            CREATE USER 'reports'@'%' IDENTIFIED BY '<<SECRET>>';
            GRANT SELECT ON reports.* TO 'reports'@'%';
            """,
        )
    },
)
add(
    "config-pgbouncer-users",
    "md5" + characters(32, HEX),
    {
        "configmap.yaml": config_map(
            "userlist.txt",
            """
            "checkout" "<<SECRET>>"
            """,
        )
    },
)
add(
    "config-php-wordpress",
    characters(64, ALPHANUMERIC + "!@#%^&*()-_[]{}<>~+=,.;:/?|"),
    {
        "configmap.yaml": config_map(
            "wp-config.php",
            """
            <?php
            define( 'DB_NAME', 'blog' );
            define( 'DB_HOST', 'mariadb.data' );
            define( 'NONCE_SALT', '<<SECRET>>' );
            """,
        )
    },
)
add(
    "config-wireguard",
    random_base64(32),
    {
        "configmap.yaml": config_map(
            "wg0.conf",
            """
            [Interface]
            Address = 10.13.13.1/24
            ListenPort = 51820
            PrivateKey = <<SECRET>>
            """,
        )
    },
)


# Custom resources

add(
    "custom-alertmanager",
    characters(32, HEX),
    {
        "alertmanager.yaml": resource(
            "monitoring.coreos.com/v1alpha1",
            "AlertmanagerConfig",
            """
            spec:
              route:
                receiver: pager
              receivers:
                - name: pager
                  webhookConfigs:
                    - url: https://events.pagerduty.com/integration/<<SECRET>>/enqueue
            """,
        )
    },
)
add(
    "custom-grafana-source",
    "gl"
    + "c_"
    + encoded(
        json.dumps({"o": digits(6), "n": "metrics-read", "k": characters(24), "m": {"r": "eu"}}, separators=(",", ":"))
    ),
    {
        "datasource.yaml": resource(
            "grafana.integreatly.org/v1beta1",
            "GrafanaDatasource",
            """
            spec:
              instanceSelector:
                matchLabels:
                  dashboards: grafana
              datasource:
                name: cloud
                type: prometheus
                url: https://prometheus.example.com/api/prom
                jsonData:
                  httpHeaderName1: Authorization
                secureJsonData:
                  httpHeaderValue1: Bearer <<SECRET>>
            """,
        )
    },
)
add(
    "custom-clickhouse-user",
    password(),
    {
        "clickhouse.yaml": resource(
            "clickhouse.altinity.com/v1",
            "ClickHouseInstallation",
            """
            spec:
              configuration:
                users:
                  analyst/profile: readonly
                  analyst/password: <<SECRET>>
                clusters:
                  - name: events
            """,
        )
    },
)
add(
    "custom-kubevirt-cloud-init",
    password(),
    {
        "machine.yaml": resource(
            "kubevirt.io/v1",
            "VirtualMachine",
            """
            spec:
              runStrategy: Always
              template:
                spec:
                  domain:
                    memory:
                      guest: 2Gi
                    devices: {}
                  volumes:
                    - name: cloudinit
                      cloudInitNoCloud:
                        userData: |
                          #cloud-config
                          chpasswd:
                            expire: false
                            list: |
                              ubuntu:<<SECRET>>
            """,
        )
    },
)
add(
    "custom-dapr-service-bus",
    random_base64(32),
    {
        "component.yaml": resource(
            "dapr.io/v1alpha1",
            "Component",
            """
            spec:
              type: pubsub.azure.servicebus.topics
              version: v1
              metadata:
                - name: connectionString
                  value: Endpoint=sb://shop.servicebus.windows.net/;SharedAccessKeyName=send;SharedAccessKey=<<SECRET>>
            """,
        )
    },
)
add(
    "custom-workflow-parameter",
    "da" + "pi" + characters(32, HEX),
    {
        "workflow.yaml": resource(
            "argoproj.io/v1alpha1",
            "WorkflowTemplate",
            """
            spec:
              entrypoint: refresh
              arguments:
                parameters:
                  - name: workspace-pat
                    value: <<SECRET>>
              templates:
                - name: refresh
                  container:
                    image: registry.example.com/data/refresh:1.3.0
                    args: ["{{workflow.parameters.workspace-pat}}"]
            """,
        )
    },
)


# Helm charts

add(
    "helm-bland-key",
    passphrase(),
    chart(
        """
        cluster:
          size: 3
          cookie: <<SECRET>>
        """,
        secret_object("""
        data:
          erlang-cookie: {{ .Values.cluster.cookie | b64enc }}
        """),
    ),
)
add(
    "helm-range-map",
    password(),
    chart(
        """
        settings:
          WAREHOUSE_LOGIN: <<SECRET>>
        """,
        secret_object("""
        data:
          {{- range $name, $value := .Values.settings }}
          {{ $name }}: {{ $value | b64enc }}
          {{- end }}
        """),
    ),
)
add(
    "helm-named-template",
    lazy_password(),
    chart(
        """
        store:
          host: postgres.data
          account: catalog
          access: <<SECRET>>
        """,
        secret_object("""
        data:
          url: {{ include "store.url" . | b64enc }}
        """),
        {
            "templates/_store.tpl": """
            {{- define "store.url" -}}
            {{- with .Values.store -}}
            {{ printf "postgres://%s:%s@%s/catalog" .account .access .host }}
            {{- end -}}
            {{- end -}}
            """
        },
    ),
)
add(
    "helm-template-default",
    password(),
    chart(
        "admin: {}\n",
        secret_object("""
        data:
          admin: {{ .Values.admin.initial | default "<<SECRET>>" | b64enc }}
        """),
    ),
)
add(
    "helm-template-variable",
    passphrase(""),
    chart(
        "replicas: 1\n",
        '{{- $shared := "<<SECRET>>" }}\n'
        + secret_object("""
        stringData:
          signing: {{ $shared | quote }}
        """),
    ),
)
add(
    "helm-subchart",
    password(),
    chart(
        """
        broker:
          join: <<SECRET>>
        """,
        deployment(APP),
        {
            "charts/broker/Chart.yaml": "apiVersion: v2\nname: broker\nversion: 1.2.0\n",
            "charts/broker/values.yaml": 'join: ""\n',
            "charts/broker/templates/secret.yaml": secret_object("""
            stringData:
              cluster-join: {{ .Values.join | quote }}
            """),
        },
    ),
)
add(
    "helm-production-values",
    characters(20, string.ascii_lowercase + string.digits),
    chart(
        """
        hashing:
          seed: ""
        """,
        secret_object("""
        stringData:
          HASH_SEED: {{ .Values.hashing.seed | quote }}
        """),
        {
            "values-production.yaml": """
            hashing:
              seed: <<SECRET>>
            """
        },
    ),
)
add(
    "helm-files-get",
    password(),
    chart(
        "replicas: 1\n",
        secret_object("""
        data:
          .pgpass: {{ .Files.Get "files/connections" | b64enc }}
        """),
        {"files/connections": "postgres.data:5432:*:replicator:<<SECRET>>\n"},
    ),
)
add(
    "helm-htpasswd-function",
    lazy_password(),
    chart(
        """
        gate:
          visitor: preview
          phrase: <<SECRET>>
        """,
        secret_object("""
        stringData:
          auth: {{ htpasswd .Values.gate.visitor .Values.gate.phrase | quote }}
        """),
    ),
)
add(
    "helm-whole-config",
    "-".join(characters(5, BASE32) for _ in range(5)),
    chart(
        """
        config:
          activation: <<SECRET>>
        """,
        secret_object("""
        stringData:
          license.yaml: |
            {{- toYaml .Values.config | nindent 4 }}
        """),
    ),
)
add(
    "helm-extra-env",
    "S" + "G." + characters(22, URL_SAFE) + "." + characters(43, URL_SAFE),
    chart(
        """
        extraEnv:
          - name: MAIL_TRANSPORT
            value: <<SECRET>>
        """,
        deployment(
            APP,
            """
            env:
              {{- toYaml .Values.extraEnv | nindent 12 }}
            """,
        ),
    ),
)
add(
    "helm-template-literal",
    characters(32, HEX),
    chart(
        "environment: production\n",
        deployment(
            APP,
            """
            env:
              - name: ENVIRONMENT
                value: {{ .Values.environment }}
              {{- if eq .Values.environment "production" }}
              - name: DD_API_KEY
                value: <<SECRET>>
              {{- end }}
            """,
        ),
    ),
)
add(
    "helm-commented-value",
    password("!"),
    chart(
        """
        database:
          host: postgres.data
          # password: <<SECRET>>
          existingSecret: catalog-database
        """,
        deployment(
            APP,
            """
            envFrom:
              - secretRef:
                  name: {{ .Values.database.existingSecret }}
            """,
        ),
    ),
)
add(
    "helm-parent-key",
    password(),
    chart(
        """
        broker:
          passwords:
            ingest: <<SECRET>>
        """,
        resource(
            "v1",
            "ConfigMap",
            """
            data:
              accounts: {{ toJson .Values.broker.passwords | quote }}
            """,
        ),
    ),
)
tls_key = private_key("RSA", "MIIEowIBAAKCAQEA", 1179)
add(
    "helm-tls-key",
    tls_key[12],
    chart(
        """
        webhook:
          pem: |
            <<SECRET>>
        """,
        secret_object("""
        data:
          server.pem: {{ .Values.webhook.pem | b64enc }}
        """),
    ),
    written="\n".join(tls_key),
)


# Kustomize

add(
    "kustomize-literal",
    passphrase(),
    kustomization("""
    secretGenerator:
      - name: <<NAME>>
        literals:
          - handshake=<<SECRET>>
    """),
)
add(
    "kustomize-env-file",
    password(),
    kustomization(
        """
        secretGenerator:
          - name: <<NAME>>
            envs:
              - partner.properties
        """,
        {"partner.properties": "SFTP_LOGIN=<<SECRET>>\n"},
    ),
)
add(
    "kustomize-whole-file",
    passphrase(" "),
    kustomization(
        """
        secretGenerator:
          - name: <<NAME>>
            files:
              - restic-password=inputs/repository.txt
        """,
        {"inputs/repository.txt": "<<SECRET>>\n"},
    ),
)
add(
    "kustomize-json-patch",
    encoded(lazy_password()),
    kustomization(
        """
        resources:
          - base.yaml
        patches:
          - target:
              kind: Secret
              name: <<NAME>>
            patch: |-
              - op: add
                path: /data/console
                value: <<SECRET>>
        """,
        {"base.yaml": secret_object("data: {}\n")},
    ),
)
add(
    "kustomize-patch-env-value",
    password(),
    kustomization(
        """
        resources:
          - deployment.yaml
        patches:
          - path: staging.yaml
            target:
              kind: Deployment
        """,
        {
            "deployment.yaml": with_env(APP, DB_PASSWORD=""),
            "staging.yaml": """
            - op: replace
              path: /spec/template/spec/containers/0/env/0/value
              value: <<SECRET>>
            """,
        },
    ),
)
add(
    "kustomize-config-literal",
    characters(16),
    kustomization("""
    configMapGenerator:
      - name: <<NAME>>
        literals:
          - WORKERS=4
          - CELERY_BROKER=redis://:<<SECRET>>@redis.data:6379/1
    """),
)
add(
    "kustomize-inline-merge",
    "sh" + "pat_" + characters(32, HEX),
    kustomization(
        "resources:\n  - deployment.yaml\npatches:\n  - patch: |-\n" + block(with_env(APP, STOREFRONT_ADMIN=MARK), 6),
        {"deployment.yaml": deployment(APP)},
    ),
)
add(
    "kustomize-redis-conf",
    password(),
    kustomization(
        """
        configMapGenerator:
          - name: <<NAME>>
            files:
              - redis.conf
        """,
        {
            "redis.conf": """
            port 6379
            replicaof redis-0.redis 6379
            masterauth <<SECRET>>
            """
        },
    ),
)


# Flux and Argo CD

add(
    "flux-release-password",
    password("@"),
    helm_release(
        "harbor",
        "https://helm.goharbor.io",
        """
        externalURL: https://harbor.example.com
        harborAdminPassword: <<SECRET>>
        """,
    ),
)
add(
    "flux-release-gossip",
    random_base64(32),
    helm_release(
        "consul",
        "https://helm.releases.hashicorp.com",
        """
        server:
          replicas: 3
          extraConfig: |
            {"encrypt": "<<SECRET>>", "log_level": "warn"}
        """,
    ),
)
add(
    "flux-release-bcrypt",
    "$2" + "a$10$" + characters(53, CRYPT),
    helm_release(
        "dex",
        "https://charts.dexidp.io",
        """
        config:
          enablePasswordDB: true
          staticPasswords:
            - email: admin@example.com
              username: admin
              hash: <<SECRET>>
        """,
    ),
)
add(
    "flux-provider-discord",
    characters(68, URL_SAFE),
    {
        "provider.yaml": resource(
            "notification.toolkit.fluxcd.io/v1beta3",
            "Provider",
            f"""
            spec:
              type: discord
              channel: deploys
              address: https://discord.com/api/webhooks/{digits(19)}/<<SECRET>>
            """,
        )
    },
)
add(
    "flux-substitution",
    passphrase(),
    {
        "sync.yaml": resource(
            "kustomize.toolkit.fluxcd.io/v1",
            "Kustomization",
            """
            spec:
              interval: 10m
              path: ./<<NAME>>/app
              prune: true
              sourceRef:
                kind: GitRepository
                name: flux-system
              postBuild:
                substitute:
                  RELAY_LOGIN: <<SECRET>>
            """,
            "flux-system",
        ),
        "app/kustomization.yaml": "resources:\n  - secret.yaml\n",
        "app/secret.yaml": secret_object("stringData:\n  smtp-password: ${RELAY_LOGIN}\n"),
    },
)
add(
    "argo-helm-parameter",
    lazy_password(),
    application("""
    repoURL: https://charts.bitnami.com/bitnami
    chart: mongodb
    targetRevision: 15.6.18
    helm:
      parameters:
        - name: architecture
          value: standalone
        - name: auth.rootPassword
          value: <<SECRET>>
    """),
)
add(
    "argo-inline-values",
    characters(36, HEX) + "NR" + "AL",
    application("""
    repoURL: https://helm-charts.newrelic.com
    chart: nri-bundle
    targetRevision: 5.0.90
    helm:
      values: |
        global:
          cluster: production
          licenseKey: <<SECRET>>
    """),
)
add(
    "argo-repository-url",
    "gl" + "pat-" + characters(20, URL_SAFE),
    application("""
    repoURL: https://oauth2:<<SECRET>>@gitlab.example.com/platform/manifests.git
    targetRevision: main
    path: production
    """),
)
add(
    "argo-notifications-slack",
    characters(24),
    {
        "notifications.yaml": config_map(
            "service.webhook.slack",
            """
            url: https://hooks.slack.com/services/T04KQ7ZP2LM/B06RX3VN8TD/<<SECRET>>
            headers:
              - name: Content-Type
                value: application/json
            """,
        )
    },
)


# Terraform

add(
    "terraform-aws-provider",
    random_base64(30),
    {
        "providers.tf": """
        variable "access_key" {
          type = string
        }

        provider "aws" {
          region     = "eu-west-1"
          access_key = var.access_key
          secret_key = "<<SECRET>>"
        }
        """
    },
)
add(
    "terraform-sensitive-tfvars",
    password(),
    {
        "variables.tf": """
        variable "directory_join" {
          type      = string
          sensitive = true
        }

        variable "region" {
          type = string
        }
        """,
        "production.tfvars": """
        region         = "westeurope"
        directory_join = "<<SECRET>>"
        """,
    },
)
add(
    "terraform-sensitive-default",
    passphrase(),
    {
        "variables.tf": """
        variable "tunnel_shared" {
          description = "Agreed with the partner's network team."
          type        = string
          default     = "<<SECRET>>"
          sensitive   = true
        }
        """
    },
)
add(
    "terraform-secure-parameter",
    password("!"),
    {
        "main.tf": """
        resource "aws_ssm_parameter" "erp" {
          name  = "/production/erp/login"
          type  = "SecureString"
          value = "<<SECRET>>"
        }
        """
    },
)
add(
    "terraform-local-to-vault",
    password(),
    {
        "locals.tf": """
        locals {
          carrier = "<<SECRET>>"
        }
        """,
        "main.tf": """
        resource "vault_kv_secret_v2" "carrier" {
          mount     = "kv"
          name      = "shipping/carrier"
          data_json = jsonencode({ login = local.carrier })
        }
        """,
    },
)
add(
    "terraform-module-input",
    passphrase("."),
    {
        "main.tf": """
        module "payroll" {
          source  = "./modules/stored"
          content = "<<SECRET>>"
        }
        """,
        "modules/stored/main.tf": """
        variable "content" {
          type = string
        }

        resource "aws_secretsmanager_secret" "this" {
          name = "payroll-export"
        }

        resource "aws_secretsmanager_secret_version" "this" {
          secret_id     = aws_secretsmanager_secret.this.id
          secret_string = var.content
        }
        """,
    },
)
add(
    "terraform-helm-set",
    lazy_password(),
    {
        "main.tf": """
        resource "helm_release" "grafana" {
          name       = "grafana"
          repository = "https://grafana.github.io/helm-charts"
          chart      = "grafana"

          set {
            name  = "adminPassword"
            value = "<<SECRET>>"
          }
        }
        """
    },
)
add(
    "terraform-user-data",
    "ts" + "key-auth-k" + characters(11) + "CNTRL-" + characters(32),
    {
        "main.tf": """
        resource "aws_instance" "router" {
          ami           = "ami-0c1c30571d2dae5c9"
          instance_type = "t3.micro"
          user_data     = <<-EOT
            #!/bin/bash
            tailscale up --advertise-routes=10.0.0.0/16 --authkey <<SECRET>>
          EOT
        }
        """
    },
)
add(
    "terraform-azure-backend",
    random_base64(64),
    {
        "backend.tf": """
        terraform {
          backend "azurerm" {
            storage_account_name = "shopstate"
            container_name       = "state"
            key                  = "network.tfstate"
            access_key           = "<<SECRET>>"
          }
        }
        """
    },
)
add(
    "terraform-bland-tfvars",
    characters(64),
    {
        "main.tf": """
        variable "hcloud" {
          type = string
        }

        provider "hcloud" {
          token = var.hcloud
        }
        """,
        "terraform.tfvars": 'hcloud = "<<SECRET>>"\n',
    },
)
add(
    "terraform-json-tfvars",
    characters(3) + "8Q" + "~" + characters(34, URL_SAFE + ".~"),
    {
        "variables.tf": """
        variable "principal" {
          type = map(string)
        }
        """,
        "azure.auto.tfvars.json": """
        {
          "principal": {
            "displayName": "aks-deployer",
            "value": "<<SECRET>>"
          }
        }
        """,
    },
)
account_key = private_key("", "MIIEvQIBADANBgkqhkiG9w0BAQEFAASC", 1194)
add(
    "terraform-service-account",
    account_key[14],
    {
        "main.tf": """
        provider "google" {
          project     = "shop-production"
          credentials = file("${path.module}/deployer.json")
        }
        """,
        "deployer.json": """
        {
          "type": "service_account",
          "project_id": "shop-production",
          "private_key": "<<SECRET>>",
          "client_email": "deployer@shop-production.iam.gserviceaccount.com"
        }
        """,
    },
    written="\\n".join([*account_key, ""]),
)
add(
    "terraform-lambda-environment",
    "sk" + "_live_" + "51" + characters(97),
    {
        "main.tf": """
        resource "aws_lambda_function" "refunds" {
          function_name = "refunds"
          role          = "arn:aws:iam::111122223333:role/refunds"
          package_type  = "Image"
          image_uri     = "111122223333.dkr.ecr.eu-west-1.amazonaws.com/refunds:1.4.2"

          environment {
            variables = { CURRENCY = "eur", PAYMENTS = "<<SECRET>>" }
          }
        }
        """
    },
)


# GitHub workflows

add(
    "workflow-docker-login",
    "dckr" + "_pat_" + characters(27, URL_SAFE),
    workflow("""
    - run: echo "<<SECRET>>" | docker login --username shopbot --password-stdin
    """),
)
add(
    "workflow-fallback",
    random_uuid(),
    workflow("""
    - uses: codecov/codecov-action@v4
      with:
        token: ${{ secrets.CODECOV_TOKEN || '<<SECRET>>' }}
    """),
)
add(
    "workflow-sshpass",
    password(),
    workflow("""
    - name: Upload the site
      run: sshpass -p '<<SECRET>>' scp -r public/ deploy@web.example.com:/srv/www
    """),
)
add(
    "workflow-deploy-hook",
    characters(11),
    workflow("""
    - name: Trigger the deploy
      run: curl -fsS "https://api.render.com/deploy/srv-cq4h7n2ju9rs73b1k0ag?key=<<SECRET>>"
    """),
)
add(
    "workflow-fine-grained",
    "github" + "_pat_" + "11" + characters(20) + "_" + characters(59),
    workflow("""
    - run: gh workflow run release.yml --repo example/charts
      env:
        GH_TOKEN: <<SECRET>>
    """),
)


# .env files

add(
    "dotenv-laravel",
    random_base64(32),
    {
        ".env": """
        APP_ENV=production
        APP_KEY=base64:<<SECRET>>
        APP_DEBUG=false
        """
    },
)
add(
    "dotenv-mongodb",
    password("%40") + digits(2),
    {
        ".env.production": """
        PORT=3000
        MONGO=mongodb+srv://storefront:<<SECRET>>@cluster0.example.net/shop?retryWrites=true&w=majority
        """
    },
)
add(
    "dotenv-web-token",
    web_token({"iss": "supabase", "ref": characters(20, string.ascii_lowercase), "role": "service_role"}),
    {
        ".env.local": """
        SUPABASE_URL=https://shop.example.com
        SUPABASE_SERVICE_ROLE=<<SECRET>>
        """
    },
)
add(
    "dotenv-gmail",
    " ".join(characters(4, string.ascii_lowercase) for _ in range(4)),
    {
        "mailer.env": """
        export SMTP_HOST=smtp.gmail.com
        export SMTP_USER=alerts@example.com
        export SMTP_PASS="<<SECRET>>"  # made in the account's security settings
        """
    },
)


# Dockerfiles

add(
    "dockerfile-npm",
    "np" + "m_" + characters(36),
    {
        "Dockerfile": r"""
        FROM node:20.16-alpine
        WORKDIR /app
        RUN echo "//npm.example.com/:_authToken=<<SECRET>>" > ~/.npmrc \
            && npm install --global @shop/cli
        """
    },
)
add(
    "dockerfile-chpasswd",
    lazy_password(),
    {
        "Dockerfile": """
        FROM debian:12.6-slim
        RUN useradd --create-home support && echo 'support:<<SECRET>>' | chpasswd
        USER support
        """
    },
)
add(
    "dockerfile-spaced-env",
    password(),
    {
        "Dockerfile": """
        FROM postgres:16.4
        ENV PGUSER exporter
        ENV PGPASSWORD <<SECRET>>
        CMD ["pg_dump", "--host", "postgres.data", "orders"]
        """
    },
)


# Compose files

add(
    "compose-neo4j",
    password(),
    compose("""
    image: neo4j:5.22.0
    environment:
      - NEO4J_AUTH=neo4j/<<SECRET>>
    """),
)
add(
    "compose-traefik-label",
    "$$ap" + "r1$$" + characters(8, CRYPT) + "$$" + characters(22, CRYPT),
    compose("""
    image: traefik:v3.1.2
    labels:
      - "traefik.http.routers.dashboard.middlewares=staff"
      - "traefik.http.middlewares.staff.basicauth.users=admin:<<SECRET>>"
    """),
)
add(
    "compose-healthcheck",
    password("!"),
    compose("""
    image: mcr.microsoft.com/mssql/server:2022-CU13-ubuntu-22.04
    healthcheck:
      test: ["CMD", "/opt/mssql-tools/bin/sqlcmd", "-U", "sa", "-P", "<<SECRET>>", "-Q", "SELECT 1"]
      interval: 30s
    """),
)
add(
    "compose-bland-random",
    characters(48),
    compose("""
    image: registry.example.com/shop/media:3.2.0
    environment:
      MEDIA_ROOT: /srv/media
      URL_SIGNER: ${URL_SIGNER:-<<SECRET>>}
    """),
)


# Scripts

add(
    "script-curl-user",
    password("!"),
    {
        "snapshot.sh": script(r"""
        curl -fsS -X PUT -u 'elastic:<<SECRET>>' \
          "https://search.example.com:9200/_snapshot/nightly/$(date +%F)"
        """)
    },
)
add(
    "script-create-secret",
    passphrase(),
    {
        "bootstrap.sh": script(r"""
        kubectl --namespace apps create secret generic radius \
          --from-literal=shared=<<SECRET>>
        """)
    },
)
ssh_key = private_key("OPENSSH", "b3BlbnNzaC1rZXktdjEAAAAABG5vbmUAAAAEbm9uZQAAAAAAAAAB", 219, width=70)
add(
    "script-deploy-key",
    ssh_key[4],
    {
        "install-key.sh": script("""
        umask 077
        cat > ~/.ssh/id_ed25519 <<'END'
        <<SECRET>>
        END
        """)
    },
    written="\n".join(ssh_key),
)
add(
    "script-powershell",
    password("#"),
    {
        "join-domain.ps1": """
        $secure = ConvertTo-SecureString "<<SECRET>>" -AsPlainText -Force
        $account = New-Object System.Management.Automation.PSCredential("joiner@example.com", $secure)
        Add-Computer -DomainName example.com -Credential $account
        """
    },
)


# Runbooks

add(
    "runbook-vault-login",
    "hv" + "s." + characters(24),
    {
        "restore.md": """
        # Restore Vault

        Once the pods are unsealed, log in and load the snapshot:

        ```sh
        vault login <<SECRET>>
        vault operator raft snapshot restore latest.snap
        ```
        """
    },
)
add(
    "runbook-kubeadm-join",
    ".".join(characters(length, string.ascii_lowercase + string.digits) for length in (6, 16)),
    {
        "add-node.md": rf"""
        # Add a node

        Run this on the new machine:

            sudo kubeadm join 10.20.0.10:6443 --token <<SECRET>> \
              --discovery-token-ca-cert-hash sha256:{characters(64, HEX)}
        """
    },
)
add(
    "runbook-table",
    password("!"),
    {
        "consoles.md": """
        # Consoles for the on-call engineer

        | System | Address | User | Password |
        |---|---|---|---|
        | Rack switch | https://switch.example.com | netops | <<SECRET>> |
        """
    },
)
add(
    "runbook-sentence",
    password(),
    {
        "stuck-queue.md": """
        # A queue is stuck

        1. Open https://rabbit.example.com and log in as `oncall` with the password `<<SECRET>>`.
        2. Move the oldest message to the dead-letter queue.
        """
    },
)
