"""Requests to operators: a scripted model calls their tools through MCP, on the lab's real cluster."""

import json
import re

from tests.fakes.anthropic import call, say
from tests.harness import Bot
from tests.lab.story import Story, server_settings

APPLIED = "**Applied and verified"
IN_PART = "**Applied, and verified in part"


class InProcess(Bot):
    """Stands where a story has its server."""

    send = Bot.deliver

    def finish_jobs(self):
        pass


class Desk(Story):
    def __init__(self, github, model, kubectl, namespace, cluster, monkeypatch):
        super().__init__(github, InProcess(), kubectl, namespace)
        self.model, self._monkeypatch = model, monkeypatch
        settings = server_settings(cluster, namespace) | {"MERGEOPS_THREAD_USD": "1000"}
        for name, value in settings.items():
            monkeypatch.setenv(name, value)
        self._binding = json.loads(settings["MERGEOPS_BINDINGS"])["acme/infra"]

    def bind(self, **changes):
        """Changes the repository's binding, which at first is this namespace and the project `default`."""
        self._binding |= changes
        self._monkeypatch.setenv("MERGEOPS_BINDINGS", json.dumps({"acme/infra": self._binding}))

    def read(self, operator, tool, /, **arguments):
        """What the model is shown."""
        self.model.script(call("handoff", to=operator, request="Look."), call(tool, **arguments), cite_all)
        self.server.ask(self.issue, "What is there?")
        (result,) = self.model.tool_results()
        return result

    def propose(self, operator, *actions, request="Make the change."):
        """The reply."""
        self.model.script(call("handoff", to=operator, request=request), call("propose", actions=actions), say("Done."))
        return self.server.ask(self.issue, request)

    def carry_out(self, operator, *actions, request="Make the change.", outcome=APPLIED):
        """Proposes, merges, and gives the receipt of a plan that went well."""
        reply = self.propose(operator, *actions, request=request)
        assert reply.startswith("**Planned in"), (reply, self.model.tool_results())
        check = self.repo.check_runs[-1]
        assert check["conclusion"] == "success", check["output"]
        receipt = self.merge(self.repo.pulls[-1])
        assert receipt.startswith(outcome), receipt
        return receipt


def cite_all(request):
    """A step that answers with every evidence id in the model's conversation."""
    this_question = json.dumps(request["messages"]).partition("</request>")[2]
    ids = dict.fromkeys(re.findall(r"\[ev-[0-9a-f]{8}\]", this_question))
    return say(f"This is what I read. {' '.join(ids)}")
