import re
import shutil
import signal
import socket
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread
from types import SimpleNamespace

import httpx
import psutil
import pytest
from starlette.responses import Response
from starlette.testclient import TestClient

from sfdetect.web.guards import Access, Guard
from sfdetect.web.server import Server, reachable_at

TOKEN = "a-token-for+the/tests="
BEARER = {"Authorization": f"Bearer {TOKEN}"}
PATHS = [
    ("GET", "/"),
    ("GET", "/docs"),
    ("GET", "/openapi.json"),
    ("GET", "/health"),
    ("GET", "/static/review.js"),
    ("GET", "/missing"),
    ("POST", "/predict"),
    ("POST", "/review/messages/next"),
    ("POST", "/review/retraining"),
]


@pytest.fixture(scope="module")
def server(demo):
    with Server(demo, model="cnn", token=TOKEN, names=["Tagger.example"]).start() as server:
        yield server


@pytest.fixture(scope="module")
def client(server):
    with httpx.Client(base_url=f"http://127.0.0.1:{server.port}", trust_env=False) as client:
        yield client


def test_the_link_is_on_loopback_and_opens_the_page(server, client):
    (link,) = server.links()
    assert (server.address, server.is_private) == ("127.0.0.1", True)
    assert "Retrain" in client.get(link).text


@pytest.mark.parametrize(("method", "path"), PATHS)
def test_every_path_needs_the_token(server, client, method, path):
    client.get(server.links()[0])  # An earlier visit leaves nothing that lets a request in.
    for attempt in (
        {},
        {"params": {"token": TOKEN[:-1]}},
        {"params": {"token": "ማይ"}},
        {"headers": {"Authorization": "Bearer"}},
        {"headers": {"Authorization": f"Basic {TOKEN}"}},
    ):
        reply = client.request(method, path, **attempt)
        assert (reply.status_code, TOKEN in reply.text) == (401, False)


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({}, 200),
        ({"Host": "LOCALHOST:9"}, 200),
        ({"Host": "tagger.example", "Origin": "https://tagger.example"}, 200),
        ({"Host": "other.example"}, 403),
        ({"Host": "127.0.0.1.other.example"}, 403),
        ({"Host": "[broken"}, 403),
        ({"Origin": "https://other.example"}, 403),
        ({"Origin": "http://127.0.0.1:9"}, 403),
        ({"Origin": "null"}, 403),
        ({"Sec-Fetch-Site": "same-site"}, 403),
        ({"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "document"}, 403),
    ],
)
def test_other_sites_and_hosts_are_refused_even_with_the_token(client, headers, status):
    reply = client.post("/predict", json={"texts": []}, headers=BEARER | headers)
    assert reply.status_code == status


@pytest.mark.parametrize(
    ("host", "status"), [("192.0.2.7:8000", 200), ("192.0.2.8:8000", 403), ("localhost", 403)]
)
def test_on_a_network_the_host_must_be_the_address_that_was_reached(host, status):
    # The test client calls the guard directly, with no socket.
    client = TestClient(Guard(Response(), Access(TOKEN)), "http://192.0.2.7:8000")
    assert client.get("/", headers=BEARER | {"Host": host}).status_code == status


def test_links_for_all_addresses_put_the_network_first(monkeypatch):
    cards = {"lo": "127.0.0.1", "wifi": "192.0.2.7", "off": "192.0.2.9", "cable": "169.254.3.4"}
    addresses = {n: [SimpleNamespace(family=socket.AF_INET, address=a)] for n, a in cards.items()}
    states = {name: SimpleNamespace(isup=name != "off") for name in cards}
    monkeypatch.setattr(psutil, "net_if_addrs", lambda: addresses)
    monkeypatch.setattr(psutil, "net_if_stats", lambda: states)
    assert reachable_at("0.0.0.0") == ["192.0.2.7", "127.0.0.1"]


@pytest.mark.parametrize("headers", [BEARER, {}])
def test_replies_are_not_kept_or_framed_and_load_nothing_else(client, headers):
    reply = client.get("/", headers=headers)
    policy = reply.headers["content-security-policy"]
    assert "default-src 'none'" in policy and "frame-ancestors 'none'" in policy
    assert "unsafe" not in policy
    assert reply.headers["cache-control"] == "no-store"
    assert reply.headers["referrer-policy"] == "no-referrer"


def test_a_page_on_another_site_can_link_to_the_server_but_not_call_it(server, page):
    link = server.links()[0].replace("/?", "/docs?")

    class OtherSite(BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_response(200)
            self.send_header("Content-Type", "text/html")
            self.end_headers()
            self.wfile.write(f'<a href="{link}">open</a>'.encode())

    with ThreadingHTTPServer(("127.0.0.1", 0), OtherSite) as other:
        Thread(target=other.serve_forever, args=[0.01], daemon=True).start()
        page.goto(f"http://127.0.0.1:{other.server_port}")
        other.shutdown()
    page.evaluate(
        "url => fetch(url, {method: 'POST', mode: 'no-cors'}).catch(() => {})",
        link.replace("/docs", "/review/retraining"),
    )
    assert server.review.retraining.state == "idle"
    page.click("a")
    assert "HTTP interface" in page.inner_text("h1")


def test_start_up_problems_say_what_to_do(cli, server, demo_copy, tmp_path, monkeypatch):
    def problem(folder, *options):
        return cli("-C", folder, "serve", "--port", 0, *options, fails=True).stderr

    assert "Choose another with --port" in problem(demo_copy, "--port", server.port)
    assert "--host is empty" in problem(demo_copy, "--host", "")
    assert "not a project" in problem(tmp_path)
    shutil.rmtree(demo_copy / "model")
    assert f"Run `sfdetect -C {demo_copy} train`" in problem(demo_copy)
    monkeypatch.setenv("SFDETECT_TOKEN", "short")
    assert "SFDETECT_TOKEN needs 16" in problem(demo_copy)


@pytest.mark.parametrize("is_private", [True, False])
def test_opening_to_the_network_says_what_that_exposes(cli, demo, monkeypatch, is_private):
    monkeypatch.setattr(Server, "is_private", is_private)
    monkeypatch.setattr(Server, "run", lambda self: None)
    monkeypatch.setattr(signal, "signal", lambda *_: None)
    result = cli("-q", "-C", demo, "serve", "--port", 0, "--model", "cnn")
    assert ("can read messages" in result.stderr) != is_private
    assert re.fullmatch(r"http://127\.0\.0\.1:\d+/\?token=\w{32}\n", result.stdout)
