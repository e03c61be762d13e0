"""Pull requests, backed by real commits, and their reviews."""

from contextlib import suppress
from datetime import UTC, datetime, timedelta

from tests.fakes.github import app, diff, merges
from tests.fakes.github.errors import unprocessable
from tests.fakes.github.objects import account, login_of, new_id, record, timestamp
from tests.fakes.github.threads import Thread, checked_body, checked_title

QUEUE_BRANCHES = "gh-readonly-queue/"

_STATES = {
    None: "PENDING",
    "COMMENT": "COMMENTED",
    "APPROVE": "APPROVED",
    "REQUEST_CHANGES": "CHANGES_REQUESTED",
}


class Pull(Thread):
    permission = "pull_requests"
    web_path = "pull"

    def __init__(self, repo, number, user, title, body, base, draft, *, branch=None, files=None, fork=False):
        """It is for an existing `branch`, or else for a new commit of `files`."""
        super().__init__(repo, number, user, title, body)
        self.url = f"{repo.url}/pulls/{number}"
        self.fork = fork
        self.draft = draft
        self.branch = branch or f"change-{number}"
        self.base_branch = base
        self.merged_by = None
        self.reviews = []
        self.review_comments = []
        self._heads = []
        self._queued = None
        self._git = repo.git.worktree(repo.github.root_dir / "pulls" / repo.full_name / str(number))
        self.move_head(repo.tip(branch) if branch else self._commit(repo.tip(base), files), user)
        self.opened = self._delivery("opened", user)

    @property
    def head(self):
        return self._heads[-1]

    @property
    def synchronized(self):
        """A new delivery that reports the current head."""
        with self.repo.github.lock:
            before = self._heads[-2] if len(self._heads) > 1 else self.base
            return self._delivery("synchronize", self._pusher, before=before, after=self.head)

    def push(self, files, force=False, user="maintainer"):
        """Add a commit; with `force`, fold the files into the last one, which leaves the history."""
        with self.repo.github.lock:
            self._require_open()
            self.move_head(self._commit(self.head, files, force), user)
            return self.synchronized

    def update_branch(self, user="maintainer"):
        """Merge the base branch in, as the "Update branch" button does."""
        with self.repo.github.lock:
            self._require_open()
            tip = self.repo.tip(self.base_branch)
            assert self.repo.count_commits(self.head, tip), f"there are no new commits on {self.base_branch}"
            message = f"Merge branch '{self.base_branch}' into {self.branch}"
            self.move_head(merges.merge(self._git, self.head, tip, message), user)
            return self.synchronized

    def merge(self, user, method="merge", bot=False):
        """Land it on the base branch, or raise MergeConflictError and change nothing."""
        with self.repo.github.lock:
            self._require_open()
            login, tip = login_of(user, bot), self.repo.tip(self.base_branch)
            if any(rule["type"] == "required_signatures" for rule in self.repo.rules or ()):
                commits = self._git.git("rev-list", f"{tip}..{self.head}").split()
                assert self.repo.signed_commits.issuperset(commits), "commits must have verified signatures"
            landed = self._landing(tip, method)
            self.repo.advance(self.base_branch, landed, login)
            self.base, self.merge_commit, self.merged_by = tip, landed, login
            return self.close(login)

    def enqueue(self, user):
        """Put it in the merge queue. If the base stays where it is, `merge` lands this very commit."""
        with self.repo.github.lock:
            self._require_open()
            tip = self.repo.tip(self.base_branch)
            sha = self._landing(tip, "merge")
            self._dequeue()
            ref = f"refs/heads/{QUEUE_BRANCHES}{self.base_branch}/pr-{self.number}-{tip}"
            self._git.git("update-ref", ref, sha)
            self.events.append(record("locked-issue-event", event="added_to_merge_queue", actor=account(user)))
            self._queued = {
                "head_sha": sha,
                "head_ref": ref,
                "base_sha": tip,
                "base_ref": f"refs/heads/{self.base_branch}",
                "head_commit": merges.describe(self._git, sha),
            }
            return self.repo.delivery("merge_group", user, action="checks_requested", merge_group=self._queued)

    def close(self, user):
        with self.repo.github.lock:
            self._require_open()
            self._dequeue()
            self.state, self.closed_at = "closed", timestamp()
            return self._delivery("closed", user)

    def approve(self, user):
        return self.add_review(event="APPROVE", login=user)

    def request_changes(self, user):
        return self.add_review(body="Please change this.", event="REQUEST_CHANGES", login=user)

    def dismiss(self, review):
        """A dismissed review keeps its time and its commit."""
        review["state"] = "DISMISSED"

    def reply_inline(self, user, body):
        """Replies under the first inline comment, and gives the delivery."""
        reply = self.add_reply(self.review_comments[0], user, body)
        payload = {"action": "created", "comment": reply, "pull_request": self.as_listed()}
        return self.repo.delivery("pull_request_review_comment", user, **payload)

    def add_reply(self, parent, login, body):
        own = {"id": new_id(), "user": account(login), "body": body, "in_reply_to_id": parent["id"]}
        self.review_comments.append(parent | own)
        return self.review_comments[-1]

    def rerun(self, user, name=None):
        """Presses Re-run on one check, or on all. For a fork, the event does not name the pull request."""
        ends = {
            side: {
                "ref": end["ref"],
                "sha": end["sha"],
                "repo": {key: end["repo"][key] for key in ("id", "name", "url")},
            }
            for side, end in self.as_listed().items()
            if side in ("base", "head")
        }
        pulls = [] if self.fork else [{"id": self.id, "number": self.number, "url": self.url, **ends}]
        about = {"head_sha": self.head, "pull_requests": pulls}
        if name:
            return self.repo.delivery("check_run", user, action="rerequested", check_run=about | {"name": name})
        return self.repo.delivery("check_suite", user, action="rerequested", check_suite=about)

    def edit(self, title=None, body=None, state=None):
        """The App's edit. A refused one changes nothing."""
        title = self.title if title is None else checked_title(title)
        body = self.body if body is None else checked_body(body, required=False)
        if (self.state, state) == ("closed", "open"):
            self._reopen()
        elif (self.state, state) == ("open", "closed"):
            self.close(app.LOGIN)
        self.title, self.body = title, body

    def follows(self, branch):
        return self.state == "open" and not self.fork and self.branch == branch

    def move_head(self, sha, user):
        self._dequeue()
        self._git.git("update-ref", f"refs/pull/{self.number}/head", sha)
        if not self.fork:
            self._git.git("update-ref", f"refs/heads/{self.branch}", sha)
        # As on GitHub, the base is its branch as of the last push, which may be ahead of the merge base.
        self.base = self.repo.tip(self.base_branch)
        self._heads.append(sha)
        self._pusher = user
        # Until it is merged, GitHub names a test merge that is on no branch.
        self.merge_commit = None
        with suppress(merges.MergeConflictError):
            self.merge_commit = merges.merge(self._git, self.base, sha, f"Merge {sha} into {self.base}")

    def files(self, commit=None):
        return diff.files(self._git, self.base, commit or self.head)

    def add_review(self, commit_id=None, body="", event=None, comments=(), login=app.LOGIN):
        commit_id = commit_id or self.head
        if commit_id not in self._heads:
            raise unprocessable("The commitOID is not part of the pull request")
        if body or event in ("COMMENT", "REQUEST_CHANGES"):
            checked_body(body)
        shared = {"user": account(login), "author_association": "NONE", "commit_id": commit_id}
        shared |= {"pull_request_url": self.url, "html_url": self.html_url}
        review = record("pull-request-review", **shared, body=body, state=_STATES[event])
        if event:
            # GitHub counts in seconds, and nobody reviews in the very second of a merge.
            review["submitted_at"] = timestamp(datetime.now(UTC) + timedelta(seconds=bool(self.merged_by)))
        files = self.files(commit_id)
        # Nothing is stored until every anchor has passed: one bad one loses the whole review.
        self.review_comments += [
            record(
                "pull-request-review-comment",
                **shared,
                **diff.anchor(files, comment),
                body=checked_body(comment["body"]),
                pull_request_review_id=review["id"],
                original_commit_id=commit_id,
                created_at=timestamp(),
                updated_at=timestamp(),
            )
            for comment in comments
        ]
        self.reviews.append(review)
        return review

    def is_named_by(self, params):
        return super().is_named_by(params) or int(params.get("pull_number", 0)) == self.number

    def as_issue(self):
        return super().as_issue() | {"pull_request": {"url": self.url, "html_url": self.html_url}}

    def as_listed(self):
        """A list leaves out `merged`, `merged_by` and the counts."""
        source = self._fork_json() if self.fork else self.repo.as_json()
        return {name: value for name, value in self._as_json().items() if name != "comments"} | {
            "url": self.url,
            "issue_url": self.issue_url,
            "draft": self.draft,
            "merged_at": self.closed_at if self.merged_by else None,
            "merge_commit_sha": self.merge_commit,
            "base": _end(self.repo.as_json(), self.base_branch, self.base),
            "head": _end(source, self.branch, self.head),
        }

    def as_pull(self):
        files = self.files()
        return self.as_listed() | {
            "merged": bool(self.merged_by),
            "merged_by": self.merged_by and account(self.merged_by),
            "comments": len(self.comments),
            "commits": self.repo.count_commits(self.base, self.head),
            "changed_files": len(files),
            "additions": sum(file["additions"] for file in files),
            "deletions": sum(file["deletions"] for file in files),
        }

    def _commit(self, parent, files, force=False):
        self._git.git("reset", "--hard", parent)
        if force:
            self._git.git("reset", "--soft", "HEAD~")
        return self._git.commit(files, f"{self.title} (push {len(self._heads) + 1})")

    def _landing(self, tip, method):
        """The commit that the base branch would move to."""
        if method == "rebase":
            return merges.rebase(self._git, tip, self.head)
        if method == "squash":
            return merges.merge(self._git, tip, self.head, f"{self.title} (#{self.number})", squash=True)
        assert method == "merge", f"there is no merge method {method!r}"
        if self._queued and self._queued["base_sha"] == tip:
            return self._queued["head_sha"]
        source = f"{self.user if self.fork else self.repo.owner}/{self.branch}"
        message = f"Merge pull request #{self.number} from {source}\n\n{self.title}"
        return merges.merge(self._git, tip, self.head, message)

    def _dequeue(self):
        if self._queued:
            self._git.git("update-ref", "-d", self._queued["head_ref"])
            self._queued = None

    def _reopen(self):
        if self.merged_by:
            raise unprocessable("State cannot be changed. The pull request has been merged.")
        if not self.fork:
            self.repo.check_can_open(self.branch, self.base_branch)
            if self.repo.count_commits(self.repo.tip(self.branch), self.head):
                raise unprocessable(f"State cannot be changed. The {self.branch} branch was force-pushed or recreated.")
        self.state, self.closed_at = "open", None
        self.repo.branch_moved(self.branch, app.LOGIN)

    def _require_open(self):
        assert self.state == "open", f"pull request {self.number} is closed"

    def _delivery(self, action, sender, **extra):
        payload = {"action": action, "number": self.number, "pull_request": self.as_pull(), **extra}
        return self.repo.delivery("pull_request", sender, **payload)

    def _fork_json(self):
        """The fork is only described. Its URLs serve nothing, as the App is not installed there."""
        full_name, server = f"{self.user}/{self.repo.name}", self.repo.github.url
        return self.repo.as_json() | {
            "id": self.repo.id + account(self.user)["id"],
            "fork": True,
            "full_name": full_name,
            "owner": account(self.user),
            "url": f"{server}/repos/{full_name}",
            "html_url": f"{server}/{full_name}",
            "clone_url": f"{server}/{full_name}.git",
        }


def _end(repo, ref, sha):
    return {
        "label": f"{repo['owner']['login']}:{ref}",
        "ref": ref,
        "sha": sha,
        "repo": repo,
        "user": repo["owner"],
    }
