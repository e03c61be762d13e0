"""Alertmanager: firing alerts, who gets paged, silences and test alerts.

`client` reads alerts, silences and the loaded configuration. `matchers` and `routing` repeat Alertmanager's own
matching, so that mergeops can say whom an alert would reach, or what a silence would mute, before either exists.

The ops change Alertmanager directly, through `writer`, and work while Kubernetes is down. `policy` keeps them short
and within the repository's namespaces. `webhook` reads the notifications that Alertmanager sends to mergeops.
"""

from mergeops.registry import Integration

INTEGRATION = Integration(
    name="alertmanager",
    kinds=["Silence", "AlertmanagerConfig", "Pod"],
    keywords=["amtool", "/silence"],
    tools=[
        "tools.listing:ListFiringAlerts",
        "tools.listing:ListSilences",
        "tools.routing:WhoGetsPaged",
        "tools.routing:AuditAlerting",
    ],
    actions={
        "alertmanager.silence": "actions.silences:Silence",
        "alertmanager.expire_silence": "actions.silences:ExpireSilence",
        "alertmanager.test_alert": "actions.send_alert:SendTestAlert",
    },
    checks={
        "alertmanager.silenced": "checks:SilenceActive",
        "alertmanager.expired": "checks:SilenceEnded",
        "alertmanager.received": "checks:AlertReceived",
    },
    rules=["rules:RULES"],
    probes={"alertmanager": "client:probe", "alertmanager_applier": "client:probe"},
    alert_webhook="webhook:delivered_group",
    policy="policy:muting_denials",
)
