import pytest

from tests.integrations.kubernetes.rules.judging import judge, manifest, new_violations


@pytest.mark.parametrize(
    ("kind", "before", "after", "expected"),
    [
        (
            "ClusterRole",
            None,
            "rules: [{apiGroups: ['*'], resources: ['*'], verbs: ['*']}]",
            ["access/rbac-wildcard critical rules.0.verbs.0"],
        ),
        (
            "Role",
            None,
            "rules: [{apiGroups: ['*'], resources: ['*'], verbs: ['*']}]",
            ["access/rbac-wildcard high rules.0.verbs.0"],
        ),
        (
            "Role",
            "rules: [{apiGroups: [apps], resources: [deployments], verbs: [get]}]",
            "rules: [{apiGroups: [apps], resources: ['*'], verbs: [get]}]",
            ["access/rbac-wildcard high rules.0.resources.0"],
        ),
        (
            "Role",
            "rules: [{apiGroups: [apps], resources: [deployments], verbs: ['*']}]",
            "rules: [{apiGroups: [apps], resources: [deployments, daemonsets], verbs: ['*']}]",
            ["access/rbac-wildcard high rules.0.resources.1"],
        ),
        (
            "Role",
            None,
            "rules: [{apiGroups: [example.com], resources: [widgets], verbs: ['*']}]",
            ["access/rbac-wildcard medium rules.0.verbs.0"],
        ),
        (
            "ClusterRole",
            "rules: [{apiGroups: ['*'], resources: ['*'], verbs: ['*']}]",
            "rules: [{apiGroups: [''], resources: [secrets], verbs: ['*']}]",
            [],
        ),
        (
            "ClusterRole",
            "rules: [{apiGroups: [''], resources: [pods], verbs: [list]}]",
            "rules: [{apiGroups: [''], resources: [pods, secrets], verbs: [list]}]",
            ["access/rbac-escalation high rules.0.resources.1"],
        ),
        (
            "ClusterRole",
            "rules: [{apiGroups: [''], resources: [secrets], verbs: [list]}]",
            "rules: [{apiGroups: [''], resources: [secrets], verbs: [list, watch]}]",
            [],
        ),
        (
            "ClusterRole",
            None,
            "rules: [{apiGroups: [''], resources: [secrets], verbs: [get], resourceNames: [tls]}]",
            [],
        ),
        (
            "ClusterRole",
            "rules: [{apiGroups: [''], resources: [secrets], verbs: [get], resourceNames: [tls]}]",
            "rules: [{apiGroups: [''], resources: [secrets], verbs: [get]}]",
            ["access/rbac-escalation high rules.0.verbs.0"],
        ),
        ("Role", None, "rules: [{apiGroups: [''], resources: [secrets], verbs: [get]}]", []),
        (
            "Role",
            None,
            "rules: [{apiGroups: [''], resources: [pods/exec], verbs: [create]}]",
            ["access/rbac-escalation high rules.0.resources.0"],
        ),
        (
            "ClusterRole",
            None,
            "rules: [{apiGroups: [''], resources: [nodes/proxy], verbs: [get]}]",
            ["access/rbac-escalation high rules.0.resources.0"],
        ),
        (
            "Role",
            None,
            "rules: [{apiGroups: [''], resources: [serviceaccounts/token], verbs: [create]}]",
            ["access/rbac-escalation high rules.0.resources.0"],
        ),
        (
            "ClusterRole",
            None,
            "rules: [{apiGroups: [''], resources: [users], verbs: [impersonate]}]",
            ["access/rbac-escalation high rules.0.verbs.0"],
        ),
        (
            "Role",
            None,
            "rules: [{apiGroups: [rbac.authorization.k8s.io], resources: [roles], verbs: [get, bind]}]",
            ["access/rbac-escalation high rules.0.verbs.1"],
        ),
    ],
)
def test_roles(kind, before, after, expected):
    assert judge(manifest(kind, before) if before is not None else None, manifest(kind, after)) == expected


