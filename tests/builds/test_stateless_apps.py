"""An app whose data is put back while it runs."""

import httpx
import pytest

from pytest_pxbench.builds.app import Compiled, Launcher
from pytest_pxbench.scenario.settings import HostSettings
from tests.sandbox.test_contract import sandbox  # noqa: F401 - a fixture

SERVER = """
import os, sqlite3
from http.server import BaseHTTPRequestHandler, HTTPServer
database = sqlite3.connect("data.db", isolation_level=None)
database.executescript(f"pragma journal_mode={os.environ['JOURNAL']}; create table t(n); insert into t values (1)")
remembered = []

class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.send_response(200)
        self.end_headers()
        self.wfile.write(str(database.execute("select count(*) from t").fetchone()[0]).encode())

    def do_POST(self):
        if self.path == "/memory":
            remembered.append(1)
        else:
            database.execute("insert into t values (2)")
        open("upload.png" if self.path == "/upload" else "server.log", "a").write("more")
        self.do_GET()

HTTPServer(("127.0.0.1", int(os.environ["PORT"])), Handler).serve_forever()
"""


@pytest.fixture
def boot(tmp_path, sandbox):  # noqa: F811
    (files := tmp_path / "files").mkdir()
    (files / "server.py").write_text(SERVER)
    compiled = Compiled(source=files, files=files, dependencies={})

    def start(journal="wal"):
        settings = HostSettings(path=".", start="python3 server.py", stateless=True, env={"JOURNAL": journal})
        return Launcher(compiled, settings, sandbox).boot()

    return start


def ask(app, method="GET", path="/"):
    return httpx.request(method, app.url + path, trust_env=False).text


@pytest.mark.parametrize("journal", ["wal", "delete"])
def test_an_open_database_goes_back_to_what_was_remembered(boot, journal):
    with boot(journal) as app:
        ask(app, "POST")
        app.remember_data()
        for _ in range(2):
            assert (ask(app, "POST"), app.start_over(), ask(app)) == ("3", True, "2")
        assert app.start_over()


@pytest.mark.parametrize("path", ["/memory", "/upload"])
def test_what_is_saved_elsewhere_takes_a_new_start(boot, path):
    with boot() as app:
        app.remember_data()
        ask(app, "POST", path)
        assert not app.start_over()
