"""Finds what providers issue: tokens in their own formats, webhook addresses and private keys."""

from collections.abc import Iterator

from mergeops.core.text import REDACTED
from mergeops.secrets.literals import FILLED_IN
from mergeops.secrets.patterns import HintedPattern, lazily
from mergeops.secrets.signs import Secret, Sign

# Each format has the text that it cannot be without, and its pattern.
FORMATS = [
    HintedPattern(hints, source)
    for hints, source in (
        ("ghp_ gho_ ghu_ ghs_ ghr_", r"gh[pousr]_[\w-]{20,}(?:\.[\w-]+)*|ghs_\d+_[\w.-]+"),  # GitHub
        ("github_pat_", r"github_pat_\w{20,}"),
        ("glpat- gldt- glrt- glptt- glcbt- gloas- glagent-", r"gl(?:pat|dt|rt|ptt|cbt|oas|agent)-[\w-]{20,}"),
        ("sk-ant- sk-proj- sk-svcacct- sk-or-", r"sk-(?:ant|proj|svcacct|or)-[\w-]{10,}"),  # Model providers
        ("T3BlbkFJ", r"sk-\w{20}T3BlbkFJ\w{20}"),
        ("hf_ gsk_ r8_", r"(?:hf|gsk|r8)_[A-Za-z0-9]{34,}"),
        ("k_live_ k_test_ whsec_", r"(?:[sr]k_(?:live|test)|whsec)_\w{16,}"),  # Stripe
        ("AKIA ASIA", r"A[KS]IA[A-Z0-9]{16}\b"),  # AWS
        ("AIza GOCSPX- ya29.", r"AIza[\w-]{35}|GOCSPX-[\w-]{24,}|ya29\.[\w.-]{30,}"),  # Google
        ("Q~", r"[\w~.]{3}\dQ~[\w~.-]{31,34}"),  # Microsoft Entra
        ("AGE-SECRET-KEY-1", r"AGE-SECRET-KEY-1[A-Z0-9]{20,}"),
        ("xox xapp-", r"xox[abeprs]-[\w-]{10,}|xapp-\d-[\w-]{20,}"),  # Slack
        ("hvs. hvb. hvr.", r"hv[sbr]\.[\w-]{20,}"),  # Vault
        (".atlasv1.", r"[A-Za-z0-9]{14}\.atlasv1\.[\w=-]{40,}"),  # HCP Terraform
        (".eyJ", r"eyJ[\w-]{8,2000}\.eyJ[\w-]{8,}\.[\w-]{8,}"),  # A signed JSON web token
        ("SG.", r"SG\.[\w-]{16,32}\.[\w-]{30,}"),  # SendGrid
        ("xkeysib-", r"xkeysib-[\w-]{64,}"),  # Brevo
        ("npm_", r"npm_[A-Za-z0-9]{36,}"),
        ("pypi-AgE", r"pypi-AgE[\w-]{50,}"),
        ("rubygems_", r"rubygems_[0-9a-f]{48}"),
        ("dckr_", r"dckr_[po]at_[\w-]{24,}"),  # Docker Hub
        ("AKCp cmVmdGtu", r"AKCp[A-Za-z0-9]{60,}|cmVmdGtu[A-Za-z0-9]{50,}"),  # Artifactory
        ("_v1_", r"do[opr]_v1_[0-9a-f]{64}"),  # DigitalOcean
        ("glsa_ glc_ eyJrIjoi", r"glsa_\w{32,}|glc_[\w+/=]{32,}|eyJrIjoi[\w+/=]{40,}"),  # Grafana
        ("NRAK- NRII-", r"NR(?:AK|II)-[\w-]{27,}"),  # New Relic
        ("sntrys_ sntryu_", r"sntry[su]_[\w+/=]{40,}"),  # Sentry
        ("dt0c01.", r"dt0c01\.[A-Z0-9]{24}\.[A-Z0-9]{64}"),  # Dynatrace
        ("squ_ sqp_ sqa_", r"sq[upa]_[0-9a-f]{40}"),  # SonarQube
        ("shpat_ shpss_ shpca_ shppa_", r"shp(?:at|ss|ca|pa)_[0-9a-fA-F]{32}"),  # Shopify
        ("sq0atp- sq0csp-", r"sq0(?:atp|csp)-[\w-]{22,}"),  # Square
        ("dapi", r"dapi[0-9a-f]{32}\b"),  # Databricks
        ("dp.pt. dp.st. dp.sa.", r"dp\.(?:pt|st|sa)\.[\w.-]{40,}"),  # Doppler
        ("pul- sbp_", r"(?:pul-|sbp_)[0-9a-f]{40}\b"),  # Pulumi, Supabase
        ("tskey-", r"tskey-[a-z]+-[A-Za-z0-9]{8,}-[A-Za-z0-9]{16,}"),  # Tailscale
        ("pscale_", r"pscale_(?:tkn|pw|oauth)_[\w.=-]{32,}"),  # PlanetScale
        ("ATATT3", r"ATATT3[\w=-]{100,}"),  # Atlassian
        ("lin_api_", r"lin_api_[A-Za-z0-9]{40}"),  # Linear
        ("PMAK-", r"PMAK-[0-9a-f]{24}-[0-9a-f]{34}"),  # Postman
        ("ops_eyJ", r"ops_eyJ[\w+/=]{100,}"),  # 1Password
        (":AA", r"\d{8,10}:AA[\w-]{33}"),  # Telegram
        ("hooks.slack.com", r"hooks\.slack\.com/(?:services|workflows|triggers)/T\w+/\w+/[\w/]+"),
        ("/api/webhooks/", r"discord(?:app)?\.com/api/webhooks/\d+/[\w-]{20,}"),
        ("/IncomingWebhook/", r"webhook(?:b2)?/[\w@-]{1,100}/IncomingWebhook/[\w/-]+"),  # Microsoft Teams
        # A private key's PEM in base64, as charts take it: plain, RSA, EC or OpenSSH.
        ("LS0tLS1CRUdJTi", r"LS0tLS1CRUdJTi(?:BQUklWQVRF|BSU0EgUFJJVkFU|BFQyBQUklWQVRF|BPUEVOU1NIIFBS)[\w+/=]+"),
    )
]
HINTS = tuple(hint for each in FORMATS for hint in each.hints)
# These are too short, or too like ids, to be sure of.
DOUBTFUL_FORMATS = [
    HintedPattern("key- SK", r"\b(?:key-|SK)[0-9a-f]{32}\b"),  # Mailgun, Twilio
    HintedPattern("-us", r"\b[0-9a-f]{32}-us\d{1,2}\b"),  # Mailchimp
    HintedPattern("sk- sk_ secret_", r"\b(?:sk[-_]|secret_)[0-9a-f]{24,}\b"),
]
PRIVATE_KEY = HintedPattern(
    "PRIVATE",
    r"-----BEGIN [A-Z ]{0,20}PRIVATE KEY[A-Z ]{0,10}-----"
    r"(?:((?:(?!-----BEGIN )[\s\S]){0,20000}?)(?=-----END )|((?:(?:\s|\\n)+[A-Za-z0-9+/=]{16,})+))",
)
KEY_MATERIAL = lazily(r"[A-Za-z0-9+/]{16}")
EXAMPLE = lazily(r"EXAMPLE|[xX]{8}")
SHORTEST_TOKEN = 15


def issued_secrets(text: str) -> Iterator[Secret]:
    if len(text) < SHORTEST_TOKEN:
        return
    for key in PRIVATE_KEY.matches(text):
        group = key.lastindex or 0
        is_real = KEY_MATERIAL.search(key[group]) and not FILLED_IN.search(key[group])
        if key[group].replace(REDACTED, "").strip():
            sign = Sign.CONFIDENT if is_real else Sign.WEAK
            yield Secret(*key.span(group), key[group], sign, "A private key", is_issued=True)
    if any(map(text.__contains__, HINTS)):
        for token in (found for each in FORMATS for found in each.matches(text)):
            sign = Sign.WEAK if EXAMPLE.search(token[0]) else Sign.CONFIDENT
            yield Secret(*token.span(), token[0], sign, "An access token", is_issued=True)
    for token in (found for each in DOUBTFUL_FORMATS for found in each.matches(text)):
        yield Secret(*token.span(), token[0], Sign.WEAK, "An access token")
