"""Alertmanager: firing alerts, who gets paged, silences and test alerts."""

from mergeops.registry import Integration

INTEGRATION = Integration(
    name="alertmanager",
    kinds=["Silence", "AlertmanagerConfig", "Pod"],
    keywords=["amtool", "/silence"],
    tools=[
        "tools.listing:ListFiringAlerts",
        "tools.listing:ListSilences",
        "tools.paging:WhoGetsPaged",
        "tools.audit:AuditAlerting",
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
