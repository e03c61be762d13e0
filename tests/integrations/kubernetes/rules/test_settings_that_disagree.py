"""Two settings that are valid each, and of which a change moves only one."""

import pytest

from tests.samples import deployment, dump, manifest

PATH = "apps/api/app.yaml"
NGINX = "nginx.ingress.kubernetes.io/"


def configured(key="app.yaml", mounted="/etc/api", used="/etc/api/app.yaml", **mount):
    pod = {"volumes": [{"name": "files", "configMap": {"name": "files"}}]}
    mounts = [{"name": "files", "mountPath": mounted, **mount}]
    workload = deployment(pod=pod, args=[f"--config={used}"], volumeMounts=mounts)
    return f"{workload}---\n{dump(manifest('ConfigMap', 'files', data={key: 'a: 1'}))}"


def storing(mounted="/data", source=None, **container):
    pod = {"volumes": [{"name": "data", **(source or {"persistentVolumeClaim": {"claimName": "data"}})}]}
    return deployment(pod=pod, volumeMounts=[{"name": "data", "mountPath": mounted}], **container)


def scratch(mounted, is_read_only=True):
    return storing(mounted, {"emptyDir": {}}, securityContext={"readOnlyRootFilesystem": is_read_only})


def ingress(host="a.example.com", tls="a.example.com", port=80, path="/", **notes):
    backend = {"service": {"name": "api", "port": {"number": port}}}
    paths = [{"path": path, "pathType": "ImplementationSpecific", "backend": backend}]
    spec = {"ingressClassName": "nginx", "tls": [{"hosts": [tls], "secretName": "tls"}]}
    route = manifest(
        "Ingress", "api", "networking.k8s.io/v1", spec=spec | {"rules": [{"host": host, "http": {"paths": paths}}]}
    )
    route["metadata"]["annotations"] = {NGINX + key.replace("_", "-"): value for key, value in notes.items()}
    return dump(route)


def certified(host, name):
    spec = {"secretName": "tls", "dnsNames": [name]}
    return f"{ingress(host, host)}---\n{dump(manifest('Certificate', 'api', 'cert-manager.io/v1', spec=spec))}"


def limited(kind, memory="1Gi", replicas=1):
    spec = (
        {"hard": {"limits.memory": "2Gi"}}
        if kind == "ResourceQuota"
        else {"limits": [{"type": "Container", "max": {"memory": "2Gi"}}]}
    )
    workload = deployment(replicas=replicas, resources={"limits": {"memory": memory}})
    return f"{workload}---\n{dump(manifest(kind, 'limits', spec=spec))}"


def role(group="apps", resource="deployments", verb="get"):
    rules = [{"apiGroups": [group], "resources": [resource], "verbs": [verb]}]
    return dump(manifest("Role", "api", "rbac.authorization.k8s.io/v1", rules=rules))


def external_secret(fetched="password", remote="prod/db", template="postgres://app:{{ .password | urlquery }}@db"):
    spec = {
        "data": [{"secretKey": fetched, "remoteRef": {"key": remote}}],
        "target": {"template": {"data": {"url": template}}},
    }
    return dump(manifest("ExternalSecret", "db", "external-secrets.io/v1", spec=spec))


def scripted(variable, script='curl "$TARGET"'):
    return deployment(command=["sh", "-c", script], env=[{"name": variable, "value": "a"}])


