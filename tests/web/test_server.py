import signal
import socket
import sys
from urllib.parse import urlsplit

import httpx
import pytest

from support import ROOT, run


@pytest.fixture(scope="module")
def client(address):
    with httpx.Client(base_url=address, trust_env=False) as client:
        yield client


@pytest.mark.parametrize(
    ("file", "kind"),
    [("", "text/html"), ("page.js", "javascript"), ("page.css", "text/css"), ("answer", "json")],
)
def test_responses_have_a_type_and_allow_nothing_from_elsewhere(client, file, kind):
    response = client.get(file)
    assert response.status_code == 200
    assert kind in response.headers["content-type"]
    assert "default-src 'self'" in response.headers["content-security-policy"]


def test_types_do_not_come_from_the_systems_registry(serving):
    types = {
        "html": "text/html",
        "css": "text/css",
        "js": "text/javascript",
        "svg": "image/svg+xml",
    }
    script = f"""
import mimetypes, runpy
for suffix in {list(types)}:
    mimetypes.add_type("text/plain", "." + suffix)
runpy.run_module("knightfast", run_name="__main__")
"""
    names = [file.name for file in (ROOT / "src/knightfast/_web/static").glob("[!.]*")]
    with serving(launch=("-c", script)) as (_, url), httpx.Client(trust_env=False) as browser:
        served = {name: browser.get(url + name).headers["content-type"] for name in names}
    assert "page.js" in served
    for name, kind in served.items():
        assert kind.split(";")[0] == types[name.split(".")[-1]]


@pytest.mark.parametrize("route", ["", "page.js", "answer"])
@pytest.mark.parametrize(
    "host", ["example.com", "localhost.example.com:8000", "127.0.0.1.example", "notlocalhost", ""]
)
def test_a_foreign_host_is_refused(client, route, host):
    response = client.get(route, headers={"Host": host})
    assert response.status_code == 400
    assert "127.0.0.1 or localhost" in response.text


@pytest.mark.parametrize("host", ["127.0.0.1", "localhost:9000", "LocalHost", "[::1]:8000"])
def test_this_machines_names_are_answered_on_any_port(client, host):
    assert client.get("answer", headers={"Host": host}).status_code == 200


def test_an_unknown_file_is_not_found(client):
    assert client.get("server.py").status_code == 404


@pytest.mark.parametrize("route", ["", "answer"])
def test_a_long_question_is_refused(client, route):
    response = client.get(route, params={"walk": "8" * 5000})
    assert (response.status_code, "over 4,096" in response.text) == (414, True)


@pytest.mark.parametrize(("length", "status"), [(9 * 65536, b"200"), (1_000_000, b"414")])
def test_an_address_has_room_for_the_longest_game(client, length, status):
    with socket.create_connection((client.base_url.host, client.base_url.port)) as connection:
        connection.sendall(b"GET /?fen=" + b"8" * length + b" HTTP/1.1\r\nHost: localhost\r\n\r\n")
        assert connection.recv(12) == b"HTTP/1.1 " + status


@pytest.mark.parametrize("header", ["Content-Length: 100000000", "Transfer-Encoding: chunked"])
def test_a_body_is_refused_before_it_is_sent(client, header):
    with socket.create_connection((client.base_url.host, client.base_url.port)) as connection:
        connection.sendall(f"POST /answer HTTP/1.1\r\nHost: localhost\r\n{header}\r\n\r\n".encode())
        assert connection.recv(12) == b"HTTP/1.1 413"


def test_a_port_in_use_is_one_line(command):
    with socket.create_server(("127.0.0.1", 0)) as other:
        port = other.getsockname()[1]
        status, out, err = command("serve", "--port", port)
    assert (status, out, err.count("\n")) == (2, "", 1)
    assert f"port {port}: it is in use; choose another with --port" in err


@pytest.mark.parametrize("port", ["-1", "65536", "http"])
def test_a_bad_port_is_one_line(command, port):
    status, out, err = command("serve", "--port", port)
    assert (status, out, err.count("\n")) == (2, "", 1)
    assert "--port" in err


def test_a_missing_extra_is_named(command, monkeypatch):
    monkeypatch.setitem(sys.modules, "uvicorn", None)
    monkeypatch.delitem(sys.modules, "knightfast._web.server", raising=False)
    status, _, err = command("serve", "--port", 0)
    assert status == 2
    assert "[web]" in err


def test_the_command_loads_no_server_until_it_serves():
    script = "import sys, knightfast._cli.main; print({'starlette', 'uvicorn'} & set(sys.modules))"
    assert run(sys.executable, "-c", script) == "set()\n"


@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals")
def test_ctrl_c_stops_it_quietly_and_frees_the_port(serving):
    with serving() as (process, url), httpx.Client(trust_env=False) as browser:
        browser.get(url).raise_for_status()
        process.send_signal(signal.SIGINT)
        assert process.communicate() == ("", "knightfast: interrupted\n")
        assert process.returncode == 130
    with serving(urlsplit(url).port) as (_, again):
        assert again == url
