"""Stands in front of the emulator, and adds only what it lacks. Every other request passes through unchanged."""

import base64
import re
import subprocess
import zlib
from datetime import datetime
from hashlib import sha1

from tests.emulator.emulator import REPO, as_user
from tests.fakes.git import isolated_environment
from tests.fakes.server import FakeServer, Response

GIT = re.compile(rf"/{REPO}\.git/(info/refs|git-upload-pack)")
PULL_FILES = re.compile(rf"/repos/{REPO}/pulls/(\d+)/files")


class Bridge(FakeServer):
    """The emulator holds the repository. A bare mirror serves it to git, and the two agree on every object's id."""

    def __init__(self, mirror):
        super().__init__()
        self.emulator, self._mirror = None, mirror
        self.passed = []
        """The method, path and status of each request that the emulator itself answered."""
        mirror.mkdir()
        self._git("init", "--quiet", "--bare")

    def respond(self, request):
        if found := GIT.fullmatch(request.path):
            with self.lock:
                return self._serve_git(request, found[1])
        response = self._pass_on(request)
        if (found := PULL_FILES.fullmatch(request.path)) and response.status == 200:
            pull = self.emulator.call("GET", f"/pulls/{found[1]}")
            compared = self.emulator.call("GET", f"/compare/{pull['base']['sha']}...{pull['head']['sha']}")
            return Response.json(200, compared["files"])
        return response

    def _pass_on(self, request):
        headers = {name: value for name, value in request.headers.items() if name.lower() != "host"}
        url = f"{request.path}?{request.query}"
        answer = self.emulator.http.request(request.method, url, content=request.body, headers=headers)
        self.passed.append((request.method, request.path, answer.status_code))
        framing = ("content-length", "transfer-encoding", "connection", "keep-alive")
        return Response(
            answer.status_code, answer.content, {k: v for k, v in answer.headers.items() if k not in framing}
        )

    def _serve_git(self, request, endpoint):
        """The emulator judges the caller's token, by letting it read."""
        token = base64.b64decode(request.headers.get("Authorization", "").partition(" ")[2]).decode().partition(":")[2]
        listed = self.emulator.http.get(f"/repos/{REPO}/branches", headers=as_user(token))
        if not listed.is_success:
            return Response(403)
        branches = {f"refs/heads/{each['name']}": each["commit"]["sha"] for each in listed.json()}
        if endpoint == "info/refs":
            pulls = self.emulator.call("GET", "/pulls?state=all")
            self._mirror_refs(branches | {f"refs/pull/{each['number']}/head": each["head"]["sha"] for each in pulls})
        return self._http_backend(request, endpoint)

    def _http_backend(self, request, endpoint):
        cgi = {
            "GIT_PROJECT_ROOT": str(self._mirror),
            "GIT_HTTP_EXPORT_ALL": "1",
            "REMOTE_USER": "app",
            "REQUEST_METHOD": request.method,
            "PATH_INFO": f"/{endpoint}",
            "QUERY_STRING": request.query,
            "CONTENT_TYPE": request.headers.get("Content-Type", ""),
            "HTTP_CONTENT_ENCODING": request.headers.get("Content-Encoding", ""),
        }
        head, _, body = self._git("http-backend", stdin=request.body, env=cgi).partition(b"\r\n\r\n")
        headers = dict(line.split(": ", 1) for line in head.decode().splitlines())
        return Response(int(headers.pop("Status", "200")[:3]), body, headers)

    def _mirror_refs(self, refs):
        for ref, sha in refs.items() - self._refs("refs").items():
            self._download_commit(sha)
            self._git("update-ref", ref, sha)

    def _download_commit(self, sha):
        if self._has(sha):
            return
        commit = self.emulator.call("GET", f"/git/commits/{sha}")
        lines = [f"tree {self._download_tree(commit['tree']['sha'])}"]
        for parent in commit["parents"]:
            self._download_commit(parent["sha"])
            lines.append(f"parent {parent['sha']}")
        for role in ("author", "committer"):
            at = datetime.fromisoformat(commit[role]["date"])
            lines.append(f"{role} {commit[role]['name']} <{commit[role]['email']}> {int(at.timestamp())} {at:%z}")
        self._store("commit", "\n".join([*lines, "", commit["message"].removesuffix("\n"), ""]).encode(), sha)

    def _download_tree(self, sha):
        if not self._has(sha):
            entries = self.emulator.call("GET", f"/git/trees/{sha}")["tree"]
            for each in entries:
                (self._download_tree if each["type"] == "tree" else self._download_blob)(each["sha"])
            listing = "".join(f"{each['mode']} {each['type']} {each['sha']}\t{each['path']}\n" for each in entries)
            assert self._git("mktree", stdin=listing.encode()).decode().strip() == sha
        return sha

    def _download_blob(self, sha):
        if not self._has(sha):
            self._store("blob", base64.b64decode(self.emulator.call("GET", f"/git/blobs/{sha}")["content"]), sha)

    def _refs(self, under):
        listed = self._git("for-each-ref", "--format=%(refname) %(objectname)", under).decode()
        return dict(line.split() for line in listed.splitlines())

    def _loose(self, sha):
        return self._mirror / "objects" / sha[:2] / sha[2:]

    def _has(self, sha):
        """Every object here is loose."""
        return self._loose(sha).exists()

    def _store(self, kind, content, sha):
        whole = f"{kind} {len(content)}\0".encode() + content
        assert sha1(whole).hexdigest() == sha
        self._loose(sha).parent.mkdir(exist_ok=True)
        self._loose(sha).write_bytes(zlib.compress(whole))

    def _git(self, *arguments, stdin=b"", env=None):
        env = isolated_environment() | (env or {})
        return subprocess.run(
            ["git", *arguments], cwd=self._mirror, env=env, input=stdin, capture_output=True, check=True
        ).stdout