HTTPS, REWRITE = {"backend_protocol": "HTTPS"}, {"rewrite_target": "/$2"}
MISTAKES = {
    "a file is renamed": (configured(), configured(key="api.yaml"), "harm/missing-file", "api.yaml"),
    "a flag names another file": (configured(), configured(used="/etc/api/app.yml"), "harm/missing-file", "app.yml"),
    "a mount leaves its flag": (configured(), configured(mounted="/config"), "harm/moved-mount", "/config"),
    "a claim moves": (storing(), storing("/var/data"), "harm/moved-mount", "/var/data"),
    "no room to write": (scratch("/tmp"), scratch("/temp"), "harm/moved-mount", "/temp"),
    "a host leaves its TLS": (ingress(), ingress("b.example.com"), "harm/certificate-host", "b.example"),
    "or its certificate": (certified("a.com", "a.com"), certified("a.com", "b.com"), "harm/certificate-host", "b.com"),
    "plain HTTP to a TLS port": (ingress(port=443, **HTTPS), ingress(port=443), "harm/backend-protocol", ""),
    "TLS to a plain port": (ingress(), ingress(**HTTPS), "harm/backend-protocol", "HTTPS"),
    "a group is lost": (ingress(path="/a(/|$)(.*)", **REWRITE), ingress(path="/a", **REWRITE), "harm/rewrite", "/a"),
    "above the range": (limited("LimitRange"), limited("LimitRange", "4Gi"), "harm/namespace-limit", "4Gi"),
    "above the quota": (limited("ResourceQuota"), limited("ResourceQuota", replicas=3), "harm/namespace-limit", "3"),
    "a singular resource": (role(), role(resource="deployment"), "effect/idle-grant", "deployment"),
    "a wrong group": (role(), role(resource="jobs"), "effect/idle-grant", "jobs"),
    "no verb": (role(), role(verb="read"), "effect/idle-grant", "read"),
    "a key is not fetched": (external_secret(), external_secret("db_password"), "reference/unresolved", ""),
    "a variable is left in": (external_secret(), external_secret(remote="$ENV/db"), "harm/placeholder", "$ENV"),
    "a word is left in": (external_secret(), external_secret(remote="REPLACE_ME"), "harm/placeholder", "REPLACE"),
    "a script's variable": (scripted("TARGET"), scripted("TARGET_URL"), "harm/unexpanded-variable", ""),
}
HARMLESS = {
    "a file and its flag": (configured(), configured("api.yaml", used="/etc/api/api.yaml")),
    "a mount and its flag": (configured(), configured(mounted="/config", used="/config/app.yaml")),
    "a file of the image": (configured(), configured(used="/opt/api/app.yaml")),
    "a claim and its variable": (storing(), storing("/var/data", env=[{"name": "DATA", "value": "/var/data/db"}])),
    "a writable root": (scratch("/tmp", False), scratch("/temp", False)),
    "a wildcard certificate": (
        certified("a.example.com", "*.example.com"),
        certified("b.example.com", "*.example.com"),
    ),
    "port and protocol": (ingress(), ingress(port=443, **HTTPS)),
    "a port that says nothing": (ingress(port=3000), ingress(port=3000, **HTTPS)),
    "within the quota": (limited("ResourceQuota"), limited("ResourceQuota", replicas=2)),
    "a custom resource": (role(), role("serving.knative.dev", "services")),
    "a special verb": (role(), role("policy", "podsecuritypolicies", "use")),
    "a key and its template": (external_secret(), external_secret("pw", template='{{ .pw | replace ".x" "" }}')),
    "a script's default": (scripted("TARGET", "echo ${TARGET:-a}"), scripted("OTHER", "echo ${TARGET:-a}")),
}


@pytest.mark.parametrize(("before", "after", "rule", "on_line"), MISTAKES.values(), ids=MISTAKES)
def test_a_mistake_is_found_on_the_line_that_changed(reviewed, before, after, rule, on_line):
    findings = reviewed({PATH: before}, {PATH: after}).findings
    (finding,) = (each for each in findings if each.rule == rule or (each.also and "certificate" in rule))
    assert on_line in (after if finding.side == "head" else before).splitlines()[finding.line - 1]


@pytest.mark.parametrize(("before", "after"), HARMLESS.values(), ids=HARMLESS)
def test_a_whole_change_is_not_reported(reviewed, before, after):
    findings = reviewed({PATH: before}, {PATH: after}).findings
    assert [each for each in findings if each.also or each.rule.startswith(("harm/", "effect/"))] == []
    assert [each for each in findings if each.severity == "high"] == []


@pytest.mark.parametrize("where", ["env", "args"])
class TestCopiedValues:
    @pytest.fixture(autouse=True)
    def setting(self, where):
        self.where = where

    def environments(self, staging, production):
        def with_database(host):
            settings = {"env": [{"name": "DATABASE", "value": host}], "args": ["serve", host]}
            return deployment(**{self.where: settings[self.where]})

        return {"api/staging/app.yaml": with_database(staging), "api/prod/app.yaml": with_database(production)}

    def rules(self, reviewed, staging, production):
        base = self.environments(staging, "db.prod.internal")
        return [(each.rule, each.path) for each in reviewed(base, self.environments(staging, production)).findings]

    def test_production_takes_the_database_of_staging(self, reviewed):
        expected = [("harm/other-environment", "api/prod/app.yaml")]
        assert self.rules(reviewed, "db.stg.internal", "db.stg.internal") == expected

    @pytest.mark.parametrize(
        ("staging", "production"), [("db.internal", "db.internal"), ("db.stg.internal", "stage-door.internal")]
    )
    def test_a_shared_value_and_a_mere_word_are_no_copies(self, reviewed, staging, production):
        assert self.rules(reviewed, staging, production) == []
