"""Builds small workloads, and keeps what the rules for harmful settings say of them."""

from tests.integrations.kubernetes.rules.judging import manifest, new_violations


def workload(container="", pod="", spec="", kind="Deployment"):
    """Each argument is the inside of a YAML flow mapping."""
    pod_spec = ", ".join(filter(None, [f"containers: [{{name: web, {container}}}]", pod]))
    template = f"template: {{metadata: {{labels: {{app: api}}}}, spec: {{{pod_spec}}}}}"
    return manifest(kind, f"spec: {{{template}, {spec}}}")


def autoscaler(spec="", name="api"):
    fields = f"spec: {{scaleTargetRef: {{kind: Deployment, name: api}}, maxReplicas: 9, {spec}}}"
    return manifest("HorizontalPodAutoscaler", fields, name)


def harm(after, before=None, **target):
    found = new_violations(before, after, **target)
    return [each for each in found if each.rule.startswith(("harm/", "effect/"))]


def verdicts(after, before=None, **target):
    """Each as `id severity`, without the id's prefix."""
    return [f"{each.rule.partition('/')[2]} {each.severity}" for each in harm(after, before, **target)]
