"""What `az` may read: built-in commands of the management API only.

A command from an extension installs it. A data-plane command builds its host name from an argument, and may fetch
account keys on the way.
"""

import re
from collections.abc import Sequence

from mergeops.tools.guard.arguments import Flags, Subcommands
from mergeops.tools.guard.refusal import RefusedError, Why

READS = {
    """acr, aks nodepool, billing account, consumption budget, disk, group, identity, keyvault, monitor metrics alert,
    monitor log-analytics workspace, mysql flexible-server, network application-gateway, network dns zone, network lb,
    network lb rule, network nat gateway, network nic, network nsg, network nsg rule, network private-dns zone,
    network private-endpoint, network public-ip, network route-table, network vnet, network vnet peering,
    network vnet subnet, postgres flexible-server, redis, sql db, sql server, storage account, storage container-rm,
    vmss""": "list show",
    """consumption usage, monitor activity-log, network dns record-set, resource, role assignment,
    role definition""": "list",
    "account": "list show list-locations",
    "aks": "list show get-upgrades",
    "monitor metrics": "list list-definitions",
    "network": "list-usages",
    "vm": "list show get-instance-view list-ip-addresses list-skus list-usage",
}
REFUSED = {
    Why.SECRET: """account get-access-token, acr credential, acr login, aks get-credentials, cosmosdb keys,
        keyvault secret show, keyvault secret download, keyvault secret backup, redis list-keys, storage account keys,
        storage account show-connection-string, storage account generate-sas, network vpn-connection shared-key,
        monitor log-analytics workspace get-shared-keys, webapp deployment list-publishing-profiles""",
    Why.ENVIRONMENT: "functionapp config appsettings list, webapp config appsettings list, container show",
    Why.CONTENTS: "storage blob download, storage blob query, storage file download, storage entity query",
    Why.IDENTITY: "login, logout, account set",
    Why.ENDPOINT: "rest, cloud",
    Why.ENDLESS: "webapp log tail",
    Why.RUNS: "vm run-command, aks command",
    Why.DOWNLOADS: "extension, upgrade, bicep",
}
FLAGS = Flags(
    switches="--only-show-errors --all --show-details -d --include-inherited",
    valued="""--subscription --output -o --query --resource-group -g --name -n --location -l --assignee --cluster-name
        --end-date --end-time --filter --interval --lb-name --max-events --namespace --nsg-name --offset --resource
        --resource-id --resource-type --role --scope --server -s --size --start-date --start-time --status
        --storage-account --tag --top --vnet-name --workspace-name --zone-name -z""",
    lists="--ids --aggregation --dimension --metric --metrics",
    refused={
        Why.DEBUG: "--debug --verbose",
        Why.USER_DATA: "--include-user-data",
        Why.IDENTITY: "--account-key --connection-string --sas-token",
        Why.LOCAL_FILE: "--file -f",
    },
)
AZ = Subcommands("az", reads=READS, refused=REFUSED, flags=FLAGS, global_flags="")
# `@path` and `key=@path` are replaced with the file's text before anything else is parsed.
LOADS_FILE = re.compile(r"(^|=)@")
URL = re.compile(r"(https?:)?//", re.IGNORECASE)


def check(words: Sequence[str]) -> None:
    _, arguments = AZ.parse(words)
    for value in (*arguments.operands, *(value for _, value in arguments.values)):
        if LOADS_FILE.search(value):
            raise RefusedError(value, Why.LOCAL_FILE)
        if URL.match(value):
            raise RefusedError(value, Why.ENDPOINT)
    # `az` has no operands: a further word would name another command.
    if arguments.operands:
        raise RefusedError(arguments.operands[0], Why.OPERAND)
