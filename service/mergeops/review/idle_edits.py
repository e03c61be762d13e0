"""Runs the rules for edits with no effect, and keeps the edits that do nothing in any target."""

from collections.abc import Hashable, Iterator
from contextlib import suppress

from mergeops.apps.comparison import Comparison, TargetChange
from mergeops.apps.documents import MANIFEST_SUFFIXES
from mergeops.apps.render.rendered import SHAPE_ERRORS
from mergeops.apps.render.renderer import involved_in
from mergeops.apps.targets import Target
from mergeops.apps.trace import Tracer
from mergeops.contracts.edit_rule import EditedSetting, EditRule, IdleEdit, UnreadFileRule
from mergeops.contracts.rule import warning
from mergeops.core.errors import InputError
from mergeops.registry import integrations
from mergeops.review.findings import Hit
from mergeops.review.result import Finding
from mergeops.secrets.redactor import Redactor


class IdleEdits:
    def __init__(self, comparison: Comparison, redactor: Redactor) -> None:
        self._comparison, self._redactor = comparison, redactor
        self._settings: dict[Hashable, list[tuple[Target, EditedSetting]]] = {}
        self._unjudged_files: set[str] = set()

    def add(self, target: TargetChange, tracer: Tracer) -> None:
        """Notes the edited settings that a target takes."""
        if not target.after:
            return
        if target.now.error or target.was.error:
            self._unjudged_files.update(target.paths)
            return
        involved = involved_in(target.after, target.now.resources)
        names = {name for each in involved for name in (each.name, *each.requires)}
        for integration in (each for each in integrations() if each.name in names):
            rules: list[EditRule] = [integration.load(each) for each in integration.edit_rules]
            for rule in rules:
                # Rendering has reported a file that cannot be read, or has had no need of it.
                with suppress(InputError):
                    for setting in rule(self._comparison, target, tracer):
                        self._settings.setdefault(setting.identity, []).append((target.after, setting))

    def hits(self) -> Iterator[Hit]:
        for settings in self._settings.values():
            verdicts = self._if_idle_everywhere(settings)
            # One chart may ignore a whole section, and another only one key in it. Only that key is idle in both.
            innermost = max((edit.cause.line for _, edit in verdicts), default=0)
            for target, edit in verdicts:
                if edit.cause.line == innermost:
                    yield self._hit(target, edit)
        yield from (self._hit(*each) for each in self._unread_files())

    def _if_idle_everywhere(self, settings: list[tuple[Target, EditedSetting]]) -> list[tuple[Target, IdleEdit]]:
        verdicts = {}
        try:
            for position in _cheapest_first([setting for _, setting in settings]):
                edit = settings[position][1].judge()
                if not edit or edit.cause.path in self._unjudged_files:
                    return []
                verdicts[position] = edit
        except (InputError, *SHAPE_ERRORS):
            return []
        idle = [(target, verdicts[position]) for position, (target, _) in enumerate(settings)]
        return [(target, edit) for target, edit in idle if not edit.is_already_so]

    def _unread_files(self) -> Iterator[tuple[Target, IdleEdit]]:
        base, head = self._comparison.base, self._comparison.head
        added = [path for path in self._comparison.paths if path in head.tree.files and path not in base.tree.files]
        for path in (path for path in added if path.endswith(MANIFEST_SUFFIXES) and path not in head.claimed):
            rules: list[UnreadFileRule] = [
                each.load(rule) for each in integrations() for rule in each.unread_file_rules
            ]
            with suppress(InputError, *SHAPE_ERRORS):
                yield from filter(None, [rule(self._comparison, path) for rule in rules])

    def _hit(self, target: Target, edit: IdleEdit) -> Hit:
        cause, message = edit.cause, self._redactor.text(edit.message)
        finding = Finding(
            rule=edit.rule,
            severity=edit.severity,
            path=cause.path,
            line=cause.line,
            side=cause.side,
            resource=edit.resource,
            message=message,
            suggestion=edit.suggestion if edit.suggestion and self._may_show(edit) else None,
        )
        return Hit(
            finding, target, (cause.path, cause.side, cause.line), warning(edit.rule, (), message, edit.severity)
        )

    def _may_show(self, edit: IdleEdit) -> bool:
        """Whether the line holds no secret, under its own key or under the one that is suggested."""
        shown = self._comparison.head.tree.snapshot.lines(edit.cause.path)[edit.cause.line - 1 : edit.cause.line]
        texts = (edit.cause.row.text, edit.suggestion or "")
        return shown == [edit.cause.row.text] and all(self._redactor.text(each) == each for each in texts)


def _cheapest_first(settings: list[EditedSetting]) -> Iterator[int]:
    """Their positions. One target that has a use for a setting spares probing all the others."""
    probed = []
    for position, setting in enumerate(settings):
        if setting.needs_probe():
            probed.append(position)
        else:
            yield position
    yield from probed
