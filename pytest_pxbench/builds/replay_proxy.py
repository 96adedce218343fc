"""The only network of a `build` command: a proxy that answers GET from the app's recording."""

import mimetypes
import ssl
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from pytest_pxbench.builds.recording import Recording
from pytest_pxbench.http_server import LoopbackServer, Request
from pytest_pxbench.sandbox.protocol import Job

if TYPE_CHECKING:
    import trustme

_AUTHORITY = ".replay-authority.pem"
_TRUSTING = ("NODE_EXTRA_CA_CERTS", "SSL_CERT_FILE", "REQUESTS_CA_BUNDLE", "CURL_CA_BUNDLE")
_PROXIES = ("HTTP_PROXY", "HTTPS_PROXY", "http_proxy", "https_proxy")
_LOOPBACK = "localhost,127.0.0.1,::1"
# Node's fetch ignores the proxy, and Turbopack the authority, unless they are told.
_SWITCHES = {"NODE_USE_ENV_PROXY": "1", "NEXT_TURBOPACK_EXPERIMENTAL_USE_SYSTEM_TLS_CERTS": "1"}
_QUIET = {
    "npm_config_update_notifier": "false",
    "NO_UPDATE_NOTIFIER": "1",
    "CHECKPOINT_DISABLE": "1",
    "DO_NOT_TRACK": "1",
}


class ReplayProxy(LoopbackServer):
    def __init__(self, recording: Recording, *, may_fetch: bool) -> None:
        """Only the user's own code `may_fetch`: an address can carry data out."""
        self._recording, self._may_fetch = recording, may_fetch
        self.refused: list[str] = []
        super().__init__(self._answer, max_body_bytes=1_000_000)

    def serve(self, job: Job) -> Job:
        env = (
            dict.fromkeys(_PROXIES, self.url) | dict.fromkeys(("NO_PROXY", "no_proxy"), _LOOPBACK) | _SWITCHES | _QUIET
        )
        trust = " ".join(f'{name}="$HOME/{_AUTHORITY}"' for name in _TRUSTING)
        return replace(
            job,
            command=f"export {trust}; {job.command}",
            env={**env, **job.env},
            reachable=[self.port],
            home={**job.home, _AUTHORITY: self._authority.cert_pem.bytes()},
        )

    @cached_property
    def _authority(self) -> "trustme.CA":
        import trustme  # It is slow to import, and most commands build nothing.

        return trustme.CA()

    def _answer(self, request: Request) -> None:
        if request.method == "CONNECT":
            context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
            self._authority.issue_cert(request.target.rpartition(":")[0]).configure_cert(context)
            return self._serve(request.secured(context))
        host = request.header("Host").removesuffix(":443")
        url = f"https://{host}{request.target}" if request.target.startswith("/") else request.target
        if file := self._file_for(request, url):
            kind = mimetypes.guess_type(file)[0] or "application/octet-stream"
            return request.reply(200, [("Content-Type", kind)], file.read_bytes())
        self.refused.append(url)
        return request.reply(404)

    def _file_for(self, request: Request, url: str) -> Path | None:
        if request.method != "GET":
            return None
        return self._recording.file_for(url, may_fetch=self._may_fetch, agent=request.header("User-Agent"))
