"""Trust in an OIDC issuer that does not say closely enough whose tokens count.

GitHub, GitLab and HCP Terraform sign tokens for all of their users with one issuer, and a cluster does so for all of
its pods. Only the token's subject tells a team's own job from anybody else's.
"""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Any, NamedTuple

from mergeops.contracts.rule import RuleSet, Transition, Violation, warning
from mergeops.core.resources import UNKNOWN_PART, FieldPath, Resource, Sensitive, Unknown, leaves
from mergeops.core.severity import SEVERITIES, Severity, rank
from mergeops.integrations.terraform.rules.arguments import find, first, is_true, kind_of, known_text, values
from mergeops.integrations.terraform.rules.statements import Condition, Statement, allowing_statements

RULE, NO_MATCH = "access/oidc-trust", "terraform/oidc-subject"
ANY_REPOSITORY, ANY_POD = "any repository on GitHub", "any service account in the cluster"


class Reach(NamedTuple):
    severity: Severity
    who: str


# By a word in the issuer's address, or in the expression that gives it.
ISSUERS = {
    r"actions\.githubusercontent\.com(?!/\w)|openid_connect_provider\.\w*github": Reach("critical", ANY_REPOSITORY),
    r"gitlab\.com": Reach("critical", "any project on GitLab.com"),
    r"app\.terraform\.io": Reach("critical", "any workspace on HCP Terraform"),
    r"agent\.buildkite\.com": Reach("critical", "any pipeline on Buildkite"),
    r"gitlab": Reach("high", "any project on that GitLab"),
    r"(?<![a-z])eks(?![a-z])": Reach("high", ANY_POD),
}
# For each form of subject, what a wildcard lets in if it stands in the first, the second or a later part.
SUBJECTS = {
    "repo:": (
        Reach("critical", "a stranger's repository on GitHub"),
        Reach("medium", "several of the owner's repositories"),
        Reach("low", "more than one branch, tag or pull request of the repository"),
    ),
    "project_path:": (
        Reach("critical", "a stranger's project on GitLab"),
        Reach("medium", "several of the group's projects"),
        Reach("low", "more than one branch or tag of the project"),
    ),
    "organization:": (
        Reach("critical", "a stranger's organisation"),
        Reach("low", "several of the organisation's workspaces"),
        Reach("low", "several of the organisation's workspaces"),
    ),
    "system:serviceaccount:": (
        Reach("high", "service accounts in any namespace that fits"),
        Reach("low", "several service accounts of the namespace"),
        Reach("low", "several service accounts of the namespace"),
    ),
}
# Claims that name an owner, as a subject does.
OWNER_CLAIMS = (
    "repository|repository_id|repository_owner|repository_owner_id|job_workflow_ref|workflow_ref|enterprise|actor_id"
    "|namespace_id|namespace_path|project_id|project_path|organization_id|organization_slug|pipeline_id"
    "|terraform_(?:organization|workspace|project)_id|terraform_organization_name|terraform_full_workspace"
)
OWNER_KEY = re.compile(rf".*:(?:{OWNER_CLAIMS})")
# In Google's conditions, an `attribute` is a claim under a name of the team's choosing.
CEL_CLAIM = (
    rf"""(?:assertion(?:\.|\[['"])(?:sub|{OWNER_CLAIMS})\b(?:['"]\])?|google\.subject"""
    r"|attribute\.\w{0,40}(?:repo|owner|org|project|namespace|workspace|sub)\w{0,40})"
)
CEL_COMPARISON = r"""\s*(?:==|in\b|\.matches\(|\.startsWith\(\s*['"]([^'"]*))"""
CEL_OWNER_TEST = re.compile(rf"{CEL_CLAIM}{CEL_COMPARISON}|==\s*{CEL_CLAIM}")
AZURE_PATTERN = re.compile(r"claims\['sub'\] +matches +'([^']*)'")
# For the modules of terraform-aws-modules, the arguments that take patterns, and what each leaves out of the subject.
MODULE_PATTERNS = {
    "module/iam/iam-github-oidc-role": ("subjects", "repo:"),
    "module/iam/iam-assumable-role-with-oidc": ("oidc_subjects_with_wildcards", ""),
    "module/iam/iam-role": ("oidc_wildcard_subjects", ""),
}


