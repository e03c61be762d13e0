"""Why is checkout slow? From a 5xx spike and slow traces to pods killed for memory, and a limit that is raised."""

import re
import time
from contextlib import ExitStack

import pytest
import yaml

from mergeops.core.clusters import Cluster
from mergeops.integrations.alertmanager.client import Alertmanager
from tests import telemetry
from tests.fakes.anthropic import call, calls, say
from tests.fakes.server import FakeServer, Response
from tests.harness import eventually
from tests.lab.cluster_fixtures import create, deployment
from tests.lab.desk import APPLIED, Desk
from tests.lab.test_alerts import free_address, running
from tests.telemetry import span

QUESTION = "Why is checkout slow?"
MANIFEST = "apps/checkout/deployment.yaml"
TRACE = "4bf92f3577b34da6a3ce929d0e0e4736"
# It builds a string of 32 MiB, and keeps it.
HUNGRY = "trap exit TERM; sleep 1; x=a; for i in $(seq 25); do x=$x$x; done; sleep 3600 & wait"
ERRORS = 'sum by (namespace, pod) (rate(http_requests_total{code=~"5.."}[5s]))'


class Requests(FakeServer):
    """Serves checkout's request metrics, since busybox has none. Once it ails, half of them are slow and fail."""

    def __init__(self, namespace, pod):
        super().__init__()
        self.labels, self.good, self.bad, self.ails = (
            f'namespace="{namespace}",pod="{pod}",container="app"',
            0,
            0,
            False,
        )

    def respond(self, request):
        self.good, self.bad = self.good + 10, self.bad + 10 * self.ails
        buckets = {"0.1": self.good, "2": self.good, "4": self.good + self.bad, "+Inf": self.good + self.bad}
        lines = [
            "# TYPE http_requests_total counter",
            f'http_requests_total{{{self.labels},code="200"}} {self.good}',
            f'http_requests_total{{{self.labels},code="503"}} {self.bad}',
            *(f'http_request_duration_seconds_bucket{{{self.labels},le="{le}"}} {n}' for le, n in buckets.items()),
        ]
        return Response(200, "\n".join([*lines, ""]).encode(), {"Content-Type": "text/plain; version=0.0.4"})


def checkout(namespace):
    body = deployment("checkout", script=HUNGRY) | {"metadata": {"name": "checkout", "namespace": namespace}}
    body["spec"]["template"]["spec"]["containers"][0]["resources"] = {"limits": {"memory": "24Mi"}}
    return body


def start_metrics(stack, folder, exporter):
    prometheus, alertmanager = free_address(), free_address()
    rule = {"alert": "CheckoutErrors", "expr": f"{ERRORS} > 1", "labels": {"severity": "critical"}}
    (folder / "rules.yml").write_text(yaml.safe_dump({"groups": [{"name": "checkout", "rules": [rule]}]}))
    scraping = {
        "global": {"scrape_interval": "1s", "evaluation_interval": "1s"},
        "rule_files": ["rules.yml"],
        "alerting": {"alertmanagers": [{"static_configs": [{"targets": [alertmanager]}]}]},
        "scrape_configs": [
            {"job_name": "app", "static_configs": [{"targets": [exporter.url.removeprefix("http://")]}]}
        ],
    }
    routing = {"route": {"receiver": "nobody"}, "receivers": [{"name": "nobody"}]}
    alone = ("--storage.path=am", "--cluster.listen-address=")
    stack.enter_context(running("prometheus-alertmanager", alertmanager, folder, routing, *alone))
    flags = ("--storage.tsdb.path=tsdb", "--rules.alert.resend-delay=1s")
    stack.enter_context(running("prometheus", prometheus, folder, scraping, *flags))
    return {"prometheus": {"url": f"http://{prometheus}"}, "alertmanager": {"url": f"http://{alertmanager}"}}


def start_traces_and_logs(stack, folders, namespace, pod):
    logs = stack.enter_context(telemetry.loki(folders.mktemp("loki")))
    traces, receiver = stack.enter_context(telemetry.tempo(folders.mktemp("tempo")))
    at, stock = time.time() - 60, span(f"{namespace}/stock", "GET /stock", 100, 400)
    telemetry.send_trace(receiver, TRACE, at, span(f"{namespace}/checkout", "POST /pay", 0, 3000, stock, error="reset"))
    labels = {"namespace": namespace, "service_name": "checkout", "pod": pod}
    telemetry.send_logs(logs, labels, (at + 1, f"loading the whole price list trace_id={TRACE}"))
    telemetry.await_traces(traces, 1)
    return {"loki": {"url": logs}, "tempo": {"url": traces}}


