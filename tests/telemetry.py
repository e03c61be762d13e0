"""Starts Loki and Tempo for a test, and sends them logs and traces as an agent would.

They are fakes, unless `MERGEOPS_TEST_LOKI` and `MERGEOPS_TEST_TEMPO` name the real programs.
"""

import os
import secrets
import subprocess
import time
from contextlib import contextmanager, suppress

import httpx2
import yaml

from tests.fakes.loki import FakeLoki
from tests.fakes.tempo import FakeTempo
from tests.ports import reserve_port

# Read now, since each test's environment is cleared.
REAL = {name: os.environ.get(f"MERGEOPS_TEST_{name.upper()}") for name in ("loki", "tempo")}
LOOPBACK = "127.0.0.1"
KINDS = {"internal": 1, "server": 2, "client": 3, "producer": 4, "consumer": 5}


@contextmanager
def loki(folder):
    """Gives its address."""
    if not REAL["loki"]:
        with FakeLoki() as fake:
            yield fake.url
        return
    config = _on_loopback() | {
        "auth_enabled": False,
        "analytics": {"reporting_enabled": False},
        "common": {
            "instance_addr": LOOPBACK,
            "path_prefix": str(folder),
            "replication_factor": 1,
            "ring": {"kvstore": {"store": "inmemory"}},
            "storage": {"filesystem": {f"{each}_directory": str(folder / each) for each in ("chunks", "rules")}},
        },
        "ingester": {"lifecycler": {"min_ready_duration": "0s"}},
        "pattern_ingester": {"enabled": True, "lifecycler": {"min_ready_duration": "0s"}},
        "schema_config": {
            "configs": [
                {"from": "2024-01-01", "store": "tsdb", "object_store": "filesystem", "schema": "v13"}
                | {"index": {"prefix": "index_", "period": "24h"}}
            ]
        },
    }
    with _running("loki", config, folder) as url:
        yield url


@contextmanager
def tempo(folder):
    """Gives the address to query, and the one that takes spans."""
    if not REAL["tempo"]:
        with FakeTempo() as fake:
            yield fake.url, fake.url
        return
    receiver, slack = f"{LOOPBACK}:{reserve_port()}", {"ingestion_time_range_slack": "1h"}
    config = _on_loopback() | {
        "usage_report": {"reporting_enabled": False},
        "distributor": {"receivers": {"otlp": {"protocols": {"http": {"endpoint": receiver}}}}},
        "backend_scheduler": {"local_work_path": str(folder)},
        "block_builder": {"wal": {"path": str(folder / "builder")}},
        "live_store": {
            "wal": {"path": str(folder / "live"), **slack},
            "shutdown_marker_dir": str(folder / "marker"),
            "max_trace_idle": "1s",
            "flush_check_period": "1s",
        },
        "storage": {
            "trace": {
                "backend": "local",
                "wal": {"path": str(folder / "wal"), **slack},
                "local": {"path": str(folder / "blocks")},
            }
        },
    }
    with _running("tempo", config, folder) as url:
        yield url, f"http://{receiver}"


def send_logs(url, labels, *lines):
    """Each line is its time in seconds, its text, and perhaps its structured metadata."""
    values = [[str(int(at * 1e9)), *rest] for at, *rest in lines]
    httpx2.post(f"{url}/loki/api/v1/push", json={"streams": [{"stream": labels, "values": values}]}).raise_for_status()


def span(where, name, start, end, *children, kind="server", error=None, **attributes):
    """`where` is `namespace/service`, and the times are milliseconds into the trace."""
    return where, name, start, end, children, kind, error, attributes


def send_trace(url, trace_id, at, root, cluster=None):
    def flattened(node, parent):
        where, name, start, end, children, kind, error, attributes = node
        namespace, service = where.split("/")
        own = {"traceId": trace_id, "spanId": secrets.token_hex(8), "parentSpanId": parent, "name": name}
        own |= {"kind": KINDS[kind], "attributes": _pairs(attributes)}
        own |= {"startTimeUnixNano": str(int(at) * 10**9 + start * 10**6)}
        own |= {"endTimeUnixNano": str(int(at) * 10**9 + end * 10**6)}
        own |= {"status": {"code": 2, "message": error}} if error else {}
        resource = {"service.name": service} | ({"k8s.namespace.name": namespace} if namespace else {})
        resource |= {"k8s.cluster.name": cluster} if cluster else {}
        yield {"resource": {"attributes": _pairs(resource)}, "scopeSpans": [{"spans": [own]}]}
        for child in children:
            yield from flattened(child, own["spanId"])

    httpx2.post(f"{url}/v1/traces", json={"resourceSpans": list(flattened(root, ""))}).raise_for_status()


def await_traces(url, count):
    """The real Tempo takes a moment to make a trace searchable."""
    asked = {"q": "{}", "limit": count, "spss": 1, "start": int(time.time()) - 3600, "end": int(time.time())}
    _until(
        lambda: len(httpx2.get(f"{url}/api/search", params=asked).raise_for_status().json().get("traces", ())) == count
    )


def _pairs(attributes):
    return [{"key": key, "value": {"stringValue": value}} for key, value in attributes.items()]


def _on_loopback():
    server = {f"{each}_listen_address": LOOPBACK for each in ("http", "grpc")}
    server |= {f"{each}_listen_port": reserve_port() for each in ("http", "grpc")}
    return {"server": server, "memberlist": {"bind_addr": [LOOPBACK], "bind_port": reserve_port()}}


@contextmanager
def _running(name, config, folder):
    (folder / f"{name}.yaml").write_text(yaml.safe_dump(config))
    url, log = f"http://{LOOPBACK}:{config['server']['http_listen_port']}", folder / f"{name}.log"
    command = [REAL[name], f"-config.file={name}.yaml"]
    with log.open("w") as errors, subprocess.Popen(command, cwd=folder, stdout=errors, stderr=errors) as process:

        def is_ready():
            assert process.poll() is None, log.read_text()[-2000:]
            return httpx2.get(f"{url}/ready").is_success

        try:
            _until(is_ready)
            yield url
        finally:
            process.kill()


def _until(condition):
    for _ in range(240):
        with suppress(httpx2.TransportError):
            if condition():
                return
        time.sleep(0.5)
    raise AssertionError("it never happened")
