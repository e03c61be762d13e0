"""References and conflicts between the apps of one cluster, in whole reviews."""

import pytest

from mergeops.apps.catalog import renderings
from mergeops.apps.neighbours import Neighbours
from tests.review.references.objects import ingress, service, thing, using_secret, workload
from tests.samples import URL, application, dump, flux_kustomization, kustomization, line_of, with_fields

WEB, SHARED = "apps/web/production/app.yaml", "apps/shared/production/app.yaml"
LOGIN = thing("ExternalSecret", "login", "spec: {data: [{secretKey: password}]}")
ACCOUNT = thing("ServiceAccount", "spare")


def found(review):
    findings = (each for each in review.findings if each.rule.startswith(("reference/", "conflict/")))
    return [(each.severity, each.rule, each.path) for each in findings]


def test_a_lost_key_is_reported_on_its_line_although_another_app_uses_it(reviewed):
    renamed = dump(LOGIN).replace("password", "passphrase")
    (finding,) = reviewed({WEB: dump(using_secret()), SHARED: dump(LOGIN)}, {SHARED: renamed}).findings
    assert (finding.severity, finding.resource) == ("high", "Deployment/web")
    assert (finding.path, finding.line) == (SHARED, line_of(renamed, "passphrase"))


def test_a_slip_comes_with_the_corrected_line(reviewed):
    base = {WEB: dump(using_secret()), SHARED: dump(LOGIN)}
    (finding,) = reviewed(base, {WEB: dump(using_secret("logni"))}).findings
    assert (finding.severity, finding.suggestion.strip()) == ("high", "name: login")


def test_both_ends_may_change_together_and_an_object_may_move(reviewed):
    base = {WEB: dump(using_secret()), SHARED: dump(LOGIN, ACCOUNT)}
    assert found(reviewed(base, {path: text.replace("login", "sign-in") for path, text in base.items()})) == []
    assert found(reviewed(base, {WEB: dump(using_secret(), LOGIN), SHARED: dump(ACCOUNT)})) == []


def test_another_environment_neither_provides_nor_uses_it(reviewed):
    staging = "apps/shared/staging/app.yaml"
    base = {WEB: dump(using_secret()), SHARED: dump(LOGIN, ACCOUNT), staging: dump(LOGIN, ACCOUNT)}
    assert found(reviewed(base, {staging: dump(ACCOUNT)})) == []
    assert found(reviewed(base, {SHARED: dump(ACCOUNT)})) == [("high", "reference/unresolved", SHARED)]


def test_a_tag_bump_looks_nothing_up_and_renders_no_other_target(reviewed, monkeypatch):
    def release(tag):
        text = dump(using_secret(), service(selector="app: web"), ingress()).replace("web:1.0", f"web:{tag}")
        return text.replace("      labels:\n", f"      labels:\n        app.kubernetes.io/version: v{tag}\n")

    rendered, render = [], renderings.render
    monkeypatch.setattr(
        renderings,
        "render",
        lambda tree, target, *rest, **options: rendered.append(target.app) or render(tree, target, *rest, **options),
    )
    monkeypatch.setattr(Neighbours, "_texts", property(lambda _: pytest.fail("Other targets were searched.")))
    review = reviewed({WEB: release("1.0"), SHARED: dump(LOGIN)}, {WEB: release("1.1")})
    assert (review.findings, set(rendered)) == ([], {"web"})


def test_an_unrendered_chart_may_create_anything_and_its_values_refer_too(reviewed):
    values = {"valuesObject": {"auth": {"existingSecret": "login"}}}
    chart = application("db", repoURL="https://charts.example", chart="db", targetRevision="1.0.0", helm=values)
    folder = application("web", path="web")
    base = {
        "argo/db.yaml": chart,
        "argo/web.yaml": folder,
        "web/app.yaml": dump(workload()),
        "web/login.yaml": dump(LOGIN),
    }
    assert found(reviewed(base, {"web/app.yaml": dump(using_secret("anything"))})) == []
    renamed = {"web/login.yaml": dump(LOGIN).replace("login", "sign-in")}
    assert found(reviewed(base, renamed)) == [("high", "reference/unresolved", "web/login.yaml")]


