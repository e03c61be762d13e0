"""Judges the references that a change writes: those of a new object, and those that an object did not have before."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from mergeops.contracts.references import HASH, Reference
from mergeops.contracts.rule import Violation, plan_note
from mergeops.core.resources import FieldPath, Resource
from mergeops.core.severity import Severity
from mergeops.review.references.creators import Creator, new_creators, possible_creators
from mergeops.review.references.cycles import cycle_through
from mergeops.review.references.inventory import Inventory, Resolution
from mergeops.review.references.live import in_cluster
from mergeops.review.references.messages import describe, intended_name, is_slip
from mergeops.review.references.tables import provided_by, references_of
from mergeops.review.references.violations import is_said_by_another, violation_of

# A cluster comes with objects of these kinds, and in these namespaces, so git never shows them all.
PLATFORM_KINDS = ("ClusterRole", "GatewayClass", "IngressClass", "PersistentVolume", "RuntimeClass", "StorageClass")
PLATFORM_NAMESPACES = ("kube-", "openshift")
BY_GIT_ALONE = ", as far as git shows"


def written_references(before: Resource | None, after: Resource, now: Inventory, was: Inventory) -> Iterator[Violation]:
    old, new = references_of(before) if before else [], references_of(after)
    known, kept = ({each.identity for each in side} for side in (old, new))
    dropped = [each for each in old if each.identity not in kept]
    reported: set[object] = set()
    for reference in (each for each in new if each.identity not in known):
        if reference.kind == "Namespace" and _is_in_use(reference.name, was):
            continue
        replaced = [each for each in dropped if _takes_place_of(reference, each)]
        judged = _WrittenReference(reference, after, before, replaced, now, was)
        if violation := judged.violation():
            # An object that is missing is reported once, and not for each of its keys.
            subject = violation.message if judged.resolution.found else reference.identity_of_object
            if subject not in reported:
                reported.add(subject)
                yield violation


def _takes_place_of(new: Reference, old: Reference) -> bool:
    def keys(path: FieldPath) -> list[str]:
        return [step for step in path if isinstance(step, str)]

    if new.is_in_text or old.is_in_text:
        return new.path == old.path
    asks_alike = type(new.condition) is type(old.condition) and (not new.selector or bool(new.part) == bool(old.part))
    # `configMapRef` may turn into `secretRef` in the same item of `envFrom`.
    is_same_item = new.path[:-2] == old.path[:-2] and "envFrom" in new.path
    return asks_alike and (keys(new.path) == keys(old.path) or is_same_item)


def _is_in_use(namespace: str, was: Inventory) -> bool:
    """A namespace that something was deployed to exists, whoever made it."""
    if any(each.namespace == namespace for each in was.beside):
        return True
    return bool(was.context.neighbours and was.context.neighbours.deploying_to(namespace))


class _WrittenReference:
    def __init__(
        self,
        reference: Reference,
        resource: Resource,
        before: Resource | None,
        replaced: Sequence[Reference],
        now: Inventory,
        was: Inventory,
    ) -> None:
        self._reference, self._replaced, self._now, self._was = reference, replaced, now, was
        self._referrer, self._earlier = now.referrer(resource), was.referrer(before or resource)
        self._is_new_object = not before
        self.resolution = Resolution(True)

    def violation(self) -> Violation | None:
        reference = self._reference
        counts_only_if_broken = reference.need in ("optional", "presumed")
        if counts_only_if_broken and not self._replaced:
            return None
        self.resolution = self._now.resolve(reference, self._referrer)
        found = self.resolution.found
        if self.resolution.is_resolved:
            may_close_cycle = reference.is_prerequisite
            return (
                cycle_through(self._referrer.resource, reference, found.source, self._now)
                if found and may_close_cycle
                else None
            )
        if not found and is_said_by_another(reference):
            return self._plan_note()
        if self._was.resolve(reference, self._earlier).is_resolved:
            return self._taken_away()
        if self._has_only_moved():
            return None

        live = in_cluster(reference, self.resolution, self._now.context)
        if isinstance(live, Resolution):
            self.resolution = live
            if live.is_resolved:
                return None
        breaks_one = any(self._was.resolve(each, self._earlier).is_resolved for each in self._replaced)
        if counts_only_if_broken and not breaks_one:
            return None
        is_absent = live == "absent" and not new_creators(reference, self._referrer, self._now, self._was)
        if self.resolution.found or is_absent:
            return self._violation("high" if breaks_one or reference.need == "required" else "low", is_certain=True)
        self.resolution = self.resolution._replace(namesake=self._now.namesake(reference))
        return self._broken_in_git() if breaks_one else self._not_in_git()

    def _taken_away(self) -> Violation | None:
        """The same change removes what it starts to use."""
        if not self.resolution.found and new_creators(self._reference, self._referrer, self._now, self._was):
            return None
        return self._violation("high", " after this change", is_certain=True)

    def _broken_in_git(self) -> Violation:
        """It took the place of one that resolved, and only git says that it does not."""
        reference = self._reference
        creators = possible_creators(reference, self._referrer, self._now)
        is_unplaced = not reference.namespace and not reference.may_be_anywhere
        is_all_in_git = not creators and (is_unplaced or self._is_kept_in_git())
        if is_all_in_git or self._looks_mistyped():
            return self._violation("high", BY_GIT_ALONE, is_certain=is_all_in_git and reference.is_strict)
        if not creators:
            return self._violation("low", BY_GIT_ALONE)
        return self._violation("low" if creators[0].is_likely else "medium", f", unless {creators[0].label} creates it")

    def _not_in_git(self) -> Violation | None:
        reference = self._reference
        creators = possible_creators(reference, self._referrer, self._now)
        is_all_in_git = not creators and self._is_kept_in_git()
        if reference.is_strict and is_all_in_git:
            return self._violation("low", BY_GIT_ALONE, is_certain=True)
        # With no namespace to go by, the target's other objects of the kind show that git is where it would be.
        is_all_in_git |= not creators and not reference.namespace and self._has_siblings()
        is_likely_created = any(each.is_likely for each in creators) and not intended_name(reference, self.resolution)
        is_mistaken = self._lacks_hash() or (
            (self.resolution.namesake or self._looks_mistyped()) and not is_likely_created
        )
        if (is_all_in_git or is_mistaken or self._leaves_its_creator(creators)) and not self._has_precedent():
            return self._violation("low", BY_GIT_ALONE)
        return self._plan_note()

    def _leaves_its_creator(self, creators: Sequence[Creator]) -> bool:
        """It had the very name of a custom object that likely makes it, and now has the name of none."""
        names = {each.label.rpartition("/")[2] for each in creators}
        was_named_alike = any(each.name in names for each in self._replaced)
        is_explained = self._reference.name in names or new_creators(
            self._reference, self._referrer, self._now, self._was
        )
        return was_named_alike and not is_explained

    def _plan_note(self) -> Violation | None:
        label, reference = self._referrer.resource.label, self._reference
        if not reference.is_strict:
            return None
        if reference.selector:
            return plan_note(f"No {reference.kind} in git has the labels that {label} selects. {reference.effect}")
        return plan_note(f"{label} uses {reference.kind}/{reference.name}, and whether that exists could not be told.")

    def _violation(self, severity: Severity, qualifier: str = "", *, is_certain: bool = False) -> Violation:
        reference, resolution = self._reference, self.resolution
        path = reference.part.path if resolution.found and reference.part else reference.path
        message = describe(self._referrer.resource, reference, resolution, qualifier)
        found = violation_of(reference, path, message, severity, is_certain=is_certain)
        return replace(found, fix=None if reference.is_in_text else intended_name(reference, resolution))

    def _lacks_hash(self) -> bool:
        return any(each.name == self._reference.name + HASH for each in self.resolution.others)

    def _looks_mistyped(self) -> bool:
        reference = self._reference
        names = [each.name for each in self.resolution.others]
        if self._lacks_hash() or any(is_slip(reference.name, each) for each in names):
            return True
        return any(is_slip(str(reference.identity_of_object), str(each.identity_of_object)) for each in self._replaced)

    def _is_kept_in_git(self) -> bool:
        """Whether git is where such an object would be: it has others of a cluster-wide kind, or of that namespace."""
        reference = self._reference
        if reference.may_be_anywhere:
            return bool(reference.name and self.resolution.others) and reference.kind not in PLATFORM_KINDS
        if not reference.namespace or reference.namespace.startswith(PLATFORM_NAMESPACES):
            return False
        neighbours, own = self._now.context.neighbours, self._now.context.target
        is_own = bool(own) and any(each.namespace == reference.namespace for each in self._now.beside)
        return is_own or bool(neighbours and neighbours.deploying_to(reference.namespace))

    def _has_siblings(self) -> bool:
        provided = (each for resource in self._now.beside for each in provided_by(resource))
        return not self._reference.may_be_anywhere and any(each.kind == self._reference.kind for each in provided)

    def _has_precedent(self) -> bool:
        """An object of the target used it before, so it is most likely made by hand."""
        wanted = self._reference.identity_of_object
        earlier = (each for other in self._was.beside for each in references_of(other))
        return any(each.identity_of_object == wanted for each in earlier)

    def _has_only_moved(self) -> bool:
        """The object came from another target, and had this reference there."""
        neighbours, key = self._was.context.neighbours, self._referrer.resource.key
        old = neighbours.find(*key) if neighbours and self._is_new_object and self._now.context.target else None
        return old is not None and any(each.identity == self._reference.identity for each in references_of(old))
