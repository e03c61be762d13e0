"""Ops on Argo CD Applications. Their `cluster` is the one where Argo CD runs."""

from mergeops.actions.action import NotYetError
from mergeops.actions.argocd.onboard import Onboard
from mergeops.actions.argocd.remove import Remove
from mergeops.actions.argocd.rollback import RevertInGitError, Rollback
from mergeops.actions.argocd.sync import Sync

Action = Sync | Rollback | Onboard | Remove

__all__ = ["Action", "NotYetError", "Onboard", "Remove", "RevertInGitError", "Rollback", "Sync"]