def test_an_object_that_is_not_pruned_stays_for_its_users(reviewed):
    base = {
        "clusters/prod/web.yaml": flux_kustomization("web", "./web", prune=False),
        "web/app.yaml": dump(using_secret()),
        "web/login.yaml": dump(LOGIN),
    }
    assert found(reviewed(base, {"web/login.yaml": None})) == [("medium", "reference/unresolved", "web/login.yaml")]


def test_a_namespace_must_be_there(reviewed):
    base = {WEB: dump(ACCOUNT), SHARED: dump(thing("Namespace", "shop"))}
    mistyped = {WEB: dump(ACCOUNT).replace("shop", "shpo")}
    assert found(reviewed(base, mistyped)) == [("high", "reference/unresolved", WEB)]


def test_a_generated_application_must_be_permitted_by_its_project(reviewed):
    def project(*namespaces):
        destinations = [{"server": "*", "namespace": each} for each in namespaces]
        return dump(thing("AppProject", "team", f"spec: {{sourceRepos: ['*'], destinations: {destinations}}}"))

    template = {
        "metadata": {"name": "{{path.basename}}"},
        "spec": {
            "project": "team",
            "source": {"repoURL": URL, "path": "{{path}}"},
            "destination": {"server": "https://kubernetes.default.svc", "namespace": "{{path.basename}}"},
        },
    }
    generators = [{"git": {"repoURL": URL, "revision": "HEAD", "directories": [{"path": "apps/*"}]}}]
    declared = thing("Application", "all") | {
        "kind": "ApplicationSet",
        "spec": {"generators": generators, "template": template},
    }
    account = dump({**ACCOUNT, "metadata": {"name": "a"}})
    base = {"argo/set.yaml": dump(declared), "argo/project.yaml": project("web", "db"), "apps/web/a.yaml": account}
    assert found(reviewed(base, {"argo/project.yaml": project("db")})) == [
        ("high", "reference/unresolved", "argo/project.yaml")
    ]
    assert found(reviewed(base, {"apps/db/a.yaml": account})) == []
    assert found(reviewed(base, {"apps/mail/a.yaml": account})) == [
        ("high", "reference/unresolved", "apps/mail/a.yaml")
    ]


def lending(file):
    chart = {"repoURL": "https://charts.example", "chart": "web", "targetRevision": "1.0.0"}
    return application(
        "web", sources=[chart | {"helm": {"valueFiles": [f"$own/{file}"]}}, {"repoURL": URL, "ref": "own"}]
    )


@pytest.mark.parametrize(
    ("declared", "path"),
    [
        (flux_kustomization("web", "./apps/web"), "apps/web/app.yaml"),
        (application("web", path="apps/web"), "apps/web/app.yaml"),
        (lending("apps/web/values.yaml"), "apps/web/values.yaml"),
    ],
    ids=["flux", "argocd", "values file"],
)
def test_a_declared_path_must_be_there(reviewed, declared, path):
    home, content = "clusters/prod/web.yaml", "size: 1\n" if "values" in path else dump(ACCOUNT)
    base = {home: declared, path: content}
    mistyped = declared.replace("apps/web", "apps/wbe")
    (finding,) = reviewed(base, {home: mistyped}).findings
    assert (finding.rule, finding.severity, finding.line) == ("reference/path", "high", line_of(mistyped, "wbe"))
    assert "The nearest is `apps/web" in finding.message
    moved = {path: None, path.replace("web", "wbe"): content}
    assert found(reviewed(base, moved)) == [("high", "reference/path", path)]
    assert found(reviewed(base, {**moved, home: mistyped})) == []


@pytest.mark.parametrize(
    ("first", "second", "severity"),
    [
        (service(), service("{port: 81}"), "high"),
        (service(), service(), "low"),
        (thing("Namespace", "shop"), thing("Namespace", "shop", metadata="labels: {a: b}"), None),
        (service(), service(namespace="bank"), None),
    ],
)
def test_two_owners_of_one_object(reviewed, first, second, severity):
    review = reviewed({WEB: dump(first), SHARED: dump(ACCOUNT)}, {SHARED: dump(ACCOUNT, second)})
    assert found(review) == ([(severity, "conflict/owners", SHARED)] if severity else [])


