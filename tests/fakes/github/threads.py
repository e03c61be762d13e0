"""The conversation that issues and pull requests both have: comments and reactions."""

from tests.fakes.github import app
from tests.fakes.github.errors import unprocessable
from tests.fakes.github.objects import account, login_of, new_id, record, timestamp


def checked_body(body, required=True):
    if required and not body.strip():
        raise unprocessable("Body cannot be blank")
    if len(body) > 65_536:
        raise unprocessable("Body is too long (maximum is 65536 characters)")
    return body


def checked_title(title):
    if not title.strip():
        raise unprocessable("Title cannot be blank")
    if len(title) > 256:
        raise unprocessable("Title is too long (maximum is 256 characters)")
    return title


class Thread:
    def __init__(self, repo, number, user, title, body):
        self.repo = repo
        self.id = new_id()
        self.number = number
        self.user = user
        self.title = title
        self.body = body
        self.state = "open"
        self.created_at = timestamp()
        self.closed_at = None
        self.is_deleted = False
        self.issue_url = f"{repo.url}/issues/{number}"
        self.html_url = f"{repo.html_url}/{self.web_path}/{number}"
        self.comments = []
        self.events = []
        self._reactions = {}

    @property
    def replies(self):
        return [comment["body"] for comment in self.comments if comment["user"]["login"] == app.LOGIN]

    @property
    def reactions(self):
        """The App's reactions: (comment id, or None for the thread itself; content)."""
        return list(self._reactions)

    def comment(self, user, body, *, bot=False, association="NONE", action="created"):
        """Add a comment, and return the delivery that reports it as created, edited or deleted."""
        login = login_of(user, bot)
        comment = self.add_comment(login, body, association)
        if action == "deleted":
            self.comments.remove(comment)
        payload = {"action": action, "issue": self.as_issue(), "comment": comment}
        if action == "edited":
            payload["changes"] = {"body": {"from": "An earlier version"}}
        return self.repo.delivery("issue_comment", login, **payload)

    def add_comment(self, login, body, association="NONE"):
        comment = record(
            "issue-comment",
            body=body,
            user=account(login),
            author_association=association,
            performed_via_github_app=app.PROFILE if login == app.LOGIN else None,
            issue_url=self.issue_url,
            created_at=timestamp(),
            updated_at=timestamp(),
        )
        comment["url"] = f"{self.repo.url}/issues/comments/{comment['id']}"
        comment["html_url"] = f"{self.html_url}#issuecomment-{comment['id']}"
        self.comments.append(comment)
        return comment

    def react(self, comment_id, content):
        fresh = record("reaction", content=content, user=account(app.LOGIN), created_at=timestamp())
        reaction = self._reactions.setdefault((comment_id, content), fresh)
        return reaction is fresh, reaction

    def is_named_by(self, params):
        if "comment_id" in params:
            return any(comment["id"] == int(params["comment_id"]) for comment in self.comments)
        return int(params.get("issue_number", 0)) == self.number

    def as_issue(self):
        return self._as_json() | {"url": self.issue_url, "repository_url": self.repo.url}

    def _as_json(self):
        return {
            "id": self.id,
            "number": self.number,
            "title": self.title,
            "body": self.body or None,  # GitHub never sends an empty one.
            "user": account(self.user),
            "author_association": "NONE",
            "state": self.state,
            "locked": False,
            "labels": [],
            "assignee": None,
            "comments": len(self.comments),
            "html_url": self.html_url,
            "created_at": self.created_at,
            "updated_at": self.closed_at or self.created_at,
            "closed_at": self.closed_at,
        }


class Issue(Thread):
    permission = "issues"
    web_path = "issues"

    def __init__(self, repo, number, user, title, body):
        super().__init__(repo, number, user, title, body)
        self.opened = repo.delivery("issues", user, action="opened", issue=self.as_issue())

    def edit(self, title=None, body=None, state=None):
        title = self.title if title is None else checked_title(title)
        body = self.body if body is None else checked_body(body, required=False)
        self.title, self.body, self.state = title, body, state or self.state
