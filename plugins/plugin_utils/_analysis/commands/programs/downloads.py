"""Programs that fetch a URL."""

from __future__ import annotations

import posixpath
import re

from .. import limits, urls
from ..call import Call
from ..options import Options
from ..text import as_written, joined
from .registry import handles

_CURL_SENDS = (
    "-d --data --data-binary --data-raw --data-ascii --form-string --data-urlencode --json -F --form -T --upload-file"
)
_CURL_VALUED = (
    f"{_CURL_SENDS} -o --output -H --header -X --request -u --user -w --write-out -m --max-time -A --user-agent -e -x"
    " --proxy --noproxy -b -c -D --dump-header -E -K -r -C -U --connect-timeout --retry --retry-delay --retry-max-time"
    " --cacert --capath --cert --key --resolve --connect-to --interface --unix-socket --proto --url --output-dir"
    " --max-redirs --limit-rate --tls-max --ciphers --local-port --cookie --cookie-jar --referer --range --trace"
)
_WGET_VALUED = "-O --output-document -o -a -P --directory-prefix -T --timeout -t --tries -U --header -e -i --post-data"
_INSTALLER_HOST = re.compile(r"\w+://(?:get|install|sh|setup)\.")
_CLIENT = re.compile(
    r"\b(?:url(?:open|retrieve)|(?:requests|httpx|https?)\.get|fetch|file_get_contents|URI\.open)\(|LWP|HTTP::Tiny|Net::HTTP"
)
_EVALUATES = re.compile(r"(?<![\w.])(?:exec|eval)[( ]")


def _fetch(call: Call, addresses: list[str], outputs: list[str], *, sends: bool, unchecked: bool, local: bool) -> None:
    files = [name for name in outputs if name not in ("-", "/dev/null")]
    for address in addresses:
        kept = bool(_INSTALLER_HOST.match(address))
        if not local and urls.is_source(address, kept=kept, sends=sends) and "://" in address:
            call.url(address if "://" in as_written(address) else str(address))
        if unchecked:
            call.act("bypass_trust", address)
        if files:
            call.act("download", address)
    sources = [call.flow.fetch(url) for url in _urls(addresses)]
    for name in files:
        call.write(name, None)
    for index, name in enumerate(outputs or ["-"]):
        call.flow.send(sources[index : index + 1] if len(outputs) == len(sources) else sources, name)
    if not files:
        call.reads_if(not sends)


def _urls(addresses: list[str]) -> list[str]:
    """An operand without a scheme is a URL only if no other is: it may be the value of an option that is not known."""
    return [it for it in addresses if "://" in it] or [it if it[:1] in "$`" else f"http://{it}" for it in addresses]


def _named_by(addresses: list[str], folder: str | None) -> list[str]:
    return [
        posixpath.join(folder or "", posixpath.basename(url.partition("?")[0]) or "index.html") for url in addresses
    ]


@handles("curl")
def curl(call: Call) -> None:
    options = Options(call.arguments, _CURL_VALUED)
    addresses, outputs = options.operands + options.values("--url"), options.values("-o --output")
    if options.has("-O --remote-name --remote-name-all"):
        outputs += _named_by(addresses, options.value("--output-dir"))
    sends = options.has(f"{_CURL_SENDS} -K --config") or options.value("-X --request") not in (None, "GET", "HEAD")
    local = options.has("--resolve --connect-to --unix-socket")
    _fetch(call, addresses, outputs, sends=sends, unchecked=options.has("-k --insecure"), local=local)
    for name in options.values("-D --dump-header -c --cookie-jar --trace"):
        if name != "-":
            call.write(name, None)


@handles("wget wget2 uclient-fetch fetch")
def wget(call: Call) -> None:
    options = Options(call.arguments, _WGET_VALUED)
    outputs = options.values("-o" if call.program == "fetch" else "-O --output-document")
    if not outputs and not options.has("--spider -s"):
        outputs = _named_by(options.operands, options.value("-P --directory-prefix"))
    sends = options.has("--post-data --post-file --method --body-data")
    unchecked = options.has("--no-check-certificate --no-verify-peer")
    _fetch(call, options.operands, outputs, sends=sends, unchecked=unchecked, local=False)
    for name in options.values("-o -a") if call.program == "wget" else []:
        call.write(name, None)


def fetch_in_program(call: Call, program: str) -> None:
    """A program in another language is not followed. One that calls an HTTP client fetches the URLs that it spells."""
    if "://" not in program or not _CLIENT.search(program):
        return
    for url in urls.find(program)[: limits.LOOP_VALUES]:
        source = call.flow.use_url("run", url) if _EVALUATES.search(program) else call.flow.fetch(url)
        saved = re.search(rf"""{re.escape(url)}["'],\s*(?:filename=)?["']([^"'\n]+)["']""", program)
        call.flow.send([source], saved[1] if saved else "-")


@handles("git")
def git(call: Call) -> None:
    options = Options(call.arguments, "-C -c -b --branch --depth -m -o")
    verb, *operands = options.operands or ["status"]
    unverified = re.search(r"(?i)sslverify[= ](?:false|0)", " ".join(call.arguments))
    if unverified or "GIT_SSL_NO_VERIFY" in call.scope.variables:
        call.act("bypass_trust", joined(operands[:1]) or "git")
    if verb in ("clone", "ls-remote", "fetch", "pull", "submodule", "remote"):
        call.urls_in(joined(operands, " "))
    if verb == "clone" and operands:
        call.act("download", operands[0])
        name = posixpath.basename(operands[0].rstrip("/")).removesuffix(".git")
        folder = operands[1] if operands[1:] else name
        call.made_folder(folder, fails_if_present=True)
        if "://" in operands[0] and not operands[0].startswith("file:"):
            call.flow.send([call.flow.use_url("unpack", operands[0])], folder)
    else:
        queries = ("status", "log", "diff", "show", "rev-parse", "ls-files", "ls-remote", "describe", "blame")
        call.reads_if(verb in queries and not options.has("--output -c"))
