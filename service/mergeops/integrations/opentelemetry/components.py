"""What the common components can carry, from the `metadata.yaml` of each. Types are as `type_of` gives them."""

TRACES, METRICS, LOGS = ("traces",), ("metrics",), ("logs",)
SIGNALS = ("traces", "metrics", "logs", "profiles")

SUPPORTED: dict[str, dict[str, tuple[str, ...]]] = {
    "receivers": {
        "otlp": SIGNALS,
        "nop": SIGNALS,
        "jaeger": TRACES,
        "zipkin": TRACES,
        "prometheus": METRICS,
        "kubeletstats": METRICS,
        "filelog": LOGS,
    },
    "processors": {
        "memorylimiter": SIGNALS,
        "batch": TRACES + METRICS + LOGS,
        "probabilisticsampler": TRACES + LOGS,
        "tailsampling": TRACES,
    },
    "exporters": {
        **dict.fromkeys(("otlp", "otlpgrpc", "otlphttp", "debug", "nop"), SIGNALS),
        "zipkin": TRACES,
        "prometheus": METRICS,
        "prometheusremotewrite": METRICS,
    },
}
# From the signal that a connector takes to the one that it gives.
CONVERSIONS = {
    "forward": {(each, each) for each in SIGNALS},
    "spanmetrics": {("traces", "metrics")},
    "servicegraph": {("traces", "metrics")},
}
SAMPLERS = ("probabilisticsampler", "tailsampling")
# The operator's default image is the core distribution.
NOT_IN_CORE = ("tailsampling", "spanmetrics", "servicegraph")
# Of each protocol, or under "" for a component that has only one.
DEFAULT_PORTS = {
    "receivers": {
        "otlp": {"grpc": 4317, "http": 4318},
        "jaeger": {"grpc": 14250, "thrift_http": 14268, "thrift_compact": 6831, "thrift_binary": 6832},
        "zipkin": {"": 9411},
    },
    "exporters": {"prometheus": {"": 0}},
    "extensions": {"healthcheck": {"": 13133}, "zpages": {"": 55679}, "pprof": {"": 1777}},
}
UDP_PROTOCOLS = ("thrift_compact", "thrift_binary")
