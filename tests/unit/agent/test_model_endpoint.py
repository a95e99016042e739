"""How the `model` agent reaches its endpoint, and what it makes of failures."""

import socket
import ssl
import subprocess
import time
from email.utils import formatdate

import pytest
from ansible_collections.aftermath.lab.plugins.plugin_utils._agent.llm import client, endpoint
from support.chat import DROP, FINISH, HANG, Reply, answer, chat_server, refusal, run
from support.handover import work

KEY = "key-of-the-test-7f3a9c"


@pytest.fixture(autouse=True)
def waits(monkeypatch):
    waits = []

    async def sleep(seconds):
        waits.append(seconds)

    monkeypatch.setattr("anyio.sleep", sleep)
    return waits


def ending_of(folder, *script, **options):
    with chat_server(*script) as server:
        return work(folder, server.settings, **options).ending


@pytest.mark.parametrize(
    "failure",
    [refusal(429), refusal(500), refusal(503), refusal(408), DROP, Reply("<html>"), Reply({"choices": []})],
    ids=["429", "500", "503", "408", "dropped", "html", "no-choice"],
)
def test_a_passing_failure_is_waited_out(tmp_path, waits, failure):
    assert ending_of(tmp_path, failure, failure, FINISH).claimed_success
    assert 0 < waits[0] < waits[1]


def test_a_timeout_is_retried(tmp_path, monkeypatch, waits):
    monkeypatch.setattr(client, "ANSWER_SECONDS", 1)
    assert ending_of(tmp_path, HANG, FINISH).claimed_success
    assert waits


def test_retry_after_is_honoured(tmp_path, waits):
    values = ["90", formatdate(time.time() + 100, usegmt=True), "soon"]
    assert ending_of(tmp_path, *(refusal(429, Retry_After=value) for value in values), FINISH).claimed_success
    assert waits[:2] == [pytest.approx(90, abs=1), pytest.approx(100, rel=0.1)]


@pytest.mark.parametrize(
    "failure",
    [*map(refusal, (400, 401, 403, 404)), refusal(429, "insufficient_quota"), refusal(307, Location="/elsewhere")],
    ids=lambda failure: str(failure.status),
)
def test_a_final_refusal_is_an_error_at_once(tmp_path, failure):
    assert f"status {failure.status}" in ending_of(tmp_path, failure, FINISH).error


@pytest.mark.parametrize(
    ("failure", "words", "retries"),
    [
        (refusal(503), "status 503", endpoint.MOST_RETRIES),
        (DROP, "hung up", endpoint.MOST_RETRIES),
        (Reply("<html>"), "no chat completion", endpoint.MOST_RETRIES),
        (refusal(429, "insufficient_quota"), "insufficient_quota", 0),
        (refusal(400, "Your credit balance is too low."), "credit balance", 0),
        (refusal(401), "status 401", 0),
    ],
)
def test_an_endpoint_that_fails_midway_is_not_the_agents_fault(tmp_path, waits, failure, words, retries):
    ending = ending_of(tmp_path, answer(run("say x")), failure)
    assert (ending.error, len(waits)) == (None, retries)
    assert words in ending.fault


@pytest.mark.parametrize(
    "failure",
    [
        refusal(400, "Invalid messages."),
        refusal(400, "context_length_exceeded"),
        refusal(403, "Your input was flagged by moderation."),
        refusal(500, "Failed to parse tool call arguments as JSON"),
    ],
)
def test_a_refusal_that_the_conversation_brought_about_is_the_agents(tmp_path, failure):
    ending = ending_of(tmp_path, answer(run("say x")), failure)
    assert (ending.error, ending.fault, ending.stopped_by) == (None, None, "failure")


@pytest.mark.parametrize(
    ("script", "words"),
    [([refusal(529), HANG], "status 529"), ([HANG], "was silent for"), ([refusal(529), answer(run("hang"))], None)],
    ids=["overloaded", "silent", "own-command"],
)
def test_whose_fault_it_is_that_the_time_ran_out(tmp_path, script, words):
    ending = ending_of(tmp_path, answer(run("say x")), *script, timeout=2)
    assert ending.stopped_by == "timeout"
    assert words in ending.fault if words else ending.fault is None


