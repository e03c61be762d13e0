"""Terraform resources that deploy through a chart, a template or a script."""

import pytest


def resource(kind, body="", mode="resource"):
    return f'{mode} "{kind}" "a" {{; {body}; }}; '.replace("; ", "\n")


def release(body="", version="1.0.0"):
    return resource("helm_release", f'chart = "oci://example.com/web"; version = "{version}"; {body}')


def values(content):
    return release(f"values = [yamlencode({content})]")


def script(command="a", body="", when=""):
    return resource("null_resource", f'{body}; provisioner "local-exec" {{; {when}; command = "{command}"; }}')


def templated(text):
    source = resource("template_file", f'template = "{text}"', mode="data")
    return source + release("values = [data.template_file.a.rendered]")


def queue(delay):
    return resource("aws_sqs_queue", f"delay_seconds = {delay}")


def review_of(reviewed, before, after):
    return reviewed({"main.tf": before, "queue.tf": queue(1)}, {"main.tf": after, "queue.tf": queue(2)})


def stack(url):
    return resource("aws_cloudformation_stack", f'template_url = "{url}"')


def custom(api_version, kind):
    fields = f'apiVersion = "{api_version}", kind = "{kind}", metadata = {{ name = "a" }}, spec = {{}}'
    return resource("kubernetes_manifest", f"manifest = {{ {fields} }}")


UNSEEN = {
    "unknown custom object": ("", custom("example.com/v1", "Stack"), "Kubernetes manifests"),
    "values": (values("{ a = 1 }"), values("{ a = 2 }"), "helm_release.a installs a chart"),
    "version": (release(), release(version="2.0.0"), "installs a chart"),
    "new release": ("", release(), "installs a chart"),
    "removed release": (release(), "", "helm_release.a is removed"),
    "data source": (templated("a: 1"), templated("a: 2"), "data.template_file.a feeds helm_release.a"),
    "manifest": ("", resource("kubectl_manifest", 'yaml_body = "kind: Pod"'), "Kubernetes manifests"),
    "stack": (stack("a"), stack("b"), "deploys a template"),
    "command": (script("a"), script("b"), "runs commands"),
    "first provisioner": (resource("null_resource"), script(), "runs commands"),
    "trigger": (script(body="triggers = { a = 1 }"), script(body="triggers = { a = 2 }"), "runs commands"),
    "on destroy": (script(body="count = 1", when="when = destroy"), script(body="count = 0"), "runs commands"),
}
SEEN = {
    "custom setting": ("", custom("templates.gatekeeper.sh/v1", "ConstraintTemplate")),
    "untouched": (release() + script(), "# A comment.\n" + script() + release()),
    "timeout": (release("timeout = 60"), release("timeout = 600")),
    "removed provisioner": (script(), ""),
    "unrelated data source": (release(), release() + resource("aws_region", mode="data")),
}


@pytest.mark.parametrize(("before", "after", "reason"), UNSEEN.values(), ids=UNSEEN)
def test_the_file_that_changes_one_is_listed(reviewed, before, after, reason):
    review = review_of(reviewed, before, after)
    (listed,) = review.not_reviewed
    assert (review.complete, listed.path, review.reviewed) == (False, "main.tf", ["queue.tf"])
    assert reason in listed.reason


@pytest.mark.parametrize(("before", "after"), SEEN.values(), ids=SEEN)
def test_a_change_that_deploys_nothing_unseen_is_complete(reviewed, before, after):
    assert review_of(reviewed, before, after).complete


def variable(name):
    return f'\nvariable "{name}" {{}}\n'


VOLUME = '{ persistence = { enabled = true, size = "8Gi" } }'
PRIVILEGED = "{ securityContext = { privileged = true } }"
SETTING = 'set {; name = "securityContext.privileged"; value = "%s"; }'
JUDGED = {
    "yamlencode": (values("{ a = 1 }"), values(PRIVILEGED), ["pods/privileged"]),
    "set": (release(), release(SETTING % "true"), ["pods/privileged"]),
    "set wins": (release(), release(f"values = [yamlencode({PRIVILEGED})]; {SETTING % 'false'}"), []),
    "not new": (values(PRIVILEGED), values(PRIVILEGED).replace("1.0.0", "2.0.0"), []),
    "shrunk": (values(VOLUME), values(VOLUME.replace("8Gi", "1Gi")), ["loss/storage-shrunk"]),
    "unknown layer": (values(VOLUME), release("values = [var.values]") + variable("values"), []),
    "unknown section": (values(VOLUME), values("{ persistence = var.persistence }") + variable("persistence"), []),
}


@pytest.mark.parametrize(("before", "after", "rules"), JUDGED.values(), ids=JUDGED)
def test_a_releases_values_are_judged(reviewed, before, after, rules):
    assert [each.rule for each in review_of(reviewed, before, after).findings] == rules


def test_a_finding_in_a_values_file_is_on_its_line(reviewed):
    base = {"main.tf": release('values = [file("web.yaml")]'), "web.yaml": "a: 1\nhostNetwork: false\n"}
    review = reviewed(base, {"web.yaml": "a: 1\nhostNetwork: true\n"})
    assert [(each.path, each.line) for each in review.findings] == [("web.yaml", 2)]
    assert not review.complete
