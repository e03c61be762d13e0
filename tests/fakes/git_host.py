"""Git remotes on loopback, served by the real `git http-backend`."""

import base64
import re
import subprocess

from tests.fakes.git import GitRepo, isolated_environment
from tests.fakes.server import FakeServer, Response

PATH = re.compile(r"/(.+?)(?:\.git)?/(info/refs|git-upload-pack)")


class GitHost(FakeServer):
    """`host.add("acme/base", files)` gives a GitRepo, which is served at `f"{host.url}/acme/base"`."""

    def __init__(self, folder):
        super().__init__()
        self.host = self.url.removeprefix("http://")
        self.requests, self.authorizations = [], []
        self.repos = {}
        self.files = {}
        """The text of each plain file that it serves too, by its path."""
        self.moved = {}
        """The address to which a repository's name redirects."""
        self.login = None
        """The `user:password` that it asks for."""
        self.speaks_version_2 = True
        self._folder = folder

    def add(self, name, files):
        self.repos[name] = GitRepo(self._folder / name)
        self.repos[name].commit(files)
        return self.repos[name]

    def release(self, name, **versions):
        """Commits each version's files and tags them. Gives the repository's address."""
        repo = self.repos.setdefault(name, GitRepo(self._folder / name))
        for tag, files in versions.items():
            repo.commit(files)
            repo.git("tag", tag)
        return f"{self.url}/{name}"

    def respond(self, request):
        self.requests.append(request.path)
        self.authorizations.append(request.headers["Authorization"])
        name, endpoint = found.groups() if (found := PATH.fullmatch(request.path)) else (None, None)
        if self.login and request.headers["Authorization"] != basic(self.login):
            return Response(401, b"", {"WWW-Authenticate": 'Basic realm="git"'})
        if request.path in self.files:
            return Response(200, self.files[request.path].encode())
        if name in self.moved:
            return Response(301, b"", {"Location": f"{self.moved[name]}/{endpoint}?{request.query}"})
        return self._backend(self.repos[name], endpoint, request) if name in self.repos else Response(404)

    def _backend(self, repo, endpoint, request):
        cgi = {
            "GIT_PROJECT_ROOT": str(repo.path),
            "GIT_HTTP_EXPORT_ALL": "1",
            "GIT_PROTOCOL": request.headers.get("Git-Protocol", "") if self.speaks_version_2 else "",
            "REQUEST_METHOD": request.method,
            "PATH_INFO": f"/.git/{endpoint}",
            "QUERY_STRING": request.query,
            "CONTENT_TYPE": request.headers.get("Content-Type", ""),
            "HTTP_CONTENT_ENCODING": request.headers.get("Content-Encoding", ""),
        }
        environment = isolated_environment() | cgi
        done = subprocess.run(["git", "http-backend"], input=request.body, env=environment, capture_output=True)
        head, _, body = done.stdout.partition(b"\r\n\r\n")
        headers = dict(line.split(": ", 1) for line in head.decode().splitlines())
        return Response(int(headers.pop("Status", "200")[:3]), body, headers)


def basic(login):
    return f"Basic {base64.b64encode(login.encode()).decode()}"