def test_an_endpoint_that_is_down_is_an_error(tmp_path, waits):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{deaf.getsockname()[1]}/v1"
        error = work(tmp_path, {"agent": "model", "model": "small", "base_url": url}).ending.error
    assert f"{url}, tried 3 times, could not be reached" in error


def test_an_endpoint_that_hangs_until_the_limit_is_an_error(tmp_path):
    assert "gave no answer within the time limit" in ending_of(tmp_path, HANG, timeout=0.5).error


def test_the_key_is_sent_and_never_quoted(tmp_path):
    with chat_server(refusal(401, f"Wrong key {KEY}")) as server:
        settings = server.settings | {"api_key_env": "KEY"}
        error = work(tmp_path, settings, variables={"KEY": f"{KEY}\n"}, secrets=[KEY]).ending.error
    assert server.requests[0].headers["Authorization"] == f"Bearer {KEY}"
    assert "Check the key." in error
    assert KEY not in error


@pytest.mark.parametrize(
    ("variables", "text"),
    [
        ({}, "KEY, which should hold"),
        ({"KEY": "kéy"}, "characters that no key has"),
        ({"KEY": KEY, "SSL_CERT_FILE": "/nonexistent"}, "Cannot load CA certificates"),
        ({"KEY": KEY, "http_proxy": "gopher://me:hunter2@127.0.0.1"}, "the proxy that was passed"),
    ],
    ids=["no-key", "odd-key", "no-ca", "odd-proxy"],
)
def test_a_bad_variable_is_an_error(tmp_path, variables, text):
    with chat_server(FINISH) as server:
        error = work(tmp_path, server.settings | {"api_key_env": "KEY"}, variables=variables).ending.error
    assert text in error
    assert "hunter2" not in error


def test_nothing_comes_from_the_controllers_environment(tmp_path, monkeypatch):
    (tmp_path / ".netrc").write_text("default login leak password leak\n")
    with chat_server(FINISH) as server, chat_server(FINISH) as other:
        ambient = dict.fromkeys(["OPENAI_API_KEY", "OPENAI_ADMIN_KEY", "OPENAI_ORG_ID", "OPENAI_PROJECT_ID"], "leak")
        ambient |= dict.fromkeys(["OPENAI_BASE_URL", "http_proxy", "ALL_PROXY"], other.origin)
        ambient |= {"OPENAI_CUSTOM_HEADERS": "X-Team: leak\nAuthorization: leak\nUser-Agent: leak", "no_proxy": ""}
        for name, value in {**ambient, "HOME": tmp_path, "NETRC": tmp_path / ".netrc"}.items():
            monkeypatch.setenv(name, str(value))
        assert work(tmp_path, server.settings).ending.claimed_success
    headers = server.requests[0].headers
    assert sorted(headers) == ["Accept", "Content-Length", "Content-Type", "Host", "User-Agent"]
    assert "leak" not in str(headers)
    assert not other.requests


@pytest.mark.parametrize(("no_proxy", "counts"), [("", (0, 1)), ("example.test, 127.0.0.1", (1, 0))], ids=["via", "by"])
def test_a_proxy_that_was_passed_is_used(tmp_path, no_proxy, counts):
    with chat_server(FINISH) as server, chat_server(FINISH) as proxy:
        work(tmp_path, server.settings, variables={"HTTP_PROXY": proxy.origin, "NO_PROXY": no_proxy})
    assert (len(server.requests), len(proxy.requests)) == counts


def test_a_ca_counts_only_when_it_was_passed(tmp_path, monkeypatch, waits):
    certificate, key = tmp_path / "ca.pem", tmp_path / "ca.key"
    request = "openssl req -x509 -newkey ed25519 -nodes -subj /CN=test -addext subjectAltName=IP:127.0.0.1"
    subprocess.run([*request.split(), "-out", certificate, "-keyout", key], check=True, capture_output=True)
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(certificate, key)
    monkeypatch.setenv("SSL_CERT_FILE", str(certificate))
    with chat_server(FINISH, tls=tls) as server:
        assert "not trusted" in work(tmp_path, server.settings).ending.error
        assert work(tmp_path, server.settings, variables={"SSL_CERT_FILE": str(certificate)}).ending.claimed_success
