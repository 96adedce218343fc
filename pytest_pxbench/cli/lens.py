"""Look into runs in a browser: what was built, what each scorer saw, and why they split."""

import argparse
import socket
from contextlib import suppress
from pathlib import Path

from pytest_pxbench.errors import Refusal
from pytest_pxbench.sandbox.registry import built_in, choose


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folders", metavar="RUN", type=Path, nargs="*", help="or a folder of runs (default: reports)")
    parser.add_argument("--port", metavar="N", type=int, default=7878, help="0 takes a free one (default: 7878)")
    parser.add_argument("--export", metavar="DIR", type=Path, help="write a read-only copy there, and serve nothing")
    parser.add_argument("--sandbox", metavar="NAME", default="auto", help="for the builds that you open")


def run(given: argparse.Namespace) -> int:
    # Other commands should not pay for loading a web server.
    import uvicorn

    from pytest_pxbench.lens.export import export
    from pytest_pxbench.lens.run_view import find_runs
    from pytest_pxbench.lens.server import Lens
    from pytest_pxbench.lens.site import HOME, Site

    for place in given.folders:
        if not find_runs([place]):
            raise Refusal(f"{place} holds no run. Give a folder that has run.json in it, or a folder of those.")
    site = Site(given.folders or [Path("reports")], live=not given.export)
    if given.export:
        print(f"Wrote {export(site, given.export)} files. Open {given.export / HOME}")
        return 0
    try:
        listener = socket.create_server(("127.0.0.1", given.port))
    except (OSError, OverflowError) as error:
        raise Refusal(f"Port {given.port} cannot be used ({error}). Give another --port.") from None
    print(f"Lens is at http://127.0.0.1:{listener.getsockname()[1]}/ until you press Ctrl-C.", flush=True)
    lens = Lens(site, lambda: choose(given.sandbox.lower(), built_in(Path.cwd(), *site.places)), Path.cwd())
    with listener, suppress(KeyboardInterrupt):
        uvicorn.Server(uvicorn.Config(lens.app, log_level="warning")).run([listener])
    return 0
