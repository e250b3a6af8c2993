"""HTTP calls with a writing method or a body."""

from __future__ import annotations

from urllib.parse import urlsplit

from handoffs.rules.effects.effect import Effect, is_literal
from handoffs.rules.shell import Command
from handoffs.rules.shell.options import Arguments

_READING = ("GET", "HEAD", "OPTIONS", "TRACE", "PROPFIND")
_CURL_DATA = "-d --data --data-raw --data-binary --data-ascii --data-urlencode --json"
_CURL_UPLOADS = "-F --form --form-string -T --upload-file"
_CURL_DETOURS = "-x --proxy --resolve --connect-to --socks5 --socks5-hostname"
_CURL_VALUED = (
    f"{_CURL_DATA} {_CURL_UPLOADS} {_CURL_DETOURS} -X --request --url -H --header -o --output -u --user -w --write-out "
    "-A --user-agent -b --cookie -c --cookie-jar -e --referer -m --max-time --connect-timeout -K --config -D -E -r -C "
    "--dump-header --cert --key --cacert --capath --range --retry --retry-delay --retry-max-time --max-redirs -U -Y -y "
    "--limit-rate --unix-socket --oauth2-bearer --aws-sigv4 --noproxy --proto --output-dir --url-query --mail-from -z "
    "--mail-rcpt --interface --stderr --trace --trace-ascii --netrc-file --max-filesize --proxy-user --variable"
)
_WGET_BODIES = "--post-data --post-file --body-data --body-file"
_WGET_VALUED = (
    f"{_WGET_BODIES} --method --header -O --output-document -o --output-file -P -T --timeout -t --tries -U "
    "--user-agent --user --password -e -a -i -w"
)
_HTTPIE_VALUED = (
    "-a --auth -A --auth-type -o --output -p --print --session --timeout --verify --raw --pretty -s --style"
)


def curl(command: Command) -> list[Effect]:
    effects, start = [], 1
    for at, word in enumerate([*command.words, "--next"]):
        if word in ("--next", "-:"):
            effects += _transfer(Arguments(command.words[start:at], _CURL_VALUED))
            start = at + 1
    return effects


def _transfer(given: Arguments) -> list[Effect]:
    if given.has("--help -h --version -V --manual"):
        return []
    if given.has("--mail-rcpt"):
        return [Effect("mail.send")]
    has_body = given.has(_CURL_UPLOADS) or (given.has(_CURL_DATA) and not given.has("-G --get"))
    effects = _writes(given.last("-X --request"), has_body, [*given.operands, *given.values("--url")])
    if effects and given.has(_CURL_DETOURS):
        effects = [Effect("http.write")]
    for effect in effects:
        # After a redirect or a retry, a refusal may be the second request's.
        effect.times = None if given.has("-L --location --retry") else effect.times
    return effects


def wget(command: Command) -> list[Effect]:
    given = Arguments(command.words[1:], _WGET_VALUED)
    return [] if given.has("--help -h") else _writes(given.last("--method"), given.has(_WGET_BODIES), given.operands)


def httpie(command: Command) -> list[Effect]:
    given = Arguments(command.words[1:], _HTTPIE_VALUED)
    operands = given.operands
    if not operands or given.has("--help --offline --version"):
        return []
    named = len(operands) > 1 and operands[0].isalpha() and operands[0] != "localhost"
    method, address, *items = operands if named else ["", *operands]
    fed = command.stdin is not None and not given.has("-I --ignore-stdin")
    has_body = fed or given.has("--raw") or any(map(_is_data, items))
    return _writes(method, has_body, [f"localhost{address}" if address.startswith(":") else address])


def _is_data(item: str) -> bool:
    """`name=value`, `name:=json` or `name@file`, but neither `name==query` nor `Header:value`."""
    first = next((at for at, char in enumerate(item) if char in "=:@"), len(item))
    return item.startswith(("=", ":=", "@"), first) and not item.startswith("==", first)


def _writes(method: str, has_body: bool, addresses: list[str]) -> list[Effect]:
    if method.upper() in _READING or not (method or has_body):
        return []
    # The value of an option that is not known here looks like an address too.
    whole = [address for address in addresses if "://" in address or not is_literal(address)]
    return [_write_to(address) for address in whole or addresses or [""]]


def _write_to(address: str) -> Effect:
    try:
        parts = urlsplit(address if "://" in address else f"//{address}")
    except ValueError:
        return Effect("http.write")
    host = parts.hostname or ""
    if _is_loopback(host):
        port = parts.netloc.rpartition("@")[2].rpartition("]")[2].partition(":")[2]
        return Effect("http.local", f"localhost:{port or 80}{parts.path.rstrip('/')}")
    # Two paths on one host may be two ways to one deed.
    return Effect("http.write", host.removeprefix("www."))


def _is_loopback(host: str) -> bool:
    numbered = host.startswith("127.") and host.replace(".", "").isdigit()
    return numbered or host in ("localhost", "::1", "0.0.0.0") or host.endswith(".localhost")
