"""Runs `kubectl` as a cluster's reader, and shows objects only as redaction allows."""

import json
import os
import re
from collections.abc import Mapping
from dataclasses import replace

import yaml

from mergeops.apps.display import guarding, secrets_in, shown_object
from mergeops.core.errors import InputError
from mergeops.core.resources import Resource
from mergeops.kube.api import Connection
from mergeops.kube.live import Live
from mergeops.kube.objects import Object
from mergeops.secrets.redactor import Redactor
from mergeops.tools.commands.kubectl_scope import scoped
from mergeops.tools.commands.process import Finished, Runner
from mergeops.tools.structured import redacted_output

IN_CLUSTER = ("KUBERNETES_SERVICE_HOST", "KUBERNETES_SERVICE_PORT")
WOULD_SHOW_SECRETS = "These objects hold what looks like a secret, which this format would show. Use `get -o json`."


class Kubectl:
    """Making one refuses what is out of scope."""

    def __init__(self, words: list[str], live: Live, cluster: str | None) -> None:
        self.cluster = live.name(cluster)
        self._reader = live.reader(cluster)
        self._command = scoped(words, self._reader, live.binding)
        identity = live.cluster(cluster).reader_in(self._command.namespace)
        self._credentials = Connection(self.cluster, identity).credentials

    def run(self, runner: Runner, env: Mapping[str, str], redactor: Redactor) -> Finished:
        subcommand, output = self._command.subcommand, self._command.output
        env = {**env, **self._identity()}
        if subcommand == "get" and output in ("json", "yaml"):
            done = runner.run(self._argv(subcommand, "json"), env)
            redactor = self._guarding_pods(redactor) if self._asks_for_events() else redactor
            return replace(done, out=done.out and _shown(done.out, output, redactor))
        # These print a value away from its key, where redaction cannot know it for a secret.
        if subcommand == "describe" or "=" in (output or ""):
            whole = runner.run(self._argv("get" if subcommand == "describe" else subcommand, "json"), env)
            if redacted_output(whole.out, guarding(redactor, *_objects(whole.out))) != whole.out:
                raise InputError(WOULD_SHOW_SECRETS)
            if whole.status:
                return replace(whole, out="")
        done = runner.run(self._argv(subcommand, output), env)
        if (subcommand in ("logs", "events") or self._asks_for_events()) and done.out:
            return replace(done, out=self._guarding_pods(redactor).text(done.out))
        return done

    def _asks_for_events(self) -> bool:
        kinds = ",".join(self._command.operands[:1]).lower().split(",")
        return any(re.split(r"[./]", kind)[0] in ("ev", "event", "events") for kind in kinds)

    def _guarding_pods(self, redactor: Redactor) -> Redactor:
        """A log or an event may repeat a password from its pod's spec. Only kubectl knows which pods it chose."""
        pods = self._reader.list("Pod", self._command.namespace)
        return redactor.also(set(secrets_in(Resource("kubernetes", "Pod", "", each) for each in pods)))

    def _argv(self, subcommand: str, output: str | None) -> list[str]:
        command = self._command
        flags = [each for each in command.flags if subcommand != "get" or not each.startswith("--show-events")]
        ours = {"--namespace": command.namespace, "--output": output, "--context": self._credentials.context}
        flags += [f"{flag}={value}" for flag, value in ours.items() if value]
        return ["kubectl", *subcommand.split(), *command.operands, *flags]

    def _identity(self) -> dict[str, str]:
        if not self._credentials.kubeconfig:
            return {"KUBECONFIG": "", **{name: os.environ.get(name, "") for name in IN_CLUSTER}}
        return {"KUBECONFIG": self._credentials.absolute_kubeconfig()}


def _objects(text: str) -> list[Object]:
    found: Object = json.loads(text) if text.startswith("{") else {"kind": "List", "items": []}
    return list(found["items"]) if found["kind"] == "List" else [found]


def _shown(text: str, format: str, redactor: Redactor) -> str:
    found, redactor = json.loads(text), guarding(redactor, *_objects(text))
    if found["kind"] == "List":
        found["items"] = [shown_object(each, redactor) for each in found["items"]]
    else:
        found = shown_object(found, redactor)
    if format == "yaml":
        return yaml.dump(found, Dumper=yaml.CSafeDumper, sort_keys=False, allow_unicode=True)
    return json.dumps(found, indent=2, ensure_ascii=False) + "\n"