def test_two_applications_are_two_owners_only_in_one_cluster(reviewed):
    base = {"base/kustomization.yaml": kustomization("a.yaml"), "base/a.yaml": dump(service())}
    base["argo/one.yaml"] = application("one", path="base")
    second = application("two", path="base")
    assert [rule for _, rule, _ in found(reviewed(base, {"argo/two.yaml": second}))] == ["conflict/owners"]
    elsewhere = with_fields(second, spec={"destination": {"name": "other"}})
    assert found(reviewed(base, {"argo/two.yaml": elsewhere})) == []


def http_route(name, gateway="edge"):
    return thing(
        "HTTPRoute", name, f"spec: {{parentRefs: [{{name: {gateway}}}], hostnames: [shop.example], rules: [{{}}]}}"
    )


def traefik_route(name, entry_point="web"):
    rule = "{match: 'Host(`shop.example`)', services: [{name: web, port: 80}]}"
    return thing("IngressRoute", name, f"spec: {{entryPoints: [{entry_point}], routes: [{rule}]}}")


@pytest.mark.parametrize(
    ("first", "second", "rule"),
    [
        (ingress(), ingress("second"), "conflict/route"),
        (ingress(), ingress("second", path="/api"), None),
        (ingress(), ingress("second", spec="ingressClassName: internal"), None),
        (ingress(), ingress("second", metadata="annotations: {nginx.ingress.kubernetes.io/canary: 'true'}"), None),
        (http_route("first"), http_route("second"), "conflict/route"),
        (http_route("first"), http_route("second", "inner"), None),
        (traefik_route("first"), traefik_route("second"), "conflict/route"),
        (traefik_route("first"), traefik_route("second", "admin"), None),
        (
            *(thing("Service", name, "spec: {type: NodePort, ports: [{port: 80, nodePort: 30080}]}") for name in "ab"),
            "conflict/node-port",
        ),
        (LOGIN, thing("Certificate", "a", "spec: {secretName: login}"), "conflict/owners"),
    ],
)
def test_two_claims_to_one_thing(reviewed, first, second, rule):
    base = {WEB: dump(first), SHARED: dump(service(), thing("Gateway", "edge"), thing("Gateway", "inner"))}
    added = "apps/shared/production/second.yaml"
    review = reviewed(base, {added: dump(second)})
    said = " ".join(text for each in review.findings for text in (each.message, *each.also))
    assert ("both take" in said, found(review)) == (bool(rule), [("high", rule, added)] if rule else [])


def test_a_route_that_only_moves_has_no_rival(reviewed):
    base = {WEB: dump(ingress(), ACCOUNT), SHARED: dump(service())}
    assert found(reviewed(base, {WEB: dump(ACCOUNT), SHARED: dump(service(), ingress("renamed"))})) == []


def test_a_broken_app_of_another_namespace_excuses_nothing(reviewed):
    other = dump(thing("Secret", "login", namespace="bank"), thing("ServiceAccount", "teller", namespace="bank"))
    base = {WEB: dump(using_secret(), LOGIN), SHARED: other}
    review = reviewed(base, {WEB: dump(using_secret()), SHARED: other.replace("kind: Secret\n", "")})
    assert [each.severity for each in review.findings if each.rule == "reference/unresolved"] == ["high"]


@pytest.mark.parametrize(("has_pods", "expected"), [(True, ["low"]), (False, [])])
def test_with_no_namespace_only_a_target_with_pods_must_have_a_services_pods(reviewed, has_pods, expected):
    base = {WEB: dump(workload(namespace=None) if has_pods else thing("ServiceAccount", "web", namespace=None))}
    review = reviewed(base, {WEB: base[WEB] + "---\n" + dump(service(selector="app: worker", namespace=None))})
    assert [each.severity for each in review.findings] == expected


def test_another_copy_of_a_workload_does_not_stand_in_for_it(reviewed):
    def app(port):
        return dump(
            service("{port: 80, targetPort: 8080}", "app: web"), workload(f"ports: [{{containerPort: {port}}}]")
        )

    review = reviewed({WEB: app(8080), SHARED: app(8080)}, {WEB: app(9090)})
    assert any("uses the port 8080" in text for each in review.findings for text in (each.message, *each.also))