@pytest.fixture
def ailing(github, model, kubectl, namespace, lab_cluster, monkeypatch, tmp_path, tmp_path_factory):
    """A desk, once the pod has been killed and the alert fires."""

    def pods(field):
        return kubectl("get", "pods", "-n", namespace, "-o", f"jsonpath={{.items[*].{field}}}")

    create(kubectl, checkout(namespace))
    pod = eventually(lambda: pods("metadata.name"))
    with ExitStack() as stack:
        exporter = stack.enter_context(Requests(namespace, pod))
        systems = start_metrics(stack, tmp_path, exporter)
        systems |= start_traces_and_logs(stack, tmp_path_factory, namespace, pod)
        cluster = Cluster.model_validate(lab_cluster.model_dump() | systems)
        desk = Desk(github, model, kubectl, namespace, cluster, monkeypatch)
        app = {"name": "checkout", "environment": "staging", "delivery": "kubectl", "namespace": namespace}
        config = {"apps": [app]}
        desk.repo.push({MANIFEST: yaml.safe_dump(checkout(namespace)), ".github/mergeops.yaml": yaml.safe_dump(config)})
        eventually(lambda: exporter.good >= 20)
        exporter.ails = True
        eventually(lambda: Alertmanager(cluster.alertmanager).alerts({}))
        eventually(lambda: pods("status.containerStatuses[0].restartCount") not in ("", "0"))
        yield desk


def test_the_checkout_story(ailing, model, monkeypatch):
    with monkeypatch.context() as without_model:
        without_model.delenv("ANTHROPIC_API_KEY")
        briefing = ailing.server.ask(ailing.repo.open_issue("maintainer", "Slow"), QUESTION)
    assert re.match(r"\*\*Root cause\*\* for checkout in staging: .*memory limit of 24Mi", briefing), briefing
    signals = ["alerts/firing", "metrics/errors", "metrics/latency", "traces/latency", "traces/slow"]
    assert re.findall(r"^- \*\*\w+\*\* `([\w/]+)`", briefing, re.MULTILINE) == signals, briefing
    for part in ("90% of it in checkout POST /pay", "loading the whole price list", "```mermaid\nflowchart"):
        assert part in briefing, briefing

    read = []

    def noting(step):
        """Keeps what the last calls showed, so that each step can use only that."""

        def take(request):
            read.extend(model.tool_results())
            return step()

        return take

    def cited():
        return " ".join(dict.fromkeys(re.findall(r"\[ev-[0-9a-f]{8}\]", "\n".join(read))))

    def follow_the_trace():
        found = re.search(r"^[0-9a-f]{32}", read[-1], re.MULTILINE)[0]
        return calls(call("get_trace", trace_id=found), call("get_trace_logs", trace_id=found))

    limit = {"op": "value.set", "path": MANIFEST, "value": "256Mi"}
    limit["key"] = "spec.template.spec.containers[name=app].resources.limits.memory"
    model.script(
        call("handoff", to="observability-operator", request=QUESTION),
        calls(
            call("query_metrics", query=ERRORS, last="1m"),
            call("list_firing_alerts"),
            call("search_traces", query='{ resource.service.name = "checkout" && duration > 1s }'),
        ),
        noting(follow_the_trace),
        noting(
            lambda: call("handoff", to="k8s-operator", request="Why does it fail?", findings=f"It is slow. {cited()}")
        ),
        call("investigate", app="checkout"),
        noting(lambda: call("propose", actions=[limit])),
        lambda request: say(f"Checkout is slow because its pod is killed for memory. {cited()}"),
    )
    answer = ailing.server.ask(ailing.issue, f"{QUESTION} Fix it.")
    for part in ("CheckoutErrors", "loading the whole price list", "memory limit of 24Mi"):
        assert part in "\n".join(read), read
    for part in ("**Planned in", "killed for memory", "```mermaid\nxychart-beta", "```mermaid\nflowchart"):
        assert part in answer, answer
    assert "unconfirmed" not in answer.lower(), answer

    assert (receipt := ailing.merge(ailing.repo.pulls[-1])).startswith(APPLIED), receipt
    fields = "{.status.readyReplicas} {.spec.template.spec.containers[0].resources.limits.memory}"
    assert ailing.kubectl("get", "deployment/checkout", "-n", ailing.namespace, "-o", f"jsonpath={fields}") == "1 256Mi"
