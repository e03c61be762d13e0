"""Finds the keys that spell an image, whatever they are called, and respells them for another."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

from mergeops.apps.edit.goals.goal import LIKELY, PLAUSIBLE, REMOTE, Guess
from mergeops.apps.edit.images import DIGEST_KEY, REGISTRY_KEY, REPOSITORY_KEY, TAG_KEY, Image, key_in, text_of
from mergeops.apps.edit.places import PLACEHOLDER
from mergeops.core.resources import FieldPath, dig, leaves

VERSION_KEY = re.compile(r".*(tag|version)", re.IGNORECASE)
# Below a tag that is written out, and above an empty one that falls back on it.
APP_VERSION = LIKELY - 0.5


@dataclass(frozen=True)
class ImageChange:
    old: Image
    new: Image

    def guesses(self, data: Any) -> Iterator[Guess]:
        for path, value in leaves(data):
            if not path or isinstance(value, dict | list | bool):
                continue
            holder, text = dig(data, *path[:-1]), text_of(value)
            # With no tag to go by, any name or repository would look like the whole reference.
            may_be_whole = self.old.version or str(path[-1]).lower().endswith("image")
            if may_be_whole and (whole := self._respelled_whole(text)):
                yield Guess(LIKELY + 1, {path: whole})
            elif path == ("appVersion",):
                if (tag := self._respelled_tag(text)) and self.new == replace(self.old, tag=self.new.tag):
                    yield Guess(APP_VERSION, {path: tag})
            elif isinstance(holder, dict):
                yield from self._in_parts(holder, path, text)

    def _in_parts(self, holder: dict[str, Any], path: FieldPath, text: str) -> Iterator[Guess]:
        key, repository_key = str(path[-1]), self._repository_key(holder)
        if key == repository_key and not key_in(holder, VERSION_KEY):
            key, text = "tag", ""
        tag = self._respelled_tag(text)
        if tag is None and not (VERSION_KEY.fullmatch(key) and (repository_key or TAG_KEY.fullmatch(key))):
            return
        likelihood = REMOTE + (PLAUSIBLE - REMOTE) * ((tag is not None) + bool(repository_key))
        for version in self._versions(holder, key, self.new.tag if tag is None else tag):
            parts = version | self._repository(holder, repository_key)
            changed = {(*path[:-1], name): each for name, each in parts.items() if each != text_of(holder.get(name))}
            yield Guess(likelihood, changed)

    def _respelled_whole(self, text: str) -> str | None:
        """For `repository:tag`, perhaps without its registry, perhaps after `NAME=`."""
        name, equals, reference = text.rpartition("=")
        written = Image.parse(reference)
        if written.version != self.old.version:
            return None
        if not self._ends_repository(written.repository):
            has_variable_registry = PLACEHOLDER.match(written.repository) and written.name == self.old.name
            return (
                f"{name}{equals}{replace(self.new, repository=written.repository)}" if has_variable_registry else None
            )
        return f"{name}{equals}{replace(self.new, repository=self._shortened(written.repository))}"

    def _respelled_tag(self, text: str) -> str | None:
        """What to write where this text stands for the old tag. A template may add to it, as in `v1.2-alpine`."""
        if not text:
            return None
        if text in (self.old.tag, self.old.version):
            return self.new.tag
        around = re.fullmatch(rf"(v?){re.escape(text)}(-.*|)", self.old.tag) if len(text) > 2 else None
        if around and self.new.tag.startswith(around[1]) and self.new.tag.endswith(around[2]):
            return self.new.tag.removeprefix(around[1]).removesuffix(around[2])
        return None

    def _versions(self, holder: dict[str, Any], tag_key: str, tag: str) -> Iterator[dict[str, str]]:
        """A digest goes where the old one was. With none before, its own key is tried first, then the tag's."""
        digest_key, digest = key_in(holder, DIGEST_KEY), self.new.digest
        inline = {tag_key: f"{tag}@{digest}" if digest else tag}
        if not digest_key:
            yield inline
        elif not digest or "@" in text_of(holder.get(tag_key)):
            yield inline | {digest_key: ""}
        else:
            pinned = text_of(holder[digest_key])
            has_algorithm = ":" in pinned if pinned else "digest" in digest_key.lower()
            tag_part = {} if tag == self.old.tag else {tag_key: tag}
            yield tag_part | {digest_key: digest if has_algorithm else digest.partition(":")[2]}
            yield inline | {digest_key: ""}

    def _repository(self, holder: dict[str, Any], key: str | None) -> dict[str, str]:
        if not key or self.new.repository == self.old.repository:
            return {}
        shortened, registry_key = self._shortened(holder[key]), key_in(holder, REGISTRY_KEY)
        if shortened != self.new.repository or not (registry_key and holder[registry_key]):
            return {key: shortened}
        host, _, rest = self.new.repository.partition("/")
        has_host = rest and re.search(r"[.:]|^localhost$", host)
        return {registry_key: host, key: rest} if has_host else {registry_key: "docker.io", key: self.new.repository}

    def _repository_key(self, holder: dict[str, Any]) -> str | None:
        keys = [key for key, each in holder.items() if isinstance(each, str) and self._ends_repository(each)]
        return next((key for key in keys if REPOSITORY_KEY.fullmatch(key) or "/" in holder[key]), None)

    def _ends_repository(self, text: str) -> bool:
        return bool(text) and f"/{self.old.repository}".endswith(f"/{text}")

    def _shortened(self, written: str) -> str:
        """The new repository, without what a template puts before the written one."""
        return self.new.repository.removeprefix(self.old.repository.removesuffix(written))
