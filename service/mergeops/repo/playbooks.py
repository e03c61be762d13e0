"""Playbooks: procedures in Markdown, built in or from the repository's `playbooks/` folder."""

import re
from collections import Counter
from dataclasses import dataclass, field
from functools import cache, lru_cache
from pathlib import PurePosixPath

import yaml
from frontmatter.default_handlers import YAMLHandler

from mergeops.core.errors import InputError
from mergeops.core.shipped import shipped_folder
from mergeops.core.typed_yaml import without_curly_quotes
from mergeops.repo.search.vocabulary import STOP_WORDS
from mergeops.repo.search.words import stem, words
from mergeops.repo.snapshot import Snapshot, decode

FOLDER = "playbooks"
MAX_PLAYBOOK_CHARS = 100_000
MAX_DESCRIPTION_CHARS = 1000

BUILT_IN = shipped_folder(FOLDER)
# Every alert has such words, so they say nothing about which playbook fits.
GENERIC = frozenset({"alert", "alerts", "critical", "warning", "high", "low", "info", "kube", "cluster"})
# One word in common is chance, unless it is in the alert's name or the playbook's.
LEAST_SCORE = 2


@dataclass(frozen=True)
class Playbook:
    name: str
    description: str
    body: str
    path: str | None
    """Where it is in the repository; None for a built-in one."""


@dataclass
class Playbooks:
    by_name: dict[str, Playbook] = field(default_factory=dict)
    problems: list[str] = field(default_factory=list)

    def add(self, playbook: Playbook) -> None:
        if (replaced := self.by_name.get(playbook.name)) and replaced.path:
            self.problems.append(f"{replaced.path}: {playbook.path} has the same name; rename one")
        self.by_name[playbook.name] = playbook


def load_playbooks(snapshot: Snapshot | None) -> Playbooks:
    """A repository's playbook replaces a built-in one of the same name. A broken one replaces nothing."""
    playbooks = Playbooks({each.name: each for each in _built_in()})
    if not snapshot:
        return playbooks
    for path in (file.path for file in snapshot.under(FOLDER)):
        relative = PurePosixPath(path).relative_to(FOLDER)
        if relative.suffix.lower() not in (".md", ".markdown"):
            continue
        try:
            text = "\n".join(snapshot.lines(path))
            # Ansible repositories document their own `playbooks/` folder.
            if relative.stem.lower() != "readme" or text.lstrip().startswith("---"):
                playbooks.add(parse_playbook(_name(relative), text, path))
        except InputError as error:
            problem = str(error).removeprefix(f"{path} is ").replace("text file.", "text file; save it as UTF-8")
            playbooks.problems.append(f"{path}: {problem}")
    return playbooks


@lru_cache(maxsize=128)
def parse_playbook(name: str, text: str, path: str | None) -> Playbook:
    if len(text) > MAX_PLAYBOOK_CHARS:
        raise InputError(f"longer than {MAX_PLAYBOOK_CHARS:,} characters")
    handler = YAMLHandler()
    try:
        if not handler.detect(text.strip()):
            raise ValueError
        header, body = handler.split(text.strip())
    except ValueError:
        raise InputError("no frontmatter; start with a `description:` between two `---` lines") from None
    # To YAML, a tab or a no-break space is not always a blank.
    description = without_curly_quotes(" ".join(_description(re.sub(r"[\t\xa0]", " ", header)).split()))
    if len(description) > MAX_DESCRIPTION_CHARS:
        raise InputError(f"the description is longer than {MAX_DESCRIPTION_CHARS:,} characters")
    if not body.strip():
        raise InputError("there are no steps after the frontmatter")
    return Playbook(name, description, body.strip(), path)


@cache
def _built_in() -> list[Playbook]:
    return [
        parse_playbook(_name(PurePosixPath(file.relative_to(BUILT_IN))), decode(file.read_bytes()), None)
        for file in sorted(BUILT_IN.rglob("*.md"))
    ]


def _description(header: str) -> str:
    try:
        metadata = yaml.load(header, yaml.BaseLoader)
    except (yaml.YAMLError, RecursionError) as error:
        # People write "description: Use when: ...", which is clear to everyone but YAML.
        if plain := re.search(r"^description: +([\w`\u201c].*: .*|`.*)$", header, re.MULTILINE | re.IGNORECASE):
            return plain[1]
        mark = getattr(error, "problem_mark", None)
        raise InputError(f"the frontmatter is not valid YAML{f' at line {mark.line + 1}' if mark else ''}") from None
    fields = {key.lower(): value for key, value in metadata.items()} if isinstance(metadata, dict) else {}
    description = fields.get("description")
    if not isinstance(description, str) or not description.strip():
        raise InputError("the frontmatter needs a one-line `description`")
    return description


def _name(relative: PurePosixPath) -> str:
    """`dns.md` and `dns/README.md` are both the playbook `dns`."""
    names_its_folder = relative.stem.lower() in ("readme", "playbook", "skill") and relative.parent.name
    return str(relative.parent if names_its_folder else relative.with_suffix("")).lower()


def best_playbook(playbooks: Playbooks, name: str, about: str) -> Playbook | None:
    """Chooses a playbook for an alert by the words that they share, with no model.

    A word counts for less the more playbooks have it, and a tie goes to the repository's own.
    """
    terms = {each.name: _terms(f"{each.name} {each.description}") for each in playbooks.by_name.values()}
    spread = Counter(term for each in terms.values() for term in each)
    in_name, said = _terms(name), _terms(f"{name} {about}")

    def score(playbook: Playbook) -> float:
        prominent = in_name | _terms(playbook.name)
        return sum((1 + (term in prominent)) / spread[term] for term in said & terms[playbook.name])

    best = max(playbooks.by_name.values(), key=lambda each: (score(each), bool(each.path)), default=None)
    return best if best and score(best) >= LEAST_SCORE else None


def _terms(text: str) -> set[str]:
    return {stem(word) for word in words(text) if word not in STOP_WORDS and word not in GENERIC}
