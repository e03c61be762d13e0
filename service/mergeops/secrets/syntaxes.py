"""Finds secrets by the syntax around them: in connection strings, command lines, statements and config files."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from mergeops.secrets.in_value import secret_sign
from mergeops.secrets.literals import is_literal, is_usable
from mergeops.secrets.patterns import HintedPattern
from mergeops.secrets.places import Place, Storage
from mergeops.secrets.random_words import is_made_up
from mergeops.secrets.randomness import looks_generated, looks_like_a_password, reads_like_words
from mergeops.secrets.signs import Secret, Sign

# The last group that took part in a match is the secret.
ARGUMENT = r"""(?:"([^"\n]{1,500})"|'([^'\n]{1,500})'|([^\s"'`;|&<-][^\s"'`;|&]{0,500}))"""
QUOTED = r"""\\?["']([^"'\n]{1,500}?)\\?["']"""
# Between a program and its flag, and between a flag and its value, in a shell's line or in a list of arguments.
OTHER_ARGUMENTS = r"""(?=[\s"',])[^\n|;&]{0,300}?(?<=[\s"'])"""
THEN = r"""(?:["']?, ?| +|=)"""


class Syntax(NamedTuple):
    description: str
    pattern: HintedPattern
    sign: Sign
    accepts: Callable[[str], bool]


def _syntax(
    description: str, hints: str, source: str, sign: Sign = Sign.CONFIDENT, accepts: Callable[[str], bool] = bool
) -> Syntax:
    return Syntax(description, HintedPattern(hints, source), sign, accepts)


def _command(programs: str, flag: str) -> Syntax:
    names = "|".join(programs.split())
    return _syntax("A command's password", programs, rf"\b(?:{names})[\w-]{{0,12}}{OTHER_ARGUMENTS}{flag}{ARGUMENT}")


def _is_not_words(value: str) -> bool:
    return not reads_like_words(value)


URL_PASSWORD = "A URL's password"
IN_PROSE = "A password in a sentence"
HEADER = "An authorization header"
SCHEME = r"(?i:bearer|basic|token|api-?key|bot)(?: +|%20)"
SYNTAXES = [
    _syntax(URL_PASSWORD, "@", r"://[^\s/:\"'\[]{0,200}+:([^\s/]{1,2000})@(?=[\w\[${(])"),
    _syntax(URL_PASSWORD, "@", r"://(?<!http://)(?<!https://)[^\s/:@\[]{0,200}:(?!\d+/)([^\s@\"']{1,200})@(?!sha256)"),
    _syntax("A URL's token", "@", r"://([\w-]{16,200})(?::x-oauth-basic)?@", Sign.WEAK, looks_generated),
    _syntax("A connection string's password", "@tcp( @unix(", r"(?<![\w.-])[\w.-]{1,99}:(\S{1,200})@(?:tcp|unix)\("),
    _syntax("A connection string's password", "jdbc:oracle sqlplus", r"(?:thin:|sqlplus )\w+/([^\s@]{1,200})@"),
    _syntax(
        "A URL's key", "?", r"[?&](?i:key|sig|code|auth|[\w-]{0,30}signature)=(?![a-z]+/)([^\s&\"'<>]+)", Sign.WEAK
    ),
    _syntax(
        "A webhook's address",
        "hook ping /push notify heartbeat snitch",
        r"https?://(?=[^\s\"']{0,200}?(?:hook|[-/]ping|/push|notify|heartbeat|snitch))(?!(?:raw\.)?github)"
        r"[^\s\"']{1,200}/([0-9a-fA-F-]{24,})",
        Sign.WEAK,
    ),
    _syntax(
        "A URL's key",
        "http",
        r"https?://(?![\w.-]*(?:git|doc|notion|avatar))[^\s\"']{1,200}/([0-9a-f]{32})(?=[/?\s\"']|$)",
        Sign.WEAK,
    ),
    _syntax(HEADER, "uthorization", rf"uthorization\W{{1,9}}{SCHEME}([\w.~+/=-]{{8,}})"),
    _syntax(HEADER, "bearer basic", r"\b(?:Bearer|Basic) ([\w.~+/=-]{12,})", accepts=_is_not_words),
    _syntax("A session cookie", "cookie", r"(?i:cookie)\"?: *\"?[\w.-]+=([^\s;\"']{8,})", Sign.WEAK),
    _command("curl", rf"(?:-[uU]|--user|--proxy-user){THEN}?[\"']?[^\s:]{{1,200}}:"),
    _command("mysql mariadb", "-p"),
    _command("redis-cli valkey-cli keydb-cli", f"-a{THEN}"),
    _command("sshpass mongo login cqlsh", f"-p{THEN}"),
    _command("sqlcmd mosquitto ipmitool", f"-P{THEN}"),
    _command("ldap", f"-w{THEN}"),
    _command("snmp", f"-[cAX]{THEN}"),
    _command("keytool jarsigner", f"-(?:src|dest)?(?:store|key)pass{THEN}"),
    _command("openssl", r"(?:pass:|-k )"),
    _syntax("A command's password", "convertto-securestring", rf"SecureString (?:-String )?{QUOTED}"),
    _syntax("A user's password", "stats", r"\bstats auth [^\s:]+:(\S+)"),  # HAProxy
    _syntax("A user's password", "_auth", r"_AUTH[\"']?(?:=|: )[\"']?[a-z][\w-]*/([^\s\"'/]+)", Sign.WEAK),  # Neo4j
    _command("htpasswd", r"-\w*b\w* (?:-\w+ )*(?:\S*[/.]\S* )?[\w-]+ "),
    _command("rabbitmqctl", r"(?:add_user|change_password) \S+ "),
    _command("etcdctl smbclient", r"(?:--user|-U)[ =][\w-]+[:%]"),
    _syntax("A command's password", "alias", rf"\bmc alias set \S+ \S+ \S+ {ARGUMENT}"),
    _syntax("A command's password", "password-stdin chpasswd", rf"\becho (?:-n )?{ARGUMENT} *\|"),
    _syntax("A statement's password", "password identified", rf"(?i:\bpassword|identified (?:with \w+ )?by) {QUOTED}"),
    _syntax("A statement's password", "identified", r"IDENTIFIED BY (?!PASSWORD|RANDOM)([^\s\"';]+)"),
    _syntax("A user's password", "user", r"^\s*user \S+ on\b.{0,200}? >(\S+)"),  # Redis's ACL file
    _syntax("A user's password", "machine login", r"\blogin \S+ password (\S+)"),  # .netrc
    _syntax("A user's password", ":5432: :*:", r"^\s*[\w.*-]+:(?:\d+|\*):[\w*-]+:[\w*.-]+:(\S+)"),  # .pgpass
    _syntax("A user's password", '"', r'^\s*"[\w.@-]+" +"(\S+)"\s*$', Sign.WEAK, looks_like_a_password),  # PgBouncer
    _syntax(
        "A password's hash",
        "$2 $1$ $5$ $6$ $y$ $apr1 $argon $pbkdf $scrypt sha} scram-sha",
        r"(\$\$?(?:2[abxy]?|argon2\w*|pbkdf2[\w-]*|scrypt|apr1|[156y])\$[\w$./+=,]{16,}"
        r"|\{S?SHA\}[\w+/=]{20,}|SCRAM-SHA-256\$[\w$:+/=]+)",
        Sign.WEAK,
    ),
    _syntax(
        IN_PROSE,
        "pass pwd secret token key credential login",
        r"(?i:pass(?:word|phrase|code)?|pwd|secret|token|key|credentials?|login)\b[*`]{0,3}"
        r"(?:(?: [\w-]{1,30}){0,4}? (?:is|was|to|now)| ?[|:]|:? [\w.@-]{1,40} /|)[ *`\"']{1,6}"
        r"([^\s`\"'|()\[\]{}<>,;=\\]{6,200}?)[.:]?(?=[\s`\"'|),;]|$)",
        Sign.WEAK,
        lambda word: looks_like_a_password(word) or is_made_up(word),
    ),
]
SECRET_LITERAL = HintedPattern("--from-literal", rf"--from-literal[ =][\"']?([\w.-]+)={ARGUMENT}")
HINTS = tuple({hint for each in SYNTAXES for hint in each.pattern.hints})


def secrets_by_syntax(text: str, lowered: str) -> Iterator[Secret]:
    for found in SECRET_LITERAL.matches(text):
        group = found.lastindex or 0
        if secret_sign(Place((found[1],), Storage.FEEDS), found[group]):
            yield Secret(*found.span(group), found[group], Sign.WEAK, "A Secret's literal")
    if not any(map(lowered.__contains__, HINTS)):
        return
    for syntax in SYNTAXES:
        for found in syntax.pattern.matches_by_line(text, lowered):
            group = found.lastindex or 0
            value = found[group]
            if is_literal(value) and syntax.accepts(value):
                sign = syntax.sign if is_usable(value) else Sign.WEAK
                yield Secret(*found.span(group), value, sign, syntax.description)
