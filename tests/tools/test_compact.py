import json

import anyio
import jsonschema
import pytest
from mcp import Client

from mergeops.core.settings import Settings
from mergeops.flows.serve_tools import CheckoutTools
from mergeops.flows.services import Services
from mergeops.tools.mcp_connections import mcp_server
from mergeops.tools.servers import built_in_tools, server_names
from tests.samples import example

SYSTEMS = ("prometheus", "alertmanager", "loki", "tempo", "traefik")


@pytest.fixture
def tools(checkout):
    checkout.commit(example())
    cluster = {"reader": {}} | {each: {"url": "http://127.0.0.1:9"} for each in SYSTEMS}
    return CheckoutTools(Services(Settings(clusters={"staging": cluster})), checkout.path, "staging", [])


def test_with_every_system_configured_the_list_is_under_40_kb_and_loses_no_argument(tools):
    async def listed():
        async with Client(mcp_server("mergeops", tools)) as client:
            return await client.list_tools()

    result = anyio.run(listed)
    assert len(result.model_dump_json(by_alias=True, exclude_none=True)) < 40_000
    arguments = {each.name: each.input_schema["properties"].keys() for each in result.tools}
    for tool in (tool for server in server_names() for tool in built_in_tools(server).tools):
        assert arguments[tool.name] == tool.model_fields.keys() - {"cluster"}


def test_an_ops_schema_is_loaded_on_demand_and_still_enforced(tools):
    scale = {"op": "scale", "app": "checkout", "environment": "staging", "replicas": 7}
    (propose,) = (each["input_schema"] for each in tools.definitions() if each["name"] == "propose")
    jsonschema.validate({"actions": [scale]}, propose)
    assert "alertmanager.silence" in propose["properties"]["actions"]["items"]["properties"]["op"]["enum"]

    described = json.loads(anyio.run(tools.call, "describe_op", {"op": "scale"}).text)
    assert described["properties"].keys() >= scale.keys()
    assert "argocd.sync" in anyio.run(tools.call, "describe_op", {"op": "sync"}).text
    refused = anyio.run(tools.call, "propose", {"actions": [scale | {"replicas": "many"}]})
    assert refused.is_error and "replicas" in refused.text
