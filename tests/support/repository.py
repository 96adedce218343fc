"""A private git server on loopback, through git's own HTTP backend."""

import base64
import subprocess
from http.server import BaseHTTPRequestHandler

from tests.support.providers import Providers

TOKEN = "ghp_planted0123456789"


def git(folder, *commands):
    for command in commands:
        author = "-c user.name=A -c user.email=a@example.com"
        done = subprocess.run(
            f"git {author} {command}", shell=True, cwd=folder, check=True, capture_output=True, text=True
        )
    return done.stdout.strip()


class _Backend(BaseHTTPRequestHandler):
    def log_message(self, *_):
        pass

    def do_GET(self):
        if self.headers["Authorization"] != f"Basic {base64.b64encode(f'x-access-token:{TOKEN}'.encode()).decode()}":
            self.send_error(401)
            return
        path, _, query = self.path.partition("?")
        env = {"GIT_PROJECT_ROOT": self.server.root, "GIT_HTTP_EXPORT_ALL": "1", "PATH_INFO": path}
        env |= {
            "QUERY_STRING": query,
            "REQUEST_METHOD": self.command,
            "CONTENT_TYPE": self.headers["Content-Type"] or "",
        }
        body = self.rfile.read(int(self.headers["Content-Length"] or 0))
        reply = subprocess.run(["git", "http-backend"], env=env, input=body, capture_output=True, check=True).stdout
        self.wfile.write(b"HTTP/1.0 200 OK\r\n" + reply)

    do_POST = do_GET


def private_host(project):
    """Moves the scenario's host into a tagged repository with a history. Returns its server, and its folder."""
    folder = (project.scenario / "host").rename(project.path.with_name("app"))
    git(folder, "init -q", "commit -q --allow-empty -m Older", "add .", "commit -qm App", "tag -am Release v1")
    server = Providers(handler=_Backend)
    server.root = str(folder.parent)
    pin = f'git = "{server.url}/app"\ntag = "v1"\ncommit = "{git(folder, "rev-parse HEAD")}"\ntoken_env = "HOST_PAT"'
    settings = project.scenario / "scenario.toml"
    settings.write_text(settings.read_text().replace('path = "host"', pin))
    return server, folder