def wider_trust(change: Transition) -> Iterator[Violation]:
    """Patterns are often written on purpose, so one that widens an existing trust counts for more."""
    old = {each.subject: rank(each.severity) for each in _wide_trust(change.before)}
    for each in _wide_trust(change.after):
        if each.subject not in old:
            is_widened = change.before and max(old.values(), default=-1) < rank(each.severity) < rank("high")
            yield replace(each, severity=SEVERITIES[rank(each.severity) + 1]) if is_widened else each


def lost_subject(change: Transition) -> Iterator[Violation]:
    """For an issuer that is not recognised. That it had a test of the subject shows that it needs one."""
    if not change.before or not change.after:
        return
    old, new = (_web_identity_statements(side) for side in (change.before, change.after))
    if old and all(map(_subject_tests, old)):
        for statement in new:
            if not _names_an_owner(statement) and not _issuer_of(statement):
                message = "The role no longer tests the token's subject, so any token of the issuer can assume it."
                yield Violation(RULE, "high", _field_of(statement), message)


def unmatched_wildcards(resource: Resource) -> Iterator[Violation]:
    exact = [
        each for one in _web_identity_statements(resource) for each in _subject_tests(one) if not each.has_patterns
    ]
    subjects = [value for each in exact for value in each.values]
    if resource.kind.startswith("azure") and resource.kind.endswith("_federated_identity_credential"):
        subjects += find(resource.body, "subject")
    for field, subject in subjects:
        if "*" in (known_text(subject) or ""):
            message = f"{_quoted(subject)} is compared exactly, so its `*` is no wildcard and no token matches it."
            yield warning(NO_MATCH, field, message, "medium")


def _wide_trust(resource: Resource | None) -> Iterator[Violation]:
    if resource:
        yield from _aws(resource)
        yield from _aws_modules(resource)
        yield from _google(resource)
        yield from _azure(resource)


def _aws(resource: Resource) -> Iterator[Violation]:
    for statement in _web_identity_statements(resource):
        issuer = _issuer_of(statement)
        if not _names_an_owner(statement):
            if issuer:
                message = f"The trust policy does not test the token's subject, so {issuer.who} can assume the role."
                yield Violation(RULE, issuer.severity, _field_of(statement), message, issuer.who)
            continue
        # A token has to pass every test, so the narrowest one counts.
        wide = [list(_wide_values(each, issuer)) for each in _subject_tests(statement)]
        if wide and all(wide) and not _tests_another_claim(statement):
            yield from min(wide, key=lambda found: max(rank(each.severity) for each in found))


def _web_identity_statements(resource: Resource) -> list[Statement]:
    def is_web_identity(statement: Statement) -> bool:
        actions = {str(action).lower() for _, action in statement.actions}
        return "sts:assumerolewithwebidentity" in actions and bool(statement.principals)

    return list(filter(is_web_identity, allowing_statements(resource)))


def _subject_tests(statement: Statement) -> list[Condition]:
    return [each for each in statement.conditions if (each.key or "").endswith(":sub") and statement.must_match(each)]


def _names_an_owner(statement: Statement) -> bool:
    return bool(_subject_tests(statement)) or _tests_another_claim(statement)


def _tests_another_claim(statement: Statement) -> bool:
    claims = (
        each for each in statement.conditions if OWNER_KEY.fullmatch(each.key or "") and statement.must_match(each)
    )
    owners = ([(known_text(value) or "").partition("/")[0] for _, value in each.values] for each in claims)
    return statement.restricts_caller or any("*" not in "".join(each) for each in owners)


def _issuer_of(statement: Statement) -> Reach | None:
    principals = (each.expression if isinstance(each, Unknown) else each for _, each in statement.principals)
    texts = [
        *(each for each in principals if isinstance(each, str)),
        *(each.key or "" for each in statement.conditions),
    ]
    return _issuer_in(" ".join(texts))


def _issuer_in(text: str) -> Reach | None:
    return next((reach for pattern, reach in ISSUERS.items() if re.search(pattern, text.lower())), None)


def _field_of(statement: Statement) -> FieldPath:
    return statement.conditions[0].field if statement.conditions else statement.principals[0][0]


def _wide_values(test: Condition, issuer: Reach | None) -> Iterator[Violation]:
    for field, value in test.values if test.has_patterns else ():
        yield from _wide_pattern(field, value, issuer=issuer)


def _wide_pattern(field: FieldPath, value: Any, prefix: str = "", issuer: Reach | None = None) -> Iterator[Violation]:
    pattern = prefix + (known_text(value) or "").removeprefix(prefix)
    if reach := _reach_of(pattern, issuer):
        yield Violation(RULE, reach.severity, field, f"{_quoted(value)} trusts {reach.who}.", pattern)


