"""A repository on which the App is installed, and the things that people do in it."""

from tests.fakes.git import GitRepo
from tests.fakes.github import app, diff, webhooks
from tests.fakes.github.errors import unprocessable
from tests.fakes.github.objects import account, new_id, timestamp
from tests.fakes.github.pulls import Pull
from tests.fakes.github.threads import Issue

_BASE_PERMISSION = {"admin": "admin", "maintain": "write", "write": "write", "triage": "read", "read": "read"}


class Repo:
    def __init__(self, github, full_name, files, private):
        self.github = github
        self.id = new_id()
        self.full_name = full_name
        self.owner, self.name = full_name.split("/")
        self.private = private
        self.installation_id = account(self.owner)["id"] + 1  # One installation for each owner.
        self.url = f"{github.url}/repos/{full_name}"
        self.html_url = f"{github.url}/{full_name}"
        self.clone_url = f"{self.html_url}.git"
        self.roles = {}  # From a login to a built-in role, or to a custom (role_name, base role) pair.
        self.classic_checks = None  # With classic protection: from each required check to the App that must report it.
        self.rules = []  # Those of its rulesets; None on a plan that has no rulesets.
        self.rules_elsewhere = []  # Those for every branch but main.
        self.bypassed_rulesets = set()  # The ids of those that let the App through.
        self.signed_commits = set()
        self.threads = []
        self.check_runs = []
        self.annotations = {}  # By check run id.
        self.git = GitRepo(github.root_dir / "repos" / full_name)
        self.git.commit(files, "Initial commit")

    @property
    def pulls(self):
        return [thread for thread in self.threads if isinstance(thread, Pull)]

    @property
    def issues(self):
        return [thread for thread in self.threads if isinstance(thread, Issue)]

    @property
    def branches(self):
        return self.git.git("for-each-ref", "--format=%(refname:lstrip=2)", "refs/heads").splitlines()

    def open_issue(self, user, title, body=""):
        return self._open(Issue, user, title, body)

    def open_pull(self, user, title, files, body="", fork=False, draft=False, base="main"):
        return self._open(Pull, user, title, body, base, draft, files=files, fork=fork)

    def open_pull_from(self, branch, user, title, body="", draft=False, base="main"):
        """Open a pull request for a branch that exists already."""
        with self.github.lock:
            self.check_can_open(branch, base)
            return self._open(Pull, user, title, body, base, draft, branch=branch)

    def check_can_open(self, branch, base):
        for field, name in (("head", branch), ("base", base)):
            if name not in self.branches:
                raise unprocessable({"resource": "PullRequest", "field": field, "code": "invalid"})
        if any(pull.follows(branch) for pull in self.pulls):
            raise unprocessable(f"A pull request already exists for {self.owner}:{branch}.")
        if not self.count_commits(self.tip(base), self.tip(branch)):
            raise unprocessable(f"No commits between {base} and {branch}")
        try:
            self.git.git("merge-base", self.tip(base), self.tip(branch))
        except RuntimeError:
            raise unprocessable(f"The {branch} branch has no history in common with {base}") from None

    def branch_moved(self, branch, user):
        """Open pull requests follow their branch, and close when it or their base is deleted."""
        is_deleted = branch not in self.branches
        for pull in self.pulls:
            if is_deleted and pull.state == "open" and (pull.follows(branch) or pull.base_branch == branch):
                pull.close(user)
            elif pull.follows(branch) and pull.head != self.tip(branch):
                pull.move_head(self.tip(branch), user)

    def advance(self, branch, sha, user):
        """Fast-forward a branch. Main is checked out, so its work tree moves too."""
        if branch == "main":
            self.git.git("merge", "--ff-only", sha)
        else:
            self.git.git("update-ref", f"refs/heads/{branch}", sha)
        self.branch_moved(branch, user)

    def push(self, files, message="Change", user="maintainer"):
        """Commit to main."""
        before, after = self.git.head, self.git.commit(files, message)
        changes = diff.files(self.git, before, after, renames=False)
        person = {"name": user, "email": f"{user}@example.com"}
        commit = {"id": after, "message": message, "timestamp": timestamp(), "distinct": True}
        commit |= {"author": person, "committer": person}
        for status in ("added", "removed", "modified"):
            commit[status] = [change["filename"] for change in changes if change["status"] == status]
        refs = {"ref": "refs/heads/main", "before": before, "after": after}
        return self.delivery("push", user, **refs, commits=[commit], head_commit=commit, pusher=person)

    def require_check_from_app(self, name):
        """As in a ruleset's settings, which offer an App as a check's source only on these two conditions."""
        assert self.github.registration.permissions.get("statuses") == "write", "the App may not write statuses"
        assert self.check_runs, "the App has posted no check run"
        checks = [{"context": name, "integration_id": app.ID}]
        parameters = {"required_status_checks": checks, "strict_required_status_checks_policy": False}
        self.rules.append({"type": "required_status_checks", "parameters": parameters})

    def access(self, login):
        """The user's exact role, and the legacy permission that it amounts to."""
        roles = {name.lower(): role for name, role in self.roles.items()}
        role = roles.get(login.lower(), None if self.private else "read")
        if role is None:
            return "", "none"
        role_name, base = (role, role) if isinstance(role, str) else role
        return role_name, _BASE_PERMISSION[base]

    def resolve(self, ref):
        try:
            return self.git.git("rev-parse", "--verify", "--end-of-options", f"{ref}^{{commit}}")
        except RuntimeError:
            raise unprocessable(f"No commit found for SHA: {ref}") from None

    def tip(self, branch):
        return self.resolve(f"refs/heads/{branch}")

    def count_commits(self, base, head):
        return int(self.git.git("rev-list", "--count", f"{base}..{head}"))

    def delivery(self, event, sender, **payload):
        payload |= {"repository": self.as_json(), "sender": account(sender)}
        return webhooks.build(self.github, event, payload | {"installation": {"id": self.installation_id}})

    def as_json(self):
        return {
            "id": self.id,
            "name": self.name,
            "full_name": self.full_name,
            "owner": account(self.owner, "Organization"),
            "private": self.private,
            "visibility": "private" if self.private else "public",
            "default_branch": "main",
            "url": self.url,
            "html_url": self.html_url,
            "clone_url": self.clone_url,
        }

    def _open(self, kind, *details, **options):
        with self.github.lock:
            self.threads.append(kind(self, len(self.threads) + 1, *details, **options))
            return self.threads[-1]
