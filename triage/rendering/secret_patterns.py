"""Patterns for secrets, by kind. Each has a replacement that keeps the rest of its line.

Secret scanners look for known tokens in source code. They miss camera passwords, and they do not
spare the words of error messages, so none of them fitted.
"""

HIDDEN = "REDACTED"

# A short word must start a part of the name, so that `turkey` and `bypass` do not count.
_PART = r"(?:(?<![A-Za-z])|(?<=[a-z])(?=[A-Z]))"
_SAYS_SECRET = (
    rf"(?:{_PART}(?i:key|pw|pwd|psw|psk|sig|jwt|signature|credentials?)"
    r"|(?<=[\w?&-][_.?&-])(?i:pass?|auth)|(?<![A-Za-z])(?i:pass|auth)(?==)"
    r"|(?i:(?<!expected )(?<!invalid )token"
    r"|(?:secret|passw(?:or)?d|passphrase)(?:_[a-z]{1,12}){0,2}"
    r"|(?:api|access|private|auth|app|user|stream)key|(?:login|user)(?:pass?|pwd)|loginuse)|密码)"
    r"(?i:s|\d|_?id|_base|_value)?"
)
_QUOTE = r"""(?:\\{0,3}["']|[`“”‘’]|&quot;)"""
_GIVEN = (
    rf"{_QUOTE}?\]?(?:\*\*)?(?::[ ]?str)?[ \t]{{0,20}}(?:=>|:=|=(?!=)|[:：](?!:)|%3[Dd])(?:\*\*)?"
)
# What follows such a word in code and in messages: a call, a path, a detection, an error.
_NO_SECRET = (
    rf"(?!{HIDDEN}\b|(?:[\w.]{{1,60}}\((?:\w{{0,20}}\)|[\"'])|lambda\b|value\b|None\b|\d{{1,3}}%(?!\w))"
    r"|(?<=PWD=)/|(?<= )(?i:no such|not found|command not|permission denied|cannot |error\b))"
)
_IN_QUOTES = r"""(?:(?!(?P=quote))(?:\\.|[^\n])){1,4000}?(?=(?P=quote))"""
_BARE = r"""(?:[^\s&"'`<>),;]|[),;](?=[^\s&"'`<>),;=]+(?![^\s&"'`<>),;]))){1,4000}"""
_KEEP = rf"\g<name>{HIDDEN}"
_FLAG = r"(?<![\w-])--?(?:[a-z]{1,12}[-_]){0,3}(?:key|token|secret|passw(?:or)?d|apikey)"

NAME_WORDS = (
    "key",
    "pw",
    "ps",
    "sig",
    "jwt",
    "cred",
    "pas",
    "auth",
    "token",
    "secret",
    "login",
    "密码",
)
BY_NAME = [
    (
        rf"(?P<name>(?:{_SAYS_SECRET}{_GIVEN}[ \t]{{0,20}}|{_FLAG} +)[bfru]?(?P<quote>{_QUOTE}))"
        rf"(?!{HIDDEN}\b){_IN_QUOTES}",
        _KEEP,
    ),
    (
        rf"(?P<name>(?:{_SAYS_SECRET}{_GIVEN}[ \t]{{0,20}}+|{_FLAG} ++(?!-))"
        rf"(?:[bfru]?{_QUOTE}(?!{_QUOTE}))?+){_NO_SECRET}{_BARE}",
        _KEEP,
    ),
]
BY_SHAPE = [
    # A password may hold any character. Only on the web is `host:80/a@b` more likely a path.
    (r"(?<!http)(?<!https)(://)[^\s/@:]{0,100}:[^\s]{1,200}@(?=[\w\[<{$])", rf"\1{HIDDEN}@"),
    (r"(://)[^\s/@:\[]{0,100}:(?!\d{1,5}[/?#])[^\s]{1,200}@(?=[\w\[<{$])", rf"\1{HIDDEN}@"),
    (r"(://)[^\s/@]{1,200}(?:@[^\s/@]{1,100})?@", rf"\1{HIDDEN}@"),
    (r"(curl [^\n]{0,200}?(?:-u|--user) [\"']?[^\s:]{1,64}:)[^\s\"']+", rf"\1{HIDDEN}"),
    (r"(rtmps?://[^\s/]{1,100}/[^\s/]{1,40}/)[\w-]{16,}", rf"\1{HIDDEN}"),  # A stream's key.
    (r"(?i)\b(Bearer |Authorization: (?:token|Basic) )[\w.=+/-]{12,}", rf"\1{HIDDEN}"),
    (
        r"\b(?:gh[pousr]_[\w.-]{20,}|github_pat_\w{20,}|A[KS]IA[A-Z0-9]{16}|hf_[A-Za-z0-9]{30,}"
        r"|xox[abprs]-[\w-]{10,}|AIza[\w-]{35}|sk-[\w-]{20,}|glpat-[\w-]{20,}"
        r"|eyJ[\w-]{10,}+\.[\w-]{10,}+\.[\w-]{10,})",
        HIDDEN,
    ),
]
PRIVATE_KEY = r"(?<=PRIVATE KEY-----)(?:(?:\s|\\n){1,20}+[A-Za-z\d+/=]{16,}+){1,200}"
