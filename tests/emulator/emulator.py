"""Starts the emulator on loopback, and acts in it as a person."""

import json
import os
import subprocess
from pathlib import Path

import httpx2

from tests.fakes.github import app
from tests.harness import eventually
from tests.ports import reserve_port

# Read on import, since each test starts with no MERGEOPS_ variable.
HOME = Path(os.environ.get("MERGEOPS_EMULATOR") or Path.home() / ".cache/mergeops/emulator")
REPO = "acme/infra"
PEOPLE = ("owner", "maintainer", "visitor")
WEBHOOK_SECRET = "the emulator signs with this"


class Emulator:
    """It has one private repository, with the App installed. It gives out links that start with `public_url`."""

    def __init__(self, folder, public_url, webhook_url):
        self._port = reserve_port()
        self._folder, self._public_url, self._webhook_url = folder, public_url, webhook_url
        self.http = httpx2.Client(base_url=f"http://127.0.0.1:{self._port}", trust_env=False, timeout=60)

    def __enter__(self):
        (self._folder / "seed.json").write_text(json.dumps(self._seed()))
        command = [HOME / "node/bin/node", HOME / "node_modules/emulate/dist/index.js", "start", "--service", "github"]
        command += ["--host", "127.0.0.1", "--port", str(self._port), "--base-url", self._public_url]
        with (self._folder / "emulator.log").open("w") as log:
            self._process = subprocess.Popen(
                [*command, "--seed", "seed.json"], cwd=self._folder, env={}, stdout=log, stderr=log
            )
        try:
            eventually(self._is_up)
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_):
        self.http.close()
        self._process.kill()
        self._process.wait()

    def call(self, method, path, body=None, user="owner"):
        """`path` is under the repository's own. Each person's token is their login."""
        response = self.http.request(method, f"/repos/{REPO}{path}", json=body, headers=as_user(user))
        assert response.is_success, f"{method} {path}: {response.text}"
        return response.json() if response.content else None

    def replies(self, number):
        comments = self.call("GET", f"/issues/{number}/comments")
        return [each["body"] for each in comments if each["user"]["login"] == app.LOGIN]

    def checks(self, commit):
        return {
            run["name"]: run["conclusion"] for run in self.call("GET", f"/commits/{commit}/check-runs")["check_runs"]
        }

    def _seed(self):
        owner, name = REPO.split("/")
        ours = {"app_id": app.ID, "slug": app.SLUG, "name": app.SLUG, "private_key": app.private_key()}
        ours |= {"permissions": app.PERMISSIONS, "events": app.EVENTS}
        ours |= {"webhook_url": self._webhook_url, "webhook_secret": WEBHOOK_SECRET}
        return {
            "tokens": {login: {"login": login, "scopes": ["repo"]} for login in PEOPLE},
            "github": {
                "users": [{"login": login} for login in PEOPLE],
                "orgs": [{"login": owner, "members": [{"login": "owner", "role": "admin"}]}],
                "repos": [{"owner": owner, "name": name, "private": True}],
                "apps": [ours | {"installations": [{"installation_id": 100, "account": owner}]}],
            },
        }

    def _is_up(self):
        assert self._process.poll() is None, (self._folder / "emulator.log").read_text()
        try:
            return self.http.get("/zen").is_success
        except httpx2.TransportError:
            return False


def as_user(token):
    return {"Authorization": f"Bearer {token}"}
