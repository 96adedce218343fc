"""Static files, and any number of collections of named things under /api/, kept in memory."""

import itertools
import json
import os
from collections import defaultdict
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

ids = itertools.count(100)
things = defaultdict(dict)
things["notes"] = {
    str(n): {"id": str(n), "name": f"Note about topic {chr(97 + n % 26)}"}
    for n in range(int(os.environ.get("ROWS", 3)))
}


class Handler(SimpleHTTPRequestHandler):
    def api(self):
        if not self.path.startswith("/api/"):
            return super().do_GET()
        kind, _, key = self.path.removeprefix("/api/").partition("/")
        body = json.loads(self.rfile.read(int(self.headers.get("Content-Length", 0))) or "{}")
        if self.command in ("POST", "PATCH") and not body.get("name"):
            return self.answer(400, {"error": "name is required"})
        if self.command == "DELETE":
            del things[kind][key]
        elif self.command != "GET":
            key = key or str(next(ids))
            things[kind][key] = {"id": key, **body}
        return self.answer(200, list(things[kind].values()))

    do_GET = do_POST = do_PATCH = do_DELETE = api

    def answer(self, status, value):
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.end_headers()
        self.wfile.write(json.dumps(value).encode())


ThreadingHTTPServer(("127.0.0.1", int(os.environ["PORT"])), Handler).serve_forever()
