"""Ports that the whole internet can reach."""

from collections.abc import Iterator

from mergeops.contracts.rule import RuleSet, Violation
from mergeops.core.resources import Resource
from mergeops.core.severity import Severity
from mergeops.integrations.terraform.rules.firewalls import openings

WEB_PORTS = (80, 443)
ADMIN_PORTS = {
    22: "SSH",
    3389: "RDP",
    23: "Telnet",
    135: "RPC",
    445: "SMB",
    5900: "VNC",
    5985: "WinRM",
    5986: "WinRM",
    2375: "Docker",
    2376: "Docker",
    2377: "Docker Swarm",
    2379: "etcd",
    2380: "etcd",
    10250: "the kubelet",
    6443: "the Kubernetes API",
}
DATA_PORTS = {
    5432: "PostgreSQL",
    3306: "MySQL",
    1433: "SQL Server",
    1521: "Oracle",
    5439: "Redshift",
    27017: "MongoDB",
    6379: "Redis",
    11211: "Memcached",
    9200: "Elasticsearch",
    9300: "Elasticsearch",
    9042: "Cassandra",
    5984: "CouchDB",
    26257: "CockroachDB",
    9092: "Kafka",
    2181: "ZooKeeper",
    2049: "NFS",
}


def open_ports(resource: Resource) -> Iterator[Violation]:
    for field, source, (low, high) in openings(resource):
        severity, what = _judged(low, high)
        message = f"{what} open to the whole internet (`{source}`)."
        yield Violation("exposure/open-port", severity, field, message, f"{low}-{high}:{source}")


def _judged(low: int, high: int) -> tuple[Severity, str]:
    if low <= 1 and high >= 65535:
        return "critical", "Every port is"
    services = [name for port, name in (ADMIN_PORTS | DATA_PORTS).items() if low <= port <= high]
    if low == high:
        if services:
            return "critical" if low in ADMIN_PORTS else "high", f"Port {low} ({services[0]}) is"
        return "low" if low in WEB_PORTS else "medium", f"Port {low} is"
    if services:
        return "high", f"Ports {low} to {high}, which include that of {services[0]}, are"
    return "medium", f"Ports {low} to {high} are"


RULES = RuleSet("terraform", {"exposure/open-port": "A port is open to the whole internet."}, state=[open_ports])
