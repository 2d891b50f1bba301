"""What a secret looks like in text, by its shape or by the name beside it.

Every pattern takes linear time, and is compiled when text that could match it first turns up. A group that
repeats possessively is atomic too: before 3.11.5, Python otherwise keeps part of its last, failed turn.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cache, lru_cache
from itertools import islice

from servemedic.catalog.outlines import words_in
from servemedic.model.redacted import REDACTED

_Span = tuple[int, int]

_SECRET_WORD = (
    r"(?:secret|passw(?:or)?ds?|passphrase|pwd|(?:^|[_-]|require|master)(?:pass|auth|pw)|[_-]pat"
    r"|(?-i:(?<=[a-z])(?:Pass|Auth))|credentials?|token|(?:api|access|auth)[_-]?tokens"
    r"|(?:api|access|secret|private|license|account|auth|signing|encryption|master|admin)[_-]?keys?)"
    r"(?:[_-]?(?:id|value|base|string))?"
)
_ENDING = r"(?:_(?:\d+|json|pem|b64|base64))?$"
SECRET_IN_TEXT = rf"(?i){_SECRET_WORD}{_ENDING}"
# What is surely the name of a setting needs less of a hint than a word in a sentence does.
_SECRET_SETTING = (
    rf"(?i)(?:{_SECRET_WORD}|[_-](?:key|dsn)|authorization|auth_header|webhook(?:_url)?){_ENDING}"
    r"|secret|password"
)
# A tokenizer's special tokens, a request's paging token and a switch are not credentials.
_HARMLESS_NAME = (
    r"(?i)(?<![a-z])(?:eos|bos|pad|unk|sep|cls|mask|stop|next|per|first|max)[_-]?token"
    r"|(?-i:(?:Next|Per|First|Max)Token)|(?:for|back)ward[_-]?pass|^--(?:no|enable|disable)-"
)
# What a hint or a script writes in a secret's place.
_PLACEHOLDER = (
    r"(?-i:(?:YOUR_(?:[A-Z]+_)?|API_|\$[A-Z_]{0,40})?(?:KEY|TOKEN|PASSWORD)|\$[{(]\w{1,60}[})]?"
    r"|<[A-Za-z _-]{1,40}>)"
)
NO_VALUE = (
    r"(?i)(?:none|null|nil|true|false|<set)(?:,? .*)?|yes|no|expected|(?:en|dis)abled|basic|oauth2?"
    rf"|\d{{1,2}}|\**|{_PLACEHOLDER}"
)
# One of these is in every name of a secret.
_MENTIONS = frozenset(("secret", "pass", "pw", "credential", "token", "key", "auth", "_pat", "-pat"))
_HINTS = _MENTIONS | {"bearer", "signature", "login", "_string"}
# These may hold spaces.
_PHRASE_NAME = r"(?i)pass|pw|secret$|auth$"

_QUOTE = r"\\{0,7}[\"']"
_IS = rf"(?:{_QUOTE})? {{0,40}}(?:=>|[=:])[ \t]*+"
_NAMED = (
    r"(?P<name>[\w-]++)"
    rf"(?:(?P<is>{_IS})|(?P<tuple>(?<=key)[\"'], ?(?=b?[\"']))|(?:{_QUOTE})?(?=[\s,]))"
)
# The start of the next setting, which ends a value that has no quotes.
_FIELD = r"[A-Za-z_][\w.-]{0,60}(?:=(?!=|\s|$)|:(?:\s|$))|[A-Z][a-z][A-Za-z]{1,30}:"
_WORD = (
    rf"(?>\[redacted\]|<[A-Za-z _-]{{1,40}}>|\$[{{(]\w{{1,60}}[}})]|(?![,;&](?:{_FIELD}|--)"
    r"|;[A-Za-z ]{1,40}=|[\\\"')\]};,]{1,12}(?!\S)|\\{0,7}[\"')\]}]{1,12}[,:]|,\\{0,7}[\"'])\S)++"
)
_GOES_ON = rf"(?!{_FIELD}|--?[A-Za-z]|[-|&<>\\]{{1,2}}(?!\S)|[(\[{{]|2>|(?i:error|failed|exited|cannot)\b)"
_PHRASE = rf"{_WORD}(?>[,;]? {{1,2}}{_GOES_ON}{_WORD})*+"
# A quote that is still open at the end of its line was cut short, unless the next one ends a line too.
_QUOTED = (
    rf"(?:Some\(|SecretStr\(|[bu])?(?P<quote>{_QUOTE})(?P<quoted>"
    r"(?>(?!(?P=quote))[\s\S]){0,2000}+(?=(?P=quote),?(?:\n|$))"
    r"|(?>(?P=quote){2}(?=\w)|(?!(?P=quote))\\?.|(?P=quote)(?=\w))*+)(?P=quote)?"
)
_LIST = r"(?!\[redacted\])(?:\[\]string\{|\[|[({](?=[\"'][^\"'\n]{0,200}[\"'][,)}]))"
FLAG = r"--\w|-[A-Za-z]{1,3}$"
_BLOCK = r"(?:[|>][+-]?)? *+(?=\n)"
_BETWEEN_ITEMS = r"(?P<gap>[ \t,]*+\\?)(?P<newline>\r?\n)|[ \t,]*+"
_VARYING = r"\d+|DEBUG|INFO|WARN(?:ING)?|ERROR"
# A line that may be the rest of a list: quoted, or plain words that are indented or alone.
LONE_ITEM = (
    r"((?>(?:\S*\d\d:\d\d\S*|\d+-\S+|\[[^\]]*\]:?|\([^)]*\)|[A-Z]+:?|std(?:out|err)|\S+ +\|) ){0,8}+"
    r"(?P<indent>[ -]* )?)(?!File |[\"']?--)"
    r"(?:(?>[\"'][^\"']*+[\"'],? ?)++|\w[^\s:=(]*+=*+(?(indent)(?> [^\s:=()-][^\s:=()]*+)*+))(?=[]}),\\ ]*$)"
)

PAIR_NAME = r"(?i:(?:parameter|option|env|header)?_?(?:name|key))"
PAIR_VALUE = r"(?i:(?:parameter|option|env|header)?_?value)"
_PAIR_PART = (
    rf"(?<![\w-])(?:{PAIR_NAME}{_IS}(?:{_QUOTE})?(?P<name>[\w./-]++)"
    rf"|{PAIR_VALUE}{_IS}(?P<value>)(?:\"[^\"\n]{{0,500}}\"|'[^'\n]{{0,500}}')?)"
)
_NEXT_RECORD = r"[{}]|\), |(?<!\S)- [\"']?$"
# How many lines a name may be from its value.
REACH = 4

# A long unbroken run of letters and digits, which no word, path or model name has.
_RANDOM = r"(?=[A-Za-z]{0,99}\d)(?=\d{0,99}[A-Za-z])[A-Za-z\d]{16}"
# Such a value is a secret behind any hint of one, however the two are joined.
_HINTED = (
    r"(?i)((?:secret|passw(?:or)?d|pwd|_pw|token|key|auth(?:orization)?|bearer|credentials?|signature|login"
    r"|connection_string)(?:[_-][\w-]{0,30})?(?:[\s\"'\\=:,>(\[]|%2[02]|%3[AD]|\bis |\bb(?=[\"'])){1,24})"
    rf"(?=(?:\w{{1,12}}[_.-])?{_RANDOM})[\w+/=.~-]+"
)
# Where a token may start: also after an escaped line break or a percent-encoded character.
_START = r"(\b|\\[nrt]|%[\dA-F]{2})"
_HOST_AND_PORT = (
    r"\[[\da-f]*:|(?:localhost|[\w-]+\.[\w.-]+):\d{1,5}[/?#,;\"']|[\w-]+:(?:80|443|[3-9]\d{3})[/,\"']"
)
# Each keeps its first group and loses the rest of the match. For speed, it is tried only on text that holds
# one of its hints.
_LONG_RUN = "[run]"
_SHAPES = [
    (frozenset(hints.split(" ")), pattern)
    for hints, pattern in (
        # A key's id, with the secret if that follows it.
        ("akia asia", _START + r"(?:AKIA|ASIA)[A-Z0-9]{16}\b(?:[\s,:;\"']{1,6}[A-Za-z\d/+]{40}(?![\w/+]))?"),
        # The run of letters tells a token from a name such as `sk-learn-iris-endpoint-2024`.
        (
            "hf_ api_org_ ghp_ gho_ ghu_ ghs_ ghr_ github_pat_ b10_ k_live_",
            _START + r"(?:hf_|api_org_|gh[pousr]_|github_pat_|b10_|[sr]k_live_)"
            r"(?=\w{0,99}[A-Z0-9])(?=\w{0,99}?[A-Za-z\d]{16})\w{20,}",
        ),
        (
            "sk- xox glpat- nvapi- pypi-",
            _START + r"(?:sk-|xox[abprs]-|glpat-|nvapi-|pypi-(?=\w{50}))"
            r"(?=[\w-]{0,99}?(?:[A-Za-z\d]{16}|[A-Z][a-z\d]?[A-Z]))[\w-]{20,}",
        ),
        (":- :=", r"(\$\{\w{0,60}(?:KEY|TOKEN|SECRET|PASS|PASSWORD):[-=])(?![$\[])[^}\n]{1,500}(?=\})"),
        ("slack", r"(hooks\.slack\.com/\w+/)[\w/]+"),
        ("docker", r"(\bdocker login .{0,200}?-p )\S+"),
        ("</", r"(?i)(<\w{0,40}(?:password|token|secret\w{0,20})>)[^<\s]+(?=</)"),
        ("aiza", r"()\bAIza[\w-]{35}"),
        ("eyj", r"()(?<![\w-])eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]*"),
        (_LONG_RUN, r"()\b[A-Za-z0-9]{8}\.(?=[A-Za-z]*\d)[A-Za-z0-9]{32}\b"),
        (
            "bearer api-key basic",
            r"(?i)(\b(?:bearer|api-key|basic) )"
            rf"(?!--|(?:{_PLACEHOLDER})(?![\w.~+/=-]))(?=[\w.~+/-]*[\d_=.-]\w|\w{{20}})[\w.~+/=-]{{8,}}",
        ),
        (
            "authorization",
            r"(?i)(\bauthorization[\"']?\s?[=:]\s?[\"']?(?:bearer|api-key|basic|token) )"
            rf"(?!(?:{_PLACEHOLDER})(?![^\s\"'`,]))[^\s\"',]+",
        ),
        # A URL's password runs to the last `@` that starts no digest or git revision.
        (
            "@",
            rf"(://(?!{_HOST_AND_PORT})[^\s/:\"]{{0,200}}:)(?:(?!://|[\"'],)\S)+(?<!\.git)(?=@(?!sha256:))",
        ),
        # Go's and Oracle's connection strings.
        ("@tcp( @unix(", r"((?<![^\s\"'=])[\w.-]{1,100}:)(?!//)\S{1,500}(?=@(?:tcp|unix)\()"),
        ("oracle:", r"(\boracle:\w{1,10}:\w{1,100}/)\S{1,500}(?=@)"),
        (
            "sig credential token policy",
            r"(?i)((?:[?&,; ]|\\u0026)"
            r"(?:x-amz-|x-goog-)?(?:signature|sig|credential|security-token|policy)=)[^\s&\"',]+",
        ),
        # A caller may carry its key in any parameter, and a webhook has one in its path.
        ("? jsessionid", rf"([?&;][\w.-]{{1,40}}=)(?={_RANDOM})[\w%+/=.~-]+"),
        (
            "/token /key hook /services/ /bot",
            r"(/(?:(?:token|key|(?:web)?hook|service)s?/(?:[A-Z\d]{1,20}/){0,2}|bot\d{5,12}:))"
            rf"(?=[\w-]{{0,40}}?{_RANDOM})[\w-]+",
        ),
        ("@", r"(https?://)[\w-]{20,200}(?=@)"),
        (
            "_key _pat _auth",
            r"(\b[A-Z][A-Z\d_]{0,60}_(?:KEY|PAT|AUTH)=[\"']?)(?=[\w+=-]{0,100}\d)[\w+=-]{12,}",
        ),
        ("cookie", r"(?i)(\bcookie[\"']?: ?[\"']?)[\w.-]{1,100}=[^\"']+"),
        ("curl", r"(\bcurl .{0,200}?(?:-u|--user) [\"']?[^\s:]{1,100}:)[^\s\"']+"),
        # A line of a private key's body, apart from its heading.
        (_LONG_RUN, r"(^|\s)(?=\S{0,63}[A-Z])(?=\S{0,63}[a-z])(?=\S{0,63}\d)[A-Za-z\d+/]{64}$"),
        ("-----begin", r"(?s)(-----BEGIN [A-Z ]*PRIVATE KEY-----).*"),
    )
]
_SHAPE_HINTS = frozenset(hint for hints, _ in _SHAPES for hint in hints)
# What is not ASCII is encoded as "?", and may be a digit.
_ALPHANUMERIC, _BASE64 = (
    bytes(ord("a" if chr(code).isalnum() or chr(code) in others else " ") for code in range(256))
    for others in ("?", "?+/")
)


def redact(text: str) -> str:
    return without_hinted(_without_named(without_shapes(text)))


def redact_lines(lines: Sequence[str]) -> list[str]:
    """Consecutive lines, where one may name the secret that another holds."""
    text = "\n".join(without_shapes(line.replace("\n", " ")) for line in lines)
    return [without_hinted(line) for line in _without_named(text).split("\n")] if lines else []


def may_hold_a_token(text: str) -> bool:
    return "://" in text or _holds_a_random_word(text)


def _holds_a_random_word(text: str) -> bool:
    runs = compiled(r"[A-Za-z\d]{16,}").findall(text) if _has_a_run(text, 16, _ALPHANUMERIC) else ()
    return any(map(compiled(_RANDOM).search, runs))


def _has_a_run(text: str, length: int, alphabet: bytes) -> bool:
    return b"a" * length in text.encode("ascii", "replace").translate(alphabet)


@cache
def compiled(pattern: str) -> re.Pattern[str]:
    return re.compile(pattern)


@lru_cache(maxsize=2**14)
def without_shapes(text: str) -> str:
    found = words_in(text, _SHAPE_HINTS) + [_LONG_RUN] * _has_a_run(text, 32, _BASE64)
    for hints, shape in _SHAPES if found else ():
        if not hints.isdisjoint(found):
            text = compiled(shape).sub(rf"\g<1>{REDACTED}", text)
    return text


@lru_cache(maxsize=2**14)
def without_hinted(text: str) -> str:
    if _holds_a_random_word(text) and words_in(text, _HINTS):
        return compiled(_HINTED).sub(rf"\g<1>{REDACTED}", text)
    return text


def _without_named(text: str) -> str:
    lowered = text.lower()
    if "value" in lowered and ("name" in lowered or "key" in lowered):
        text = _without(text, _paired_values(text))
    return _without(text, _assigned_values(text))


def _without(text: str, spans: Iterable[_Span]) -> str:
    parts, position = [], 0
    for start, end in spans:
        if not compiled(NO_VALUE).fullmatch(text, start, end):
            parts += [text[position:start], "\n".join([REDACTED] * (text.count("\n", start, end) + 1))]
            position = end
    return "".join([*parts, text[position:]])


def is_secret(name: str, pattern: str = _SECRET_SETTING) -> bool:
    return bool(name and compiled(pattern).search(name) and not compiled(_HARMLESS_NAME).search(name))


def takes_many(flag: str) -> bool:
    return flag.lower().endswith(("key", "s"))


def _paired_values(text: str) -> Iterator[_Span]:
    """A `value:` belongs to the `name:` next to it in its own record, or failing that to either neighbour."""
    parts, reached = list(compiled(_PAIR_PART).finditer(text)), 0
    for index, part in enumerate(parts):
        if part["name"] or part.start() < reached:
            continue
        near = [
            (other["name"], text[min(part.end(), other.end()) : max(part.start(), other.start())])
            for other in parts[max(index - 1, 0) : index + 2]
            if other["name"]
        ]
        near = [(name, between) for name, between in near if between.count("\n") <= REACH]
        own = [(name, between) for name, between in near if not compiled(_NEXT_RECORD).search(between)]
        if any(is_secret(name) for name, _ in own or near):
            for span in _values(text, part.end("value"), _PHRASE):
                reached = span[1]
                yield span


def _assigned_values(text: str) -> Iterator[_Span]:
    position = 0
    for start in _starts_of_secret_names(text):
        if start >= position and (found := compiled(_NAMED).match(text, start)):
            position = found.end()
            for span in _values_of(found):
                position = span[1]
                yield span


def _starts_of_secret_names(text: str) -> Iterator[int]:
    offset = 0
    for line in text.split("\n"):
        yield from (offset + start for start in _secret_names_in(line))
        offset += len(line) + 1


@lru_cache(maxsize=2**14)
def _secret_names_in(line: str) -> tuple[int, ...]:
    """Remembered, as one line is in the context of many."""
    if not words_in(line, _MENTIONS):
        return ()
    return tuple(name.start() for name in compiled(r"[\w-]+").finditer(line) if _names_a_secret(name[0]))


@lru_cache(maxsize=2**14)
def _names_a_secret(name: str) -> bool:
    return any(word in name.lower() for word in _MENTIONS) and is_secret(name, SECRET_IN_TEXT)


def _values_of(found: re.Match[str]) -> Iterable[_Span]:
    text, name, position = found.string, found["name"], found.end()
    bare = _PHRASE if compiled(_PHRASE_NAME).search(name) else _WORD
    if found["is"] or (found["tuple"] and not name.startswith("--")):
        if _is_no_setting(found):
            return ()
        # In `PASSWORD=x vllm serve --port 80`, the other words are a command.
        is_prefix = found["is"] == "=" and compiled(r"\S{1,200}+(?: [\w./:-]++){1,4}? --").match(
            text, position
        )
        return _values(text, position, _WORD if is_prefix and name.isupper() else bare)
    if name.startswith("--") and not compiled(r" (?:to|or|and|is|was|must|flag|option) ").match(
        text, position
    ):
        return islice(_items(text, position, bare), None if takes_many(name) else 1)
    # Go prints a struct as `{NAME value nil}`.
    is_struct = name.isupper() and text.endswith("{", 0, found.start())
    return _values(text, position + 1, _PHRASE) if is_struct else ()


def _is_no_setting(found: re.Match[str]) -> bool:
    """Tells "invalid token: expected a value", an image's tag and the working folder from a secret."""
    text, name, sign = found.string, found["name"], found["is"] or "'"
    before, after = text[max(found.start() - 2, 0) : found.start()], text[found.end() : found.end() + 100]
    if name in ("PWD", "OLDPWD"):
        return ";" not in before and after.lstrip("\"'").startswith("/")
    if name.lower().endswith("token_id") and compiled(r"\[?\d{1,7}\b").match(after):
        return True
    if sign == ":" and compiled(r"(?:[\w.]/|\d:)$").match(before):
        return True
    if "=" in sign or sign[0] in "\\\"'" or compiled(r"(?i)[_-]|passw|pwd|key|[a-z]pass").search(name):
        return False
    return not compiled(r"[\"']?(?=\S*\d)\S{12}").match(after)


