"""The field types that the Prometheus ops share."""

from typing import Annotated

from pydantic import AfterValidator, Field

from mergeops.core.errors import InputError
from mergeops.integrations.prometheus import promql
from mergeops.integrations.prometheus.objects import LABEL_NAME

SECONDS = {"s": 1, "m": 60, "h": 3600, "d": 86_400}


def _parsed(text: str) -> str:
    try:
        promql.require_numbers(promql.parse(text))
    except InputError as error:
        raise ValueError(str(error)) from None
    return text.strip()


PromQl = Annotated[str, AfterValidator(_parsed)]
Duration = Annotated[str, Field(pattern=r"^[1-9][0-9]{0,3}[smhd]$")]
LabelName = Annotated[str, Field(pattern=f"^{LABEL_NAME}$", max_length=200)]


def seconds_in(duration: str) -> int:
    return int(duration[:-1]) * SECONDS[duration[-1]]
