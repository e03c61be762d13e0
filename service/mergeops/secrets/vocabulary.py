"""The words by which keys and names are read. They are in lower case and in the singular."""

from mergeops.secrets.patterns import lazily


def _set(words: str) -> frozenset[str]:
    return frozenset(words.split())


PASSWORD_WORDS = _set("password passwd passphrase passcode pass pwd pw pswd psw")
TOKEN_WORDS = _set("token psk authorization bearer dockerconfigjson dockercfg masterauth mnemonic")
KINDS_OF_KEY = _set(
    """
    access account admin aes api app application auth cipher client consumer crypt decryption deploy encrypt
    encryption fernet gossip hmac ingest ingestion integration jwt licence license master preshared root security
    session shared sign signing storage subscription unlock unseal write
    """
)
KINDS_OF_SECRET = _set(
    "api app application client consumer cookie csrf encryption hmac jwt radius session shared signing totp webhook"
)
SECRET_PAIRS = frozenset(
    {
        ("erlang", "cookie"),
        ("header", "cookie"),
        ("set", "cookie"),
        ("snmp", "community"),
        ("recovery", "code"),
        ("pin", "code"),
    }
)
# As a key's last word, these may mean a secret. A name such as `orders.created` under them is none.
DOUBTFUL_WORDS = _set(
    """
    auth community cookie dsn hmac jwt key keytab kubeconfig licence license login otp pat pepper pin salt seed
    session sig signature totp webhook
    """
)
# After a secret's word, these only say which secret it is, or how it is written.
QUALIFIERS = _set(
    """
    b backup base content current data default dev development encoded hex json live new next old override pem plain
    plaintext previous primary prod production qa raw secondary stage staging str string test text uat v val value wo
    """
)
IDENTIFIER_WORDS = _set(
    """
    arn bundle ca cacert cert certificate chain checksum cid commit crt csr digest etag fingerprint fsid guid hash id
    identifier image integrity kid md pub pubkey recipient record ref reference rev revision rrdata serial sha shasum
    span sum tag thumbprint trace uid ulid uuid verification version zone
    """
)
SETTING_WORDS = _set(
    """
    account action address age alg algorithm alias annotation arg attribute audience backend bit branch bucket burst
    byte cache character chart claim class cluster cmd command comment config configmap controller count cpu create
    database day description dir directory disabled doc domain driver duration email enable enabled encoder encoding
    endpoint engine env environment expiration expire expiry field file filename filter flag folder format generate
    generator group header help host hostname hour if interval issuer kind label length level lifetime limit location
    logging manager max memory message method min minute mode mount name namespace need number operator optional owner
    param parameter path pattern period permission policy port prefix project prompt property protocol provider rate
    regex region registry replica repo repository required resource role rotation schedule scheme scope second
    selector server size source spec special status store strategy suffix summary sync target template threshold time
    timeout title topic ttl type uri url usage user username vault volume window
    """
)
PUBLIC_WORDS = _set("public pub publishable site kms gpg pgp authorized")
# At the start of a key, these make it a switch or a count, as in `usePassword` and `maxTokens`.
SWITCH_WORDS = _set("allow automount create disable enable generate has is max min mount num require rotate skip use")
NO_SECRET_KEY = lazily(
    r"^existing|^id token$|^(?:proxy|fastcgi|grpc|uwsgi|scgi) pass$|^pass (?:through|thru)|pull secret$|cache key$"
    r"|(?:creation|idempotency|version|continuation|continue|page|next) token$"
)
REFERENCE_KEY = lazily(
    r"(?:\bref|reference|secret key|key mapping|key name|from secret|secret name|selector|label|pull secret)$"
)
# These end in `s`, or hold a secret's word, by chance.
WHOLE_WORDS = _set(
    "alias aes aws bypass compass dns hotkey https kms monkey multipass namepass fieldpass tagpass redis status tls"
)
JOINED_ENDINGS = _set("access base data file hash id key name path ref string url value")
# With a number, these name a product or a measure, as in `AmazonLinux2023` and `ErrorBudget30`.
PLATFORM_WORDS = _set("amazon debian elastic error latency linux microsoft oracle ubuntu visual window")
# A name of several words mostly has one of these, and a passphrase mostly has none.
NAME_WORDS = _set(
    """
    access account admin agent api app auth aws azure backup basic bot bucket ca cache cert certificate client cloud
    cluster com config controller cred credential data database db default deploy deployment dev docker enabled env
    event external gateway gcp git github gitlab id infra ingress internal io issuer job json key kube kubernetes local
    manager mysql net node oauth oidc operator order org password postgres postgresql pr private prod production proxy
    public pull push redis registry repo role root secret server service session smtp ssh ssl stage staging storage
    store system test tls token user vault web webhook worker
    """
)
