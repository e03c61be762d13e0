"""What `gcloud` may read."""

import re
from collections.abc import Sequence

from mergeops.tools.guard.arguments import Flags, Subcommands
from mergeops.tools.guard.refusal import RefusedError, Why

READS = {
    """billing accounts, billing budgets, billing projects, artifacts repositories, compute addresses, compute disks,
    compute firewall-rules, compute forwarding-rules, compute health-checks, compute images, compute instances,
    compute instance-groups, compute instance-groups managed, compute machine-types, compute networks,
    compute networks subnets, compute regions, compute routers, compute routes, compute snapshots,
    compute target-https-proxies, compute url-maps, compute zones, container clusters, container node-pools,
    dns managed-zones, dns record-sets, iam roles, iam service-accounts, logging buckets, logging sinks,
    monitoring dashboards, pubsub topics, redis instances, secrets, sql backups, sql databases, sql instances,
    storage buckets""": "list describe",
    "compute networks peerings, kms keyrings, kms keys, logging logs, secrets versions, services": "list",
    "compute backend-services": "list describe get-health",
    "logging": "read",
    "projects": "list describe get-iam-policy",
    "storage": "ls",
}
REFUSED = {
    Why.SECRET: """secrets versions access, auth print-access-token, auth print-identity-token,
        auth application-default, config config-helper, container clusters get-credentials, kms decrypt,
        services api-keys get-key-string, redis instances get-auth-string, sql generate-login-token,
        storage sign-url""",
    Why.USER_DATA: """compute instance-templates describe, compute instance-templates list,
        compute project-info describe, compute instances get-serial-port-output""",
    Why.ENVIRONMENT: "functions describe, functions list, run services describe, run services list",
    Why.CONTENTS: """storage cat, storage cp, storage rsync, spanner databases execute-sql, sql connect, sql export,
        pubsub subscriptions pull""",
    Why.IDENTITY: "auth login, auth activate-service-account, init",
    Why.ENDLESS: "logging tail, alpha logging tail, beta logging tail, app logs tail",
    Why.DOWNLOADS: "components",
}
FLAGS = Flags(
    switches="--quiet -q --global --uri --enabled --available --long -l --recursive -r --show-deleted",
    valued="""--project --format --filter --flatten --limit --page-size --sort-by --region --regions --zone --zones
        --location --billing-account --cluster --freshness --instance --keyring --name --network --order
        --organization --type""",
    refused={
        Why.IDENTITY: """--account --impersonate-service-account --access-token-file --configuration --billing-project
            --credential-file-override""",
        Why.LOCAL_FILE: "--flags-file",
        Why.DEBUG: "--log-http --verbosity --trace-token",
    },
)
GCLOUD = Subcommands("gcloud", reads=READS, refused=REFUSED, flags=FLAGS, global_flags="--project --format --quiet -q")
# A resource may be named by URL, and some APIs put the location into their host name.
URL = re.compile(r"https?://", re.IGNORECASE)
LOCATION = re.compile(r"[a-z0-9-]+", re.IGNORECASE)
INSTANCE_METADATA = re.compile(r"metadata|startup-script|user-data", re.IGNORECASE)


def check(words: Sequence[str]) -> None:
    subcommand, arguments = GCLOUD.parse(words)
    for value in (*arguments.operands, *(value for _, value in arguments.values)):
        if URL.match(value):
            raise RefusedError(value, Why.ENDPOINT)
    for location in arguments.values_of("--region", "--zone", "--location"):
        if not LOCATION.fullmatch(location):
            raise RefusedError(location, Why.ENDPOINT)
    for selection in arguments.values_of("--format", "--filter", "--flatten", "--sort-by"):
        if subcommand.startswith("compute instances") and INSTANCE_METADATA.search(selection):
            raise RefusedError(selection, Why.USER_DATA)
    for operand in arguments.operands:
        if subcommand.startswith("storage") and not operand.startswith("gs://"):
            raise RefusedError(operand, Why.LOCAL_FILE)
