"""Argo Rollouts: canaries, blue-green updates and their analyses.

`client` reads a Rollout's status: which step it is at, what weight that means, and what it waits for. Some ops edit
git, to migrate a Deployment or to set a strategy. The others steer an update that is under way by patching the live
Rollout, and are pinned to the revision that they were planned for.

A Rollout that waits at a planned pause has done all that a merge can ask of it, so `checks` counts it as ready.
"""

from mergeops.registry import Integration

INTEGRATION = Integration(
    name="rollouts",
    requires=["kubernetes", "prometheus", "traefik"],
    kinds=["Rollout", "AnalysisTemplate", "ClusterAnalysisTemplate"],
    references={"argoproj.io/v1alpha1/Rollout": ["Deployment"]},
    reference_tables={
        "references:TABLE": [
            "argoproj.io/Rollout",
            "argoproj.io/AnalysisTemplate",
            "argoproj.io/ClusterAnalysisTemplate",
        ]
    },
    tools=["tools:ListRollouts", "tools:GetRollout", "tools:GetAnalysis"],
    actions={
        "rollouts.migrate": "actions.migrate:Migrate",
        "rollouts.canary": "actions.strategies:Canary",
        "rollouts.blue_green": "actions.strategies:BlueGreen",
        "rollouts.analysis_template": "actions.analysis_template:AnalysisTemplate",
        "rollouts.promote": "actions.promote:PromoteRollout",
        "rollouts.pause": "actions.interrupt:Pause",
        "rollouts.abort": "actions.interrupt:Abort",
        "rollouts.retry": "actions.interrupt:Retry",
    },
    checks={"rollout.stopped": "checks:RolloutStopped"},
    rules=["rules.analyses:RULES", "rules.handover:RULES", "rules.traffic:RULES"],
    readiness="checks:readiness",
)
