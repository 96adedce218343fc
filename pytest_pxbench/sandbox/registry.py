"""The built-in sandboxes, and choosing one. To add one, write its file and list it here."""

from collections.abc import Sequence
from pathlib import Path

from pytest_pxbench import paths
from pytest_pxbench.errors import Refusal, suggest
from pytest_pxbench.sandbox.bubblewrap import Bubblewrap
from pytest_pxbench.sandbox.docker.containers import Docker
from pytest_pxbench.sandbox.protocol import Sandbox
from pytest_pxbench.sandbox.unconfined import Unconfined


def built_in(*hidden: Path) -> list[Docker | Bubblewrap]:
    """The sandboxes, strongest first. They hide this package and the `hidden` folders, even under /usr."""
    return [Docker(), Bubblewrap([paths.PACKAGE, *hidden])]


def choose(name: str, known: Sequence[Sandbox], *, only_trusted_work: bool = False) -> Sandbox:
    """The named sandbox, or for `auto` the first that works. `known` is strongest first, without `none`."""
    by_name: dict[str, Sandbox] = {sandbox.name: sandbox for sandbox in (*known, Unconfined())}
    if name == "auto":
        reasons = []
        for sandbox in known:
            if not (reason := sandbox.unavailable()):
                return sandbox
            reasons.append(f"  {sandbox.name}: {reason}")
        if not only_trusted_work:
            raise Refusal(
                "No sandbox works on this machine:\n" + "\n".join(reasons) + "\n"
                "Mend one, or pass --pxbench-sandbox=none to run this code unconfined."
            )
        name = "none"
    if name not in by_name:
        raise Refusal(f"There is no sandbox {name!r}. {suggest(name, ['auto', *by_name])}")
    if reason := by_name[name].unavailable():
        raise Refusal(f"The sandbox {name!r} does not work here: {reason}")
    return by_name[name]
