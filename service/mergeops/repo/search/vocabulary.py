"""How people speak of infrastructure, beside how it is spelled in files."""

STOP_WORDS = frozenset(
    """
    a about after all also am an and any anyone anything are as at be been before being box but by can could
    currently d did do does doesn doing don each else for from get gets getting give given go goes got had has
    have he her here him his how i if in into is isn it its just know let like ll long m many may me mean might
    much must my need needs no not now of off often on one only or other our ours out over own please re really
    right s said say says set she should show so some someone something still t tell than that the their them
    then there these they this those to too under unless until up us use used uses using ve very want was way we
    were what whats when where whether which while who whom whose why will with would you your
    big large configured value actually exactly today somewhere anywhere everything already ever yet hey hi thanks
    hiya plz rn hello morning folks pls quick question anybody moment isnt doesnt dont thats whos
    wheres vs versus compared same
    """.split()  # noqa: SIM905
)

# These carry a sentence more often than they name a setting, so they count for less.
WEAK_WORDS = """
    add allowed ask behind come current defined deployed different differ each end every find happen keep kind
    live look make new pinned point put reach run see send setting sit stay switched take talk thing turned work
"""

# Words that stand for each other, a group a line.
EQUIVALENTS = """
    memory mem ram
    cpu core vcpu
    kubernetes k8s kube
    database db
    postgres postgresql pg
    namespace ns
    config configuration conf
    certificate cert
    ssl tls
    authentication auth
    administrator admin
    repository repo
    directory dir folder
    organization organisation org
    environment env
    variable var
    maximum max
    minimum min
    application app
    service svc
    number num count
    timezone tz
    documentation doc
    architecture arch
    cronjob cron
    hostname fqdn
    password passwd pwd
    parameter param
    argument arg
    second sec
    temporary tmp temp
    address addr
    email mail
    elasticsearch es
    terraform tf
    notification notify
    expiration expiry expire
    retention retain
    autoscaling autoscaler autoscale hpa
    encryption encrypt
    rotation rotate
    validation validate
    replication replicate
    deletion delete
    connection connect conn
    protection protect
    toleration tolerate
"""

# What a phrase in a question suggests about the line that answers it.
SUGGESTIONS = {
    r"how (long|many)\b.*\b(keep|kept|hold|stor|retain)|\bretain": "retention expiration expire ttl",
    r"how long|times? out|giv\w+ up": "timeout duration ttl age",
    r"how (often|frequently)": "interval schedule cron frequency period",
    r"\bwhen (does|do|is|are)\b|\b(what|same) (time|hour|minute)\b": "schedule cron",
    r"(\bnot|n'?t) (\w+ )?(running|deployed|installed)\b": "disabled suspend",
    r"\bwhere\b.*\b(deployed|installed)\b|\bwhich (envs?|environments?) ha": "enabled true",
    r"how (big|large)|\b(space|capacity)\b": "size quota capacity",
    r"how many\b.*\b(pods|instances|copies|nodes)": "replicas count",
    r"\bwho\b.*\b(own|maintain|responsible|ping|review|contact|ask)|\bowners?\b": "maintainers owners codeowners",
    r"\b(switched|turned) (on|off)\b": "enabled true",
    r"^(is|are|does|do)\b.*\b(on|off|disabled|active|deployed)\W*( (in|for|on|at) |$)": "enabled true",
    r"\b(asks? for|reserved?)\b": "requests",
    r"\bload ?balancers?\b": "lb alb nlb elb",
    r"\bhow (many|much)\b.*\b(at once|simultaneous|in parallel)": "concurrency parallel max",
    r"\bwe (on|running)\b|\b(behind|ahead of|lagging|promoted|made it to)\b": "version tag",
    r"\bback(s|ed|ing)? up\b": "backup snapshot restic velero volsync",
    r"at most": "limit max",
    r"at least": "min request guarantee",
    r"\b(alert|page|warn)\w*|\bfires?\b": "alert expr",
}

# Words that often answer for one another, though they do not mean the same.
RELATED = {
    "address": "url host server endpoint uri",
    "url": "host uri endpoint",
    "domain": "host hostname",
    "hostname": "host domain",
    "version": "tag",
    "region": "location zone",
    "disk": "volume storage persistence",
    "volume": "disk storage persistence",
    "storage": "volume disk",
    "pvc": "persistence volume",
    "username": "user login",
    "login": "user auth",
    "lifetime": "age ttl expiration",
    "idle": "cull inactive",
    "machine": "instance",
    "instance": "machine",
    "skip": "exclude ignore",
    "delete": "expiration",
    "autoscaling": "hpa replicas",
    "backup": "snapshot",
    "snapshot": "backup",
    "arm": "arm64 arch",
    "intel": "amd64 arch",
    "pdb": "disruption",
    "pods": "replicas",
    "scale": "replicas autoscaling",
    "taint": "toleration",
    "slow": "latency duration",
    "mail": "smtp",
    "email": "smtp",
    "sso": "oidc oauth",
    "ip": "address cidr",
    "range": "cidr",
    "subnet": "cidr",
    "firewall": "ingress egress",
    "bucket": "s3",
    "website": "host url",
    "size": "storage capacity",
    "mounted": "volume",
    "healthcheck": "probe",
    "health": "probe",
    "verbose": "level debug",
    "permission": "role policy",
    "access": "role policy",
    "credentials": "secret",
    "password": "secret",
    "cap": "limit max",
    "maximum": "limit",
    "limit": "max",
    "release": "version tag",
    "build": "version tag",
    "pause": "disable suspend stop",
    "stop": "disable suspend",
    "scaffold": "create",
    "smaller": "size type class",
    "bigger": "size type class",
    "owns": "team",
}

# What a mistyped word may stand for, beside the words of a repository's paths.
USUAL_SUBJECTS = """
    version replicas memory limit request image storage volume hostname namespace secret schedule timeout retention
    production staging development environment cluster database instance enabled certificate ingress backup
""".split()  # noqa: SIM905
