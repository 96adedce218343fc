"""Static files, and collections of named things over REST, GraphQL, RPC and a WebSocket."""

import base64
import hashlib
import itertools
import json
import os
import re
import threading
from collections import defaultdict
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

WEBSOCKET_GUID = "258EAFA5-E914-47DA-95CA-C5AB0DC85B11"
ids, change = itertools.count(100), threading.Condition()
things = defaultdict(dict, books={name: {"id": name, "name": name} for name in ("Emma", "Ivanhoe", "Kim")})


def call(action, kind, thing=None):
    if action == "remove":
        del things[kind][thing["id"]]
    elif action != "list":
        key = thing.get("id") or str(next(ids))
        things[kind][key] = {"id": key, "name": thing["name"]}
    if action != "list":
        with change:
            change.notify_all()
    return json.dumps(list(things[kind].values())).encode()


class Handler(SimpleHTTPRequestHandler):
    def do_GET(self):
        if self.path == "/socket":
            return self.talk()
        if self.path == "/api/changes":
            with change:
                change.wait(60)
        if self.path.startswith("/api/"):
            return self.answer(call("list", self.path.removeprefix("/api/")))
        return super().do_GET()

    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        if self.path == "/graphql":
            return self.answer(call(*re.search(r"(\w+)_(\w+)", body["query"]).groups(), body.get("variables")))
        if self.path == "/rpc":
            return self.answer(call(*body["method"].split("_"), body.get("params")))
        kind, action = self.path.removeprefix("/api/").split("/")
        return self.answer(call(action, kind, body))

    def answer(self, body):
        self.send_response(200)
        self.send_header("Content-Type", "application/json")
        self.end_headers()
        self.wfile.write(body)

    def talk(self):
        key = hashlib.sha1((self.headers["Sec-WebSocket-Key"] + WEBSOCKET_GUID).encode()).digest()
        head = b"HTTP/1.1 101 OK\r\nUpgrade: websocket\r\nConnection: Upgrade\r\nSec-WebSocket-Accept: %s\r\n\r\n"
        self.wfile.write(head % base64.b64encode(key))
        while (start := self.rfile.read(2)) and start[0] == 0x81:
            size = start[1] & 127
            size = int.from_bytes(self.rfile.read(2)) if size == 126 else size
            mask = self.rfile.read(4)
            message = json.loads(bytes(byte ^ mask[n % 4] for n, byte in enumerate(self.rfile.read(size))))
            reply = call(*message["type"].split("_"), message.get("thing"))
            size = bytes([len(reply)]) if len(reply) < 126 else b"\x7e" + len(reply).to_bytes(2)
            self.wfile.write(b"\x81" + size + reply)


ThreadingHTTPServer.request_queue_size = 64
ThreadingHTTPServer(("127.0.0.1", int(os.environ["PORT"])), Handler).serve_forever()
