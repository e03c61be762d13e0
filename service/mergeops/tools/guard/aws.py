"""What `aws` may read. Operations are named one by one, since many a `describe-` or `list-` returns secrets."""

import re
from collections.abc import Sequence

from mergeops.tools.guard.arguments import Flags, Subcommands
from mergeops.tools.guard.refusal import RefusedError, Why

READS = {
    "acm": "describe-certificate list-certificates",
    "autoscaling": "describe-auto-scaling-groups describe-scaling-activities",
    "budgets": "describe-budget describe-budgets",
    "ce": """get-anomalies get-cost-and-usage get-cost-forecast get-dimension-values get-reservation-utilization
        get-savings-plans-utilization get-tags""",
    "cloudformation": "list-stack-resources list-stacks",
    "cloudwatch": "describe-alarm-history describe-alarms get-metric-data get-metric-statistics list-metrics",
    "dynamodb": "describe-table list-tables",
    "ec2": """describe-addresses describe-availability-zones describe-images describe-instance-status
        describe-instance-types describe-instances describe-internet-gateways describe-nat-gateways
        describe-network-acls describe-network-interfaces describe-regions describe-route-tables
        describe-security-group-rules describe-security-groups describe-snapshots describe-subnets describe-tags
        describe-transit-gateways describe-volumes describe-vpc-endpoints describe-vpc-peering-connections
        describe-vpcs""",
    "ecr": "describe-images describe-repositories list-images",
    "ecs": "describe-clusters describe-services list-clusters list-services list-tasks",
    "eks": "describe-cluster describe-nodegroup list-addons list-clusters list-nodegroups",
    "elasticache": "describe-cache-clusters describe-replication-groups",
    "elb": "describe-instance-health describe-load-balancers",
    "elbv2": "describe-listeners describe-load-balancers describe-rules describe-target-groups describe-target-health",
    "iam": """get-policy get-policy-version get-role get-role-policy get-user list-attached-role-policies
        list-attached-user-policies list-groups list-policies list-role-policies list-roles list-users""",
    "kms": "describe-key list-aliases list-keys",
    "logs": "describe-log-groups describe-log-streams filter-log-events get-log-events",
    "organizations": "list-accounts",
    "rds": "describe-db-clusters describe-db-instances describe-db-snapshots describe-db-subnet-groups describe-events",
    "route53": "get-hosted-zone list-hosted-zones list-hosted-zones-by-name list-resource-record-sets",
    "s3": "ls",
    "s3api": """get-bucket-location get-bucket-policy get-bucket-tagging get-bucket-versioning list-buckets
        list-objects list-objects-v2""",
    "secretsmanager": "describe-secret list-secrets",
    "service-quotas": "get-service-quota list-service-quotas",
    "sns": "list-topics",
    "sqs": "list-queues",
    "ssm": "describe-parameters",
    "sts": "get-caller-identity",
}
REFUSED = {
    Why.SECRET: """secretsmanager get-secret-value, secretsmanager batch-get-secret-value, ssm get-parameter,
        ssm get-parameters, ssm get-parameters-by-path, ssm get-parameter-history, kms decrypt, sts get-session-token,
        sts get-federation-token, ecr get-login-password, ecr get-authorization-token, eks get-token,
        rds generate-db-auth-token, ec2 get-password-data, ec2 describe-vpn-connections,
        cloudformation describe-stacks, configure, s3 presign""",
    Why.USER_DATA: """ec2 describe-instance-attribute, ec2 describe-launch-template-versions,
        ec2 get-launch-template-data, autoscaling describe-launch-configurations""",
    Why.ENVIRONMENT: """lambda get-function, lambda get-function-configuration, lambda list-functions,
        ecs describe-task-definition, ecs describe-tasks""",
    Why.CONTENTS: """s3 cp, s3 sync, s3api get-object, s3api select-object-content, dynamodb get-item, dynamodb query,
        dynamodb scan, athena get-query-results, redshift-data get-statement-result, rds-data execute-statement,
        sqs receive-message""",
    Why.IDENTITY: "sts assume-role, sso, login",
    Why.ENDLESS: "logs tail, logs start-live-tail",
    Why.RUNS: "ssm start-session, ecs execute-command",
}
FLAGS = Flags(
    switches="--no-cli-pager --no-paginate --recursive --human-readable --summarize --only-attached --start-from-head",
    valued="""--region --output --query --max-items --max-results --page-size --starting-token --next-token --limit
        --account-id --alarm-name --alarm-name-prefix --bucket --budget-name --cache-cluster-id --certificate-arn
        --cluster --cluster-name --date-interval --db-cluster-identifier --db-instance-identifier
        --db-snapshot-identifier --db-subnet-group-name --delimiter --dimension --dns-name --duration --end-time
        --filter-pattern --granularity --hosted-zone-id --id --key-id --listener-arn --load-balancer-arn
        --load-balancer-name --log-group-name --log-group-name-prefix --log-stream-name --metric --metric-name --name
        --namespace --nodegroup-name --order-by --path-prefix --period --policy-arn --policy-name --prefix
        --queue-name-prefix --quota-code --replication-group-id --repository-name --role-name --scope --secret-id
        --service-code --service-name --source-identifier --source-type --stack-name --start-time --state-value
        --table-name --tag-key --target-group-arn --time-period --unit --user-name --version-id
        --auto-scaling-group-name""",
    lists="""--filter --filters --alarm-names --allocation-ids --auto-scaling-group-names --clusters --dimensions
        --extended-statistics --group-by --group-ids --group-names --image-ids --instance-ids --instance-types
        --internet-gateway-ids --load-balancer-arns --load-balancer-names --log-stream-names --metric-data-queries
        --metrics --names --nat-gateway-ids --network-acl-ids --network-interface-ids --owner-ids --owners
        --parameter-filters --public-ips --repository-names --route-table-ids --services --snapshot-ids
        --stack-status-filter --statistics --subnet-ids --target-group-arns --volume-ids --vpc-endpoint-ids
        --vpc-ids""",
    refused={
        Why.IDENTITY: "--profile --no-sign-request",
        Why.ENDPOINT: "--endpoint-url --no-verify-ssl",
        Why.LOCAL_FILE: "--ca-bundle --cli-input-json --cli-input-yaml",
        Why.DEBUG: "--debug",
        Why.SECRET: "--with-decryption --unmask",
        Why.ENDLESS: "--follow --cli-auto-prompt",
    },
)
AWS = Subcommands(
    "aws",
    reads=READS,
    refused=REFUSED,
    flags=FLAGS,
    global_flags="--region --output --query --no-cli-pager --no-paginate",
)
# Shorthand loads a file anywhere in a value, with `key@=file://…`.
LOADS_FILE = re.compile(r"fileb?://|@=", re.IGNORECASE)
# Version 1 replaces a value that is a URL with what it fetches from there.
URL = re.compile(r"https?://", re.IGNORECASE)
REGION = re.compile(r"[a-z0-9-]+")
BUCKET_OR_PREFIX = re.compile(r"(s3://)?([a-z0-9][a-z0-9.-]+(/.*)?)?")


def check(words: Sequence[str]) -> None:
    subcommand, arguments = AWS.parse(words)
    for value in (*arguments.operands, *(value for _, value in arguments.values)):
        if LOADS_FILE.search(value):
            raise RefusedError(value, Why.LOCAL_FILE)
        if URL.match(value):
            raise RefusedError(value, Why.DOWNLOADS)
    for region in arguments.values_of("--region"):
        if not REGION.fullmatch(region):
            raise RefusedError(region, Why.ENDPOINT)
    for position, operand in enumerate(arguments.operands):
        if subcommand != "s3 ls" or position > 0 or not BUCKET_OR_PREFIX.fullmatch(operand):
            raise RefusedError(operand, Why.OPERAND)