def _reach_of(pattern: str, issuer: Reach | None) -> Reach | None:
    fixed, wildcard, _ = pattern.replace("?", "*").partition("*")
    if not wildcard:
        return None
    for start, reaches in SUBJECTS.items():
        if fixed.startswith(start):
            part = len(re.findall("[/:]", fixed.removeprefix(start)))
            # An unknown part may hold any number of the separators.
            return None if UNKNOWN_PART in fixed else reaches[min(part, 2)]
    if any(start.startswith(fixed) for start in SUBJECTS):
        return issuer or Reach("high", "every token of the issuer")
    return None


def _aws_modules(resource: Resource) -> Iterator[Violation]:
    argument, prefix = MODULE_PATTERNS.get(kind_of(resource), ("", ""))
    if is_true(resource.body.get("enable_github_oidc")):
        prefix = "repo:"
    for field, value in find(resource.body, argument) if argument else ():
        yield from _wide_pattern(field, value, prefix)
    tests = values(resource.body, "assume_role_condition_test") + values(resource.body, "trust_condition_test")
    if kind_of(resource).startswith("module/iam/") and "StringLike" in tests:
        for field, value in find(resource.body, "oidc_providers.*.namespace_service_accounts"):
            yield from _wide_pattern(field, value, "system:serviceaccount:")


def _google(resource: Resource) -> Iterator[Violation]:
    if resource.kind == "google_iam_workload_identity_pool_provider" and not is_true(resource.body.get("disabled")):
        issuer = _issuer_in(known_text(first(resource.body, "oidc.issuer_uri")) or "")
        condition = resource.body.get("attribute_condition", "")
        if issuer and issuer.who != ANY_POD and isinstance(condition, str) and not _cel_names_an_owner(condition):
            message = f"No `attribute_condition` names an owner, so {issuer.who} can get an identity from the pool."
            yield Violation(RULE, "high", ("attribute_condition",), message, "condition")
    for field, member in leaves(resource.body) if resource.kind.startswith(("google_", "data.google_iam")) else ():
        text = known_text(member) or ""
        if text.startswith("principalSet://") and text.endswith("/*"):
            # The condition of the pool's provider may be all the restriction that is needed.
            yield Violation(RULE, "low", field, "The role is granted to every identity in the pool.", text)


def _cel_names_an_owner(condition: str) -> bool:
    """Whether each alternative does. Those in brackets are taken together with what stands around the brackets."""
    depth, alternatives = 0, [""]
    for token in re.split(r"(\(|\)|\|\|)", condition):
        depth += (token == "(") - (token == ")")
        if token == "||" and not depth:
            alternatives.append("")
        else:
            alternatives[-1] += token

    def names_one(test: re.Match[str]) -> bool:
        reach = None if test[1] is None else _reach_of(f"{test[1]}*", None)
        return not reach or rank(reach.severity) < rank("high")

    return all(any(map(names_one, CEL_OWNER_TEST.finditer(each))) for each in alternatives)


def _azure(resource: Resource) -> Iterator[Violation]:
    if not resource.kind.startswith("azure") or not resource.kind.endswith("_federated_identity_credential"):
        return
    expression = resource.body.get("claims_matching_expression")
    text, issuer = known_text(expression) or "", _issuer_in(known_text(resource.body.get("issuer")) or "")
    for pattern in AZURE_PATTERN.findall(text) if text.count("claims[") == 1 else ():
        value = Sensitive(pattern) if isinstance(expression, Sensitive) else pattern
        yield from _wide_pattern(("claims_matching_expression",), value, issuer=issuer)
    if (subject := known_text(resource.body.get("subject")) or "").endswith(":pull_request"):
        message = "The credential trusts every pull request of the repository, before anyone has reviewed it."
        yield Violation(RULE, "low", ("subject",), message, subject)


def _quoted(subject: Any) -> str:
    text = (known_text(subject) or "").replace(UNKNOWN_PART, "…")
    return "The subject" if isinstance(subject, Sensitive) else f"The subject `{text}`"


RULES = RuleSet(
    "terraform",
    {
        RULE: "An OIDC trust does not say whose tokens count, or says it with a wildcard.",
        NO_MATCH: "An OIDC subject has a wildcard where it is compared exactly, so nobody can sign in.",
    },
    state=[unmatched_wildcards],
    change=[wider_trust, lost_subject],
)