@pytest.mark.parametrize(
    ("kind", "before", "after", "expected"),
    [
        (
            "ClusterRoleBinding",
            None,
            "roleRef: {kind: ClusterRole, name: cluster-admin}, subjects: [{name: ci}]",
            ["access/cluster-admin critical roleRef.name"],
        ),
        (
            "RoleBinding",
            None,
            "roleRef: {kind: ClusterRole, name: cluster-admin}, subjects: [{name: ci}]",
            ["access/cluster-admin high roleRef.name"],
        ),
        (
            "ClusterRoleBinding",
            "roleRef: {kind: ClusterRole, name: cluster-admin}, subjects: [{name: ci}]",
            "roleRef: {kind: ClusterRole, name: cluster-admin}, subjects: [{name: dev}, {name: ci}]",
            ["access/cluster-admin critical subjects.0.name"],
        ),
        (
            "ClusterRoleBinding",
            "roleRef: {kind: ClusterRole, name: cluster-admin}, subjects: [{name: ci}, {name: dev}]",
            "roleRef: {kind: ClusterRole, name: cluster-admin}, subjects: [{name: dev}]",
            [],
        ),
        ("RoleBinding", None, "roleRef: {kind: ClusterRole, name: edit}, subjects: [{name: dev}]", []),
        (
            "RoleBinding",
            None,
            "roleRef: {kind: ClusterRole, name: view}, subjects: [{name: system:anonymous}]",
            ["access/everyone high subjects.0.name"],
        ),
        (
            "ClusterRoleBinding",
            None,
            "roleRef: {kind: ClusterRole, name: system:discovery}, subjects: [{name: system:authenticated}]",
            [],
        ),
    ],
)
def test_bindings(kind, before, after, expected):
    assert judge(manifest(kind, before) if before is not None else None, manifest(kind, after)) == expected


def test_a_role_that_grants_everything_counts_as_cluster_admin():
    role = manifest("ClusterRole", "rules: [{apiGroups: ['*'], resources: ['*'], verbs: ['*']}]", name="ops")
    binding = manifest("ClusterRoleBinding", "roleRef: {kind: ClusterRole, name: ops}, subjects: [{name: ci}]")
    assert judge(None, binding, unchanged=[role]) == ["access/cluster-admin critical roleRef.name"]


@pytest.mark.parametrize(
    ("before", "after", "expected"),
    [
        ("sourceRepos: [a]", "sourceRepos: [a, '*']", ["high spec.sourceRepos.1"]),
        ("sourceRepos: [a]", "sourceRepos: [b, a]", ["medium spec.sourceRepos.0"]),
        ("sourceRepos: ['org/*']", "sourceRepos: [org/app]", []),
        ("sourceRepos: ['*', '!bad']", "sourceRepos: ['*']", ["medium spec.sourceRepos"]),
        (
            "destinations: [{server: s, namespace: a}]",
            "destinations: [{server: s, namespace: '*'}]",
            ["high spec.destinations.0"],
        ),
        ("", "clusterResourceWhitelist: [{group: '*', kind: '*'}]", ["high spec.clusterResourceWhitelist.0"]),
        ("", "namespaceResourceWhitelist: [{group: '*', kind: '*'}]", []),
        (
            "namespaceResourceBlacklist: [{group: '', kind: ResourceQuota}]",
            "",
            ["medium spec.namespaceResourceBlacklist"],
        ),
        ("", "roles: [{policies: ['p, ci, applications, sync, */*, allow']}]", ["medium spec.roles.0.policies.0"]),
    ],
)
def test_argo_projects(before, after, expected):
    found = judge(manifest("AppProject", f"spec: {{{before}}}"), manifest("AppProject", f"spec: {{{after}}}"))
    assert found == [f"argocd/wider-project {line}" for line in expected]


def test_an_app_that_moves_to_the_default_project():
    before, after = (manifest("Application", f"spec: {{project: {name}}}") for name in ("shop", "default"))
    assert judge(before, after) == ["argocd/default-project medium spec.project"]


@pytest.mark.parametrize(
    ("groups", "fix"),
    [("apps/v1", "apps"), ("v1", '""'), ("batch/v1beta1, batch", None), ("v1, ''", None), ("velero.io", None)],
)
def test_an_api_group_with_a_version_grants_nothing(groups, fix):
    role = manifest("Role", f"rules: [{{apiGroups: [{groups}], resources: [things], verbs: [get]}}]")
    assert [each.fix for each in new_violations(None, role)] == ([fix] if fix else [])
