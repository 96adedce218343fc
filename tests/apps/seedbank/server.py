"""Static files, and lists that the page reads and replaces whole."""

import json
import os
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import urlsplit

NAMES = (
    "Amaranth red;Basil sweet;Bean runner;Bean broad;Chard rainbow;Dill leaf;Endive, curled;Fennel bulb;Kale black;"
    "Leek winter;Mint & balm;Onion spring;Pea snap"
)
KINDS = ("Herb", "Leaf", "Pod")
lists = {
    "packets": [
        {
            "id": n,
            "name": name,
            "kind": KINDS[n % 3],
            "seeds": (n * 37) % 120 + 2,
            "packed": f"2025-{n % 9 + 1:02}-{n + 13}",
            "note": f"From bed {chr(65 + n)}",
            "starred": False,
        }
        for n, name in enumerate(NAMES.split(";"))
    ],
    "jobs": [{"id": n, "name": name} for n, name in enumerate(("Dig over", "Rake level", "Sow thinly", "Water in"))],
}


class Handler(SimpleHTTPRequestHandler):
    def api(self):
        path = urlsplit(self.path).path
        if not path.startswith("/api/"):
            self.path = path if "." in path else "/index.html"
            return super().do_GET()
        name = path.removeprefix("/api/")
        if self.command == "PUT":
            lists[name] = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.send_response(200)
        self.end_headers()
        return self.wfile.write(json.dumps(lists.get(name, [])).encode())

    do_GET = do_PUT = api


ThreadingHTTPServer(("127.0.0.1", int(os.environ["PORT"])), Handler).serve_forever()
