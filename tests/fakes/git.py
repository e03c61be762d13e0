"""Real git repositories for tests, untouched by the user's own git configuration."""

import copy
import os
import subprocess
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

AUTHOR = "Platform Team <platform@example.com>"


@dataclass(frozen=True)
class Symlink:
    target: str


@dataclass(frozen=True)
class Submodule:
    commit: str


def isolated_environment():
    # Without HOME, git finds no global ignore or attributes file either.
    return {"PATH": os.environ["PATH"], "GIT_CONFIG_NOSYSTEM": "1", "GIT_ATTR_NOSYSTEM": "1"}


class GitRepo:
    def __init__(self, path):
        self.path = Path(path).absolute()
        self.path.mkdir(parents=True, exist_ok=True)
        self.git("init", "--initial-branch=main")
        # Commits hold the exact bytes given, whatever a committed .gitattributes says.
        (self.path / ".git/info").mkdir(exist_ok=True)
        (self.path / ".git/info/attributes").write_text("* -text -ident -working-tree-encoding\n")

    @property
    def head(self):
        return self.git("rev-parse", "HEAD")

    def git(self, *args, author=AUTHOR, date=None, env=None):
        """Run git here and return its output, less the final newline."""
        name, _, email = author.removesuffix(">").partition(" <")
        identity = {"NAME": name, "EMAIL": email}
        if date:
            identity["DATE"] = date.isoformat() if isinstance(date, datetime) else date
        env = (env or {}) | {
            f"GIT_{who}_{key}": value for who in ("AUTHOR", "COMMITTER") for key, value in identity.items()
        }
        command = ["git", "-c", "maintenance.auto=false", *map(str, args)]
        done = subprocess.run(command, cwd=self.path, env=isolated_environment() | env, capture_output=True)
        if done.returncode:
            raise RuntimeError(f"git {args} failed: {done.stderr.decode(errors='replace')}")
        return done.stdout.decode(errors="replace").removesuffix("\n")

    def commit(self, files, message="Change", author=AUTHOR, date=None):
        """Commit `files`, a map from path to text, bytes, a Symlink, a Submodule, or None to delete."""
        for name, each in files.items():
            if isinstance(each, Submodule):
                self.git("update-index", "--add", "--cacheinfo", f"160000,{each.commit},{name}")
        files = {name: each for name, each in files.items() if not isinstance(each, Submodule)}
        # Deletions go first, so that a directory can take the place of a file.
        for name, content in sorted(files.items(), key=lambda item: item[1] is not None):
            _write(self.path / name, content)
        if files:
            self.git("update-index", "--add", "--remove", "--replace", "--", *files)
        self.git("commit", "--allow-empty", "--message", message, author=author, date=date)
        return self.head

    def worktree(self, path):
        """A second, detached checkout: commits made there move no branch here."""
        self.git("worktree", "add", "--detach", Path(path).absolute(), "main")
        other = copy.copy(self)
        other.path = Path(path).absolute()
        return other


def _write(path, content):
    path.unlink(missing_ok=content is not None)  # Never write through an old symlink.
    if content is None:
        return
    path.parent.mkdir(parents=True, exist_ok=True)
    if isinstance(content, Symlink):
        path.symlink_to(content.target)
    else:
        path.write_bytes(content.encode() if isinstance(content, str) else content)
