"""The fields of `helm.create_chart`, which describe the app that a new chart is generated for."""

from typing import Annotated, Self

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, StringConstraints, model_validator

DNS_NAME = r"[a-z0-9]([a-z0-9.-]{0,251}[a-z0-9])?"

# A bare `1.10` has become 1.1 by now, so only whole numbers are taken for text.
Text = Annotated[str, BeforeValidator(lambda value: str(value) if type(value) is int else value)]
ObjectName = Annotated[str, StringConstraints(pattern=f"^{DNS_NAME}$")]
Variable = Annotated[str, StringConstraints(pattern=r"^[A-Za-z_][A-Za-z0-9_.-]{0,199}$")]
Port = Annotated[int, Field(ge=1, le=65535)]
Replicas = Annotated[int, Field(ge=1, le=1000)]
UrlPath = Annotated[str, StringConstraints(pattern=r"^/[!-~]{0,200}$")]
Cpu = Annotated[str, StringConstraints(pattern=r"^([0-9]{1,6}m|[0-9]{1,3}(\.[0-9]{1,3})?)$")]
Memory = Annotated[str, StringConstraints(pattern=r"^[0-9]{1,6}(\.[0-9]{1,3})?(Mi|Gi|M|G)$")]


class ChartField(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, defer_build=True, coerce_numbers_to_str=True)


class Resources(ChartField):
    cpu: Cpu = "100m"
    """Requested."""
    memory: Memory = "128Mi"
    """Both requested and the limit."""
    cpu_limit: Cpu | None = None

    @model_validator(mode="after")
    def _fits_its_limit(self) -> Self:
        if self.cpu_limit and _cores(self.cpu_limit) < _cores(self.cpu):
            raise ValueError("cpu_limit is less than cpu")
        return self


class Probes(ChartField):
    """HTTP paths. With no `readiness`, a pod is ready once its port is open."""

    readiness: UrlPath | None = None
    liveness: UrlPath | None = None


class SecretKey(ChartField):
    """A key of a Secret that exists already."""

    secret_name: ObjectName
    key: Annotated[str, StringConstraints(pattern=r"^[A-Za-z0-9_.-]{1,253}$")]


class Ingress(ChartField):
    host: Annotated[str, StringConstraints(pattern=rf"^(\*\.)?{DNS_NAME}$")]
    path: UrlPath = "/"
    class_name: ObjectName | None = None
    tls_secret_name: ObjectName | None = None
    """The Secret with the certificate. Without one, it serves plain HTTP."""
    annotations: dict[str, str] = Field(default_factory=dict)


class Autoscaling(ChartField):
    """Between `replicas` and `max_replicas`."""

    max_replicas: Replicas
    cpu_percent: Annotated[int, Field(ge=1, le=1000)] = 70


def _cores(cpu: str) -> float:
    return int(cpu[:-1]) / 1000 if cpu.endswith("m") else float(cpu)
