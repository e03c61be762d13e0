"""A scripted model uses plugins' MCP servers, which are real processes or listen on loopback."""

import json
import socket
import threading

import pytest
import uvicorn
from mcp.server.mcpserver import MCPServer

from mergeops.tools import mcp_connections
from tests.fakes.anthropic import call, calls, error, say
from tests.harness import stored_bytes
from tests.tools.processes import assert_all_ended


@pytest.fixture(autouse=True)
def short_grace(monkeypatch):
    monkeypatch.setattr(mcp_connections, "EXIT_SECONDS", 0.2)


def outside_tools(model):
    return {each["name"]: each for each in model.requests[-1]["tools"] if "__" in each["name"]}


def test_only_what_the_settings_list_as_read_only_can_be_called(cdn, ask, model):
    cdn.serve(readOnlyTools=["purge"])
    cdn.configure(read_only_tools={"cdn": ["status", "stauts"]})
    answer = ask(calls(call("cdn__status"), call("cdn__purge", zone="eu"), call("purge", zone="eu")))
    assert list(outside_tools(model)) == ["cdn__status"]
    assert cdn.calls == [["status", {}]]
    assert [(each["type"], each["excerpt"]) for each in answer["evidence"]] == [("output", "status is green")]
    assert "The MCP server cdn has no tool stauts, which is listed as read-only." in answer["notes"]
    assert_all_ended(cdn.notes / "pids")


def test_a_server_inherits_nothing_and_its_credentials_are_redacted(cdn, ask, model, monkeypatch):
    monkeypatch.setenv("HOME", "/home/of-the-server")
    monkeypatch.setenv("USER", "server")
    ask(call("cdn__environment"))
    seen = dict(line.split(" is ") for line in model.tool_results()[0].splitlines()[1:])
    seen.pop("LC_CTYPE", None)  # Python sets it.
    assert seen.keys() == {"PATH", "HOME", "TMPDIR", "NOTES", "CDN_LOGIN", "CLAUDE_PLUGIN_ROOT"}
    assert (seen["HOME"], seen["CDN_LOGIN"]) == (seen["TMPDIR"], "[redacted]")
    assert cdn.login not in model.everything_sent and cdn.login.encode() not in stored_bytes()


def test_no_name_or_schema_breaks_the_request(cdn, ask, model):
    plain = {"type": "object"}
    schemas = {
        "a.b": plain,
        "a/b": plain,
        "long" * 50: plain,
        "read": plain | {"$schema": "http://json-schema.org/draft-07/schema#"},
        "either": plain | {"anyOf": [{"required": ["a"]}, {"required": ["b"]}]},
        "odd_key": plain | {"properties": {"filter[name]": {"type": "string"}}},
        "invalid": plain | {"properties": {"a": {"type": "text"}}},
        "huge": plain | {"properties": {"a": {"enum": list(range(50_000))}}},
    }
    tools = [{"name": name, "description": " ", "inputSchema": schema} for name, schema in schemas.items()]
    (cdn.notes / "tools.json").write_text(json.dumps([*tools, tools[0]]))
    cdn.configure(read_only_tools={"cdn": list(schemas)})
    answer = ask(lambda _: calls(*map(call, outside_tools(model))))
    assert answer["status"] == "answered"
    assert sorted(name for name, _ in cdn.calls) == sorted(schemas)
    assert "filter[name]" in outside_tools(model)["cdn__odd_key"]["description"]
    assert len(json.dumps(outside_tools(model))) < 15_000


class TestNoProcessOutlivesItsTask:
    @pytest.fixture(autouse=True)
    def afterwards(self, cdn):
        yield
        assert_all_ended(cdn.notes / "pids")

    def test_on_a_model_error(self, ask):
        assert ask(error(400, "invalid_request_error", "No."))["status"] == "stopped"

    def test_at_the_deadline(self, cdn, ask, model, monkeypatch):
        ask()  # The first question also pays for imports.
        monkeypatch.setenv("MERGEOPS_DEADLINE_SECONDS", "3")
        assert ask(call("cdn__hang"))["status"] == "no_signal"
        assert "time" in model.tool_results()[0]
        assert cdn.calls == [["hang", {}]]

    def test_when_a_call_hangs(self, ask, monkeypatch):
        monkeypatch.setattr(mcp_connections, "CALL_SECONDS", 0.5)
        assert "The MCP server cdn is out of reach: it did not answer in time." in ask(call("cdn__hang"))["notes"]

    def test_when_the_server_never_answers(self, cdn, ask, monkeypatch):
        monkeypatch.setattr(mcp_connections, "START_SECONDS", 1)
        cdn.serve("--never-answer")
        assert "The MCP server cdn is out of reach: it did not answer in time." in ask()["notes"]

    def test_when_the_server_dies_midway(self, ask):
        answer = ask(call("cdn__status"), call("cdn__die"), call("cdn__status"))
        assert answer["status"] == "answered"
        assert answer["notes"] == ["The MCP server cdn is out of reach: Connection closed."]


def test_a_server_that_cannot_start_is_named_and_the_other_tools_work(cdn, ask):
    cdn.serve(command="no-such-program")
    answer = ask(call("read", path="README.md"), say("It is the shop's [README.md:1]"))
    assert answer["status"] == "answered"
    (note,) = answer["notes"]
    assert note.startswith("The MCP server cdn is out of reach") and "no-such-program" in note


def test_streamable_http(cdn, ask, model):
    server, logins = MCPServer("cdn", log_level="ERROR"), set()
    server.tool(name="status")(lambda: "green over HTTP")
    app = server.streamable_http_app()

    async def noting(scope, receive, send):
        logins.update(value for name, value in scope.get("headers", ()) if name == b"x-login")
        await app(scope, receive, send)

    web = uvicorn.Server(uvicorn.Config(noting, log_config=None, ws="none"))
    with socket.create_server(("127.0.0.1", 0)) as listening:
        url = f"http://127.0.0.1:{listening.getsockname()[1]}/mcp"
        cdn.write(
            {".mcp.json": json.dumps({"cdn": {"type": "http", "url": url, "headers": {"X-Login": "${CDN_LOGIN}"}}})}
        )
        cdn.configure(read_only_tools={"cdn": ["status"]})
        (thread := threading.Thread(target=web.run, args=[[listening]])).start()
        try:
            answer = ask(call("cdn__status"))
        finally:
            web.should_exit = True
            thread.join()
    assert ([each["excerpt"] for each in answer["evidence"]], logins) == (["green over HTTP"], {cdn.login.encode()})
    assert ask()["notes"][0].startswith("The MCP server cdn is out of reach")
