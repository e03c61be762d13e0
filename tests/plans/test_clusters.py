"""A plan for an environment covers each of its clusters."""

from tests.plans.edits.test_clusters import STAGING, fleet, tag


def application(cluster, environment):
    return (
        f"apiVersion: argoproj.io/v1alpha1\nkind: Application\nmetadata:\n  name: api-{environment}-{cluster}\n"
        f"spec:\n  destination: {{name: {cluster}, namespace: api}}\n"
        f"  source:\n    repoURL: https://example.com/infra\n    path: api/{environment}/{cluster}\n"
    )


def test_every_cluster_is_delivered_and_checked(planned):
    places = [(cluster, each) for cluster in ("east", "west") for each in ("staging", "production")]
    files = fleet(staging=tag("v2")) | {"argocd/api.yaml": "---\n".join(application(*each) for each in places)}

    plan = planned(files, {"op": "image.set", "app": "api", "environment": "staging", "image": "v9"}).plan

    assert plan.edited_files == [STAGING]
    assert plan.blast_radius.targets == ["api in east/staging", "api in west/staging"]
    assert [each.app for each in plan.delivery] == ["api-staging-east", "api-staging-west"]
    assert [each.app for each in plan.checks] == ["api-staging-east", "api-staging-west"]
