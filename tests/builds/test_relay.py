import http.client
import socket
import threading
import time
from contextlib import closing
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from pytest_pxbench.builds.relay import Fault, Relay
from tests.support.processes import wait_until


@pytest.fixture
def upstream():
    class Echo(BaseHTTPRequestHandler):
        def do_POST(self):
            self.server.seen.append(body := self.rfile.read(int(self.headers["Content-Length"])))
            self.send_response(201)
            self.end_headers()
            self.wfile.write(body)

        def do_GET(self):
            self.send_response(307)
            self.send_header("Location", self.headers["Wanted"])
            self.end_headers()

    with ThreadingHTTPServer(("127.0.0.1", 0), Echo) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        server.seen = []
        yield server
        server.shutdown()


@pytest.fixture
def relay(upstream):
    with closing(Relay(lambda _: socket.create_connection(upstream.server_address))) as relay:
        yield relay


def post(relay, url):
    with closing(http.client.HTTPConnection("127.0.0.1", relay.port)) as connection:
        connection.request("POST", url, b"hello")
        response = connection.getresponse()
        return response.status, response.read()


def test_forwards_to_the_app_and_to_nothing_else(relay, upstream):
    assert post(relay, "http://localhost:3000/things?a=1") == (201, b"hello")
    assert post(relay, f"http://127.0.0.1:{upstream.server_port}/") == (403, b"")
    assert (list(map(str, relay.log)), len(upstream.seen)) == (["POST /things?a=1 → 201"], 1)


@pytest.mark.parametrize(
    ("sent", "seen"),
    [
        ("http://127.0.0.1:4100/door", "http://localhost:3000/door"),
        ("/door?next=http%3A%2F%2Flocalhost%3A4100%2F", "/door?next=http%3A%2F%2Flocalhost%3A3000%2F"),
        ("http://localhost:41000/", "http://localhost:41000/"),
    ],
)
def test_a_redirect_to_the_apps_real_port_stays_with_the_app(upstream, sent, seen):
    relay = Relay(lambda _: socket.create_connection(upstream.server_address), real_port=4100)
    with closing(relay), closing(http.client.HTTPConnection("127.0.0.1", relay.port)) as connection:
        connection.request("GET", "/", headers={"Wanted": sent})
        with connection.getresponse() as response:
            assert response.getheader("Location") == seen


def test_faults(relay, upstream):
    relay.faults += [
        Fault("status", lambda r: r.path == "/a"),
        Fault("drop", lambda r: r.path == "/b"),
        Fault("hold", bool),
    ]
    assert post(relay, "/a") == (500, b"")
    with pytest.raises(http.client.RemoteDisconnected):
        post(relay, "/b")
    slow = threading.Thread(target=post, args=(relay, "/c"))
    slow.start()
    wait_until(lambda: relay.held)
    assert not upstream.seen
    relay.clear_faults()
    slow.join()
    assert upstream.seen == [b"hello"]


def test_a_chunked_body_arrives_whole_and_the_connection_is_kept(relay):
    with closing(http.client.HTTPConnection("127.0.0.1", relay.port)) as connection:
        for _ in range(2):
            connection.request("POST", "/", iter([b"hel", b"lo"]))
            response = connection.getresponse()
            assert (response.read(), response.will_close) == (b"hello", False)


def test_a_tunnel_reaches_the_app(relay):
    with closing(http.client.HTTPConnection("127.0.0.1", relay.port)) as connection:
        connection.set_tunnel("localhost", 3000)
        connection.request("POST", "/", b"hello")
        assert connection.getresponse().read() == b"hello"


def test_what_is_not_http_gets_a_400(relay):
    with socket.create_connection(("127.0.0.1", relay.port)) as client:
        client.sendall(b"POST / HTTP/1.1\r\nHost: a\r\nTransfer-Encoding: chunked\r\n\r\nzz\r\n")
        assert client.recv(100).startswith(b"HTTP/1.1 400")


def test_held_writes_reach_the_app_one_at_a_time(relay, upstream):
    class Slowly(list):
        def append(self, body):
            super().append(body)
            time.sleep(0.1)
            meanwhile.append(len(self))

    meanwhile, upstream.seen = [], Slowly()
    relay.faults.append(Fault("hold", lambda _: True))
    senders = [threading.Thread(target=post, args=(relay, "http://localhost:3000/")) for _ in range(2)]
    for sender in senders:
        sender.start()
    wait_until(lambda: relay.held == 2)
    relay.clear_faults()
    for sender in senders:
        sender.join()
    assert meanwhile == [1, 2]
