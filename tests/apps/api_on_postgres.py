"""Pinboard's API as a process of its own, on another origin, with its data in PostgreSQL."""

import json
import os
import subprocess
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

LISTING = "select coalesce(json_agg(t order by id), '[]') from things t where kind = :'kind';"


class Handler(BaseHTTPRequestHandler):
    def answer(self):
        body = json.loads(self.rfile.read(int(self.headers.get("Content-Length", 0))) or "{}")
        script = ("insert into things (kind, name) values (:'kind', :'name');" if "name" in body else "") + LISTING
        values = [f"--set=kind={self.path.removeprefix('/api/')}", f"--set=name={body.get('name')}"]
        rows = subprocess.run(["psql", "-qAt", *values], input=script.encode(), capture_output=True, check=True).stdout
        self.send_response(200)
        self.send_header("Access-Control-Allow-Origin", "http://localhost:5173")
        self.send_header("Access-Control-Allow-Headers", "*")
        self.end_headers()
        self.wfile.write(rows)

    do_GET = do_POST = do_OPTIONS = answer


ThreadingHTTPServer(("127.0.0.1", int(os.environ["PORT"])), Handler).serve_forever()
