"""Finds the changes to a SOPS file that expose a value, change who can read it, or keep it from being decrypted."""

import posixpath
import re
from collections.abc import Iterator, Sequence

from mergeops.apps.catalog.catalog import Catalog
from mergeops.apps.comparison import Comparison
from mergeops.apps.targets import HelmSource, Target
from mergeops.contracts.file_rule import FileVerdict
from mergeops.contracts.rule import RuleSet, Violation, failure
from mergeops.core.errors import InputError
from mergeops.integrations.sops.changes import FileChange, listed
from mergeops.integrations.sops.files import CIPHERTEXT, Document, Value, by_label, documents_in

CLEAR_TEXT, BROKEN, RECIPIENTS = "sops/clear-text", "sops/undecryptable", "sops/recipients"
# As helm-secrets takes it: `secrets://FILE`, or `secrets+age-import://KEY?FILE`.
HELM_SECRETS = re.compile(r"secrets(?:\+[\w-]+)?://(?:.*\?)?\??(.+)")
NOT_REVIEWED = "It is encrypted with SOPS, so its values were not reviewed."
SHOWN_OF_A_KEY = 14

Found = tuple[Violation, int]


def judge(comparison: Comparison, path: str) -> FileVerdict:
    was, now = (each.tree.text(path) if path in each.tree.files else "" for each in (comparison.base, comparison.head))
    readers, is_encrypted = _readers(comparison.head, path), bool(CIPHERTEXT.search(now))
    try:
        change = FileChange(documents_in(was), documents_in(now))
    except InputError:
        # Any program may have such a text in it. Only if a target reads the file does that hide anything.
        return FileVerdict(readers, unseen=NOT_REVIEWED if is_encrypted and readers else None)
    exposed = _exposed(change)
    violations = [*_clear_text(exposed), *_undecryptable(change, readers), *_recipients(change)]
    unseen = f"{NOT_REVIEWED} {change.summary()}" if is_encrypted else None
    return FileVerdict(readers, violations, unseen, [each.text for each in exposed.values()])


def _readers(catalog: Catalog, path: str) -> list[Target]:
    return [each for each in catalog.targets if path in catalog.inputs(each) or path in _through_helm_secrets(each)]


def _through_helm_secrets(target: Target) -> Iterator[str]:
    for source in (each for each in target.sources if isinstance(each, HelmSource)):
        for found in filter(None, map(HELM_SECRETS.fullmatch, source.unseen_values)):
            rooted = re.sub(r"^\$[^/]+/|^/", "", found[1])
            folder = source.chart if rooted == found[1] and isinstance(source.chart, str) else ""
            yield posixpath.normpath(posixpath.join(folder, rooted))


def _exposed(change: FileChange) -> dict[str, Value]:
    """The values that the change puts in the clear, although they were encrypted or the file says that they are."""
    wanted = {value for each in change.after for value in each.values if each.must_encrypt(value)}
    is_plain_now = not any(each.metadata for each in change.after)
    exposed = {}
    for label, value in change.now.items():
        old = change.was.get(label)
        if value.text and not value.is_encrypted and not (old and old.text == value.text):
            # In a file that is rewritten as something else, a value of another length is no sign of the old one.
            is_decrypted = (
                old and old.is_encrypted and (old.size == value.size or value.keys[0] in ("data", "stringData"))
            )
            if value in wanted or (is_plain_now and is_decrypted):
                exposed[label] = value
    return exposed


def _clear_text(exposed: dict[str, Value]) -> Iterator[Found]:
    if exposed:
        message = (
            f"The change leaves {listed([*exposed])} unencrypted. "
            "Encrypt the file with `sops`, and replace any secret there, since git keeps it."
        )
        yield Violation(CLEAR_TEXT, "high", (), message), min(each.line for each in exposed.values())


def _undecryptable(change: FileChange, readers: Sequence[Target]) -> Iterator[Found]:
    places = {each.text: each.keys for each in change.was.values() if each.is_encrypted}
    moved = {label: each for label, each in change.now.items() if places.get(each.text, each.keys) != each.keys}
    if moved:
        message = f"A ciphertext was moved to {listed([*moved])}, where SOPS cannot decrypt it. Use `sops edit`."
        yield failure(BROKEN, (), message), min(each.line for each in moved.values())
    elif bare := _without_metadata(change):
        yield (
            failure(BROKEN, (), "The file has lost its `sops` metadata, without which it cannot be decrypted."),
            bare.line,
        )
    elif line := _line_that_breaks_mac(change):
        message = "The file was edited without SOPS, so its MAC no longer matches and `sops` refuses to open it."
        if readers and all(each.delivery == "flux" for each in readers):
            yield Violation(BROKEN, "low", (), f"{message} Flux does not check the MAC."), line
        else:
            yield failure(BROKEN, (), f"{message} Make the edit with `sops edit`."), line


def _without_metadata(change: FileChange) -> Value | None:
    had_it = {value.text for each in change.before if each.setting("mac") for value in each.values}
    bare = (value for each in change.after if not each.setting("mac") for value in each.values)
    return next((each for each in bare if each.is_encrypted and each.text in had_it), None)


def _line_that_breaks_mac(change: FileChange) -> int | None:
    """One MAC covers the values of all the documents that were encrypted together, and the time of that."""
    for mac in {each.setting("mac") for each in change.before} & {each.setting("mac") for each in change.after} - {""}:
        old, new = ([each for each in side if each.setting("mac") == mac] for side in (change.before, change.after))
        if _covered(old) != _covered(new):
            earlier = {(each.path, each.text) for each in by_label(old, with_names=True).values()}
            edited = (value for each in new for value in each.values if (value.path, value.text) not in earlier)
            return next(edited, next(each for each in new[0].metadata if each.path == ("mac",))).line
    return None


def _covered(documents: Sequence[Document]) -> tuple[str, str]:
    return "".join(text for each in documents for text in each.in_mac), documents[0].setting("lastmodified")


def _recipients(change: FileChange) -> Iterator[Found]:
    old, new = ({one.text: one for each in side for one in each.recipients} for side in (change.before, change.after))
    if not old or not new:
        return
    if added := [each for each in new if each not in old]:
        message = f"{listed([*map(_shortened, added)])} can now decrypt every value in the file."
        yield Violation(RECIPIENTS, "medium", (), message), new[added[0]].line
    if removed := listed([_shortened(each) for each in old if each not in new]):
        line = next(iter(new.values())).line
        if any(map(change.keeps_data_key, change.after)):
            message = f"{removed} is removed, but its old data key still opens the file. Run `sops rotate`."
            yield Violation(RECIPIENTS, "medium", (), message), line
        else:
            yield (
                Violation(
                    RECIPIENTS, "low", (), f"{removed} can no longer decrypt the file. Check that its deployer can."
                ),
                line,
            )


def _shortened(recipient: str) -> str:
    is_public_key = "/" not in recipient.partition(" ")[0] and len(recipient) > 2 * SHOWN_OF_A_KEY
    half = SHOWN_OF_A_KEY // 2
    return f"`{recipient[:SHOWN_OF_A_KEY]}…{recipient[-half:]}`" if is_public_key else f"`{recipient}`"


RULES = RuleSet(
    "kubernetes",
    {
        CLEAR_TEXT: "A value in a SOPS file is left unencrypted, or the file is committed decrypted.",
        BROKEN: "A SOPS file was edited by hand in a way that keeps it from being decrypted.",
        RECIPIENTS: "A key gains or loses access to a SOPS file.",
    },
)