def _values(text: str, position: int, bare: str) -> Iterable[_Span]:
    """What a name is set to: one value, or a list in brackets or on the lines below."""
    if opening := compiled(f"{_LIST}|{_BLOCK}").match(text, position):
        return _items(text, opening.end(), _WORD)
    # A connection string's braces, or Go's empty field.
    if found := compiled(r"(?<==)\{[^\n\"']{1,200}?\}(?=;|\s|$)|(?=[{]|ValueFrom:)").match(text, position):
        return [found.span()]
    found = compiled(f"{_QUOTED}|{bare}").match(text, position)
    return [found.span("quoted" if found["quote"] else 0)] if found else []


def _items(text: str, position: int, bare: str) -> Iterator[_Span]:
    """The items of a list or a command from here on, up to its end or the next flag."""
    is_first, margin = True, None
    while between := compiled(_BETWEEN_ITEMS).match(text, position):
        position, pattern = between.end(), bare
        if between["newline"]:
            position, indent = _next_line(text, position)
            if not between["gap"].strip():
                # Only the layout says that the list goes on, and only its first item may hold spaces.
                pattern = rf"(?:{_PHRASE if is_first and indent else _WORD})(?=\]?,?(?: +#.*)?\r?(?:\n|$))"
                if not is_first and indent != margin:
                    return
            margin = indent
        start = (
            rf"(?!--|-[A-Za-z]{{1,3}}\b|[]{{}}]|{_FIELD})" if is_first else rf"(?=\[red|{_GOES_ON})(?![]}}#])"
        )
        found = compiled(f"{start}(?:{_QUOTED}|{pattern})").match(text, position)
        if not found or compiled(FLAG).match(found["quoted"] or ""):
            return
        position, is_first = found.end(), False
        if found["quote"] and text.startswith(":", position):
            return
        yield found.span("quoted" if found["quote"] else 0)


def _next_line(text: str, start: int) -> tuple[int, str]:
    """Where the line's content starts, past the logger's prefix that the line above has too; its indent."""
    above = text[text.rfind("\n", 0, start - 1) + 1 : start].split()[:-1]
    varying, end = compiled(_VARYING), start
    for word in above:
        found = compiled(r" *+(\S++)(?= +\S)").match(text, end)
        if not found or varying.sub("", found[1]) != varying.sub("", word):
            break
        end = found.end()
        start = start if word == "-" else end
    margin = compiled(r"(?:(?<=\S) )?((?> *+-(?= ))*+ *+)").match(text, start)
    return (margin.end(), margin[1]) if margin else (start, "")
