"""Three ways to drive the product: its jobs in this process, its command line, and a real server."""

import json
import os
import signal
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path

import httpx2
import pytest

from mergeops.cli.main import run
from mergeops.core.settings import load_settings
from mergeops.flows.services import Services
from mergeops.github.webhooks import job_for
from mergeops.jobs import steps
from tests.ports import reserve_port

PROJECT = Path(__file__).parents[1]
EXAMPLE = PROJECT / "infra/example"


def files_in(folder):
    return {str(path.relative_to(folder)): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def stored_bytes():
    """Everything in the data directory, for looking for what must not be there."""
    return b"".join(files_in(Path(os.environ["MERGEOPS_DATA_DIR"])).values())


def eventually(check, timeout=60):
    deadline = time.monotonic() + timeout
    while not (result := check()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.05)
    return result


def assert_matches_file(text, path):
    """UPDATE_EXPECTED=1 rewrites the file."""
    if os.environ.get("UPDATE_EXPECTED"):
        path.parent.mkdir(exist_ok=True)
        path.write_text(text + "\n")
    assert text + "\n" == path.read_text()


class Bot:
    """Runs a delivery's job to its end, as the worker would. Settings are read afresh, as after a restart."""

    @property
    def services(self):
        return Services(load_settings())

    def deliver(self, delivery):
        services = self.services
        if job := job_for(delivery.event, delivery.id, delivery.body, services.redactor):
            services.submit(job)
            self.run_jobs(services)

    def run_jobs(self, services):
        """Those that wait, and those that they start."""
        for key in iter(lambda: next((each.key for each in services.inbox.received()), None), None):
            services.inbox.mark([key], "queued")
            if steps.take_in(services, key) and steps.carry_out(services, key):
                steps.follow_up(services, key)

    def ask(self, thread, text, user="maintainer"):
        """Comments, and gives the one reply."""
        before = len(thread.replies)
        self.deliver(thread.comment(user, f"/mergeops {text}"))
        (reply,) = thread.replies[before:]
        return reply

    def audited(self, kind):
        return [json.loads(entry.data) for entry in self.services.audit.entries() if entry.kind == kind]


@dataclass
class Finished:
    code: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)


class Cli:
    def __init__(self, capsys, monkeypatch):
        self._capsys, self._monkeypatch = capsys, monkeypatch

    def __call__(self, *arguments):
        self._monkeypatch.setattr(sys, "argv", ["mergeops", *map(str, arguments)])
        self._capsys.readouterr()
        with pytest.raises(SystemExit) as exited:
            run()
        return Finished(exited.value.code, *self._capsys.readouterr())


class Server:
    """`mergeops serve`, with the settings in the environment, and any of its own."""

    def __init__(self, log_file, command=("-m", "mergeops", "serve"), port=None, **settings):
        self._log_file, self._command, self._given_port = log_file, command, port
        self._settings = {f"MERGEOPS_{name.upper()}": str(value) for name, value in settings.items()}

    def __enter__(self):
        return self.start()

    def __exit__(self, *_):
        self.process.terminate()
        self.process.wait(30)

    @property
    def log(self):
        return self._log_file.read_text()

    def start(self):
        return self.launch().wait_until_up()

    def launch(self):
        self.port = self._given_port or reserve_port()
        self.url = f"http://127.0.0.1:{self.port}"
        with self._log_file.open("a") as log:
            command = [sys.executable, *self._command, "--port", str(self.port)]
            env = os.environ | self._settings
            self.process = subprocess.Popen(command, env=env, stdout=log, stderr=log, start_new_session=True)
        return self

    def wait_until_up(self):
        eventually(self._is_up)
        return self

    @property
    def workers(self):
        """The process ids of its children."""
        listed = Path(f"/proc/{self.process.pid}/task").glob("*/children")
        return [int(pid) for each in listed for pid in each.read_text().split()]

    def kill(self, whole_group=True):
        (os.killpg if whole_group else os.kill)(self.process.pid, signal.SIGKILL)
        self.process.wait()

    def send(self, delivery):
        response = delivery.send(self.url)
        assert response.is_success, response.text

    def finish_jobs(self):
        def is_idle():
            metrics = httpx2.get(f"{self.url}/metrics").text
            return all(f'mergeops_events{{state="{state}"}} 0.0' in metrics for state in ("received", "queued"))

        eventually(is_idle, timeout=120)

    def _is_up(self):
        assert self.process.poll() is None, self.log
        try:
            return httpx2.get(f"{self.url}/healthz").is_success
        except httpx2.TransportError:
            return False
