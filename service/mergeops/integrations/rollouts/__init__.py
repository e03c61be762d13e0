"""Argo Rollouts: canaries, blue-green updates and their analyses."""

from mergeops.registry import Integration

INTEGRATION = Integration(
    name="rollouts",
    requires=["kubernetes", "prometheus", "traefik"],
    kinds=["Rollout", "AnalysisTemplate", "ClusterAnalysisTemplate"],
    references={"argoproj.io/v1alpha1/Rollout": ["Service", "TraefikService", "AnalysisTemplate", "Deployment"]},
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
    rules=["rules.analyses:RULES", "rules.references:RULES", "rules.traffic:RULES"],
    readiness="checks:readiness",
)
