"""The private folder that holds the App's key and the server's settings."""

import json
import os
import stat
import tempfile
from dataclasses import dataclass
from pathlib import Path

from mergeops.core.errors import InputError
from mergeops.flows.setup.choices import Choices
from mergeops.github.manifest import CreatedApp
from mergeops.repo.commands import GitError, git

KEY_FILE = "app.pem"
SETTINGS_FILE = "settings.toml"
# More than both files together.
TRIAL_BYTES = 16_000
OTHER_USERS = stat.S_IRWXG | stat.S_IRWXO


def default_folder() -> Path:
    return Path(os.environ.get("XDG_CONFIG_HOME") or "~/.config").expanduser() / "mergeops"


@dataclass(frozen=True)
class Stored:
    key_file: Path
    settings_file: Path
    keys: list[str]
    """Those that the settings file sets."""


def prepare(wanted: Path) -> Path:
    """GitHub gives the key once, so this finds out beforehand whatever could stop it from being kept."""
    folder = wanted.expanduser().resolve()
    try:
        if taken := _taken(folder):
            raise InputError(f"{taken} exists, and is never overwritten. For another App, choose another --dir.")
        _refuse_work_tree(folder)
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        if not any(folder.iterdir()):
            folder.chmod(0o700)
        if folder.stat().st_mode & OTHER_USERS:
            raise InputError(f"Other users can open {folder}. Run `chmod 700` on it, or choose another --dir.")
        with tempfile.TemporaryDirectory(dir=folder) as trial:
            _write_new(Path(trial, KEY_FILE), "x" * TRIAL_BYTES)
    except OSError as error:
        raise InputError(
            f"Cannot keep the App's secrets in {folder}: {error.strerror}. Choose another --dir."
        ) from None
    return folder


def store(folder: Path, app: CreatedApp, choices: Choices) -> Stored:
    if _taken(folder):
        # Another setup got there meanwhile. Neither App's key may be lost.
        folder = Path(tempfile.mkdtemp(prefix=f"app-{app.id}-", dir=folder))
    _write_new(folder / KEY_FILE, app.pem.get_secret_value())
    settings = {
        "github_app_id": app.id,
        "github_private_key_file": str(folder / KEY_FILE),
        "github_webhook_secret": app.webhook_secret.get_secret_value() if app.webhook_secret else "",
        "github_api_url": choices.api_url,
        "repos": choices.repos,
    }
    # JSON's strings, numbers and lists are TOML's too.
    lines = "".join(f"{key} = {json.dumps(value, ensure_ascii=False)}\n" for key, value in settings.items())
    _write_new(folder / SETTINGS_FILE, f"# For the App {app.slug}. This holds a secret: keep it out of git.\n{lines}")
    return Stored(folder / KEY_FILE, folder / SETTINGS_FILE, list(settings))


def _taken(folder: Path) -> Path | None:
    return next((folder / name for name in (KEY_FILE, SETTINGS_FILE) if os.path.lexists(folder / name)), None)


def _refuse_work_tree(folder: Path) -> None:
    if not (root := next((each for each in (folder, *folder.parents) if (each / ".git").exists()), None)):
        return
    try:
        for name in (KEY_FILE, SETTINGS_FILE):
            git(root, "check-ignore", "--", str(folder / name), env={"GIT_LITERAL_PATHSPECS": "0"})
    except GitError:
        problem = f"{folder} is in the git work tree {root}, from where the App's secrets could be committed."
        raise InputError(f"{problem} Choose another --dir, or have git ignore that folder.") from None


def _write_new(path: Path, text: str) -> None:
    with open(path, "x", encoding="utf-8", opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
        file.write(text)
        file.flush()
        os.fsync(file.fileno())
