"""The user's variables that say how to reach a package registry."""

from collections.abc import Callable, Sequence
from pathlib import Path

from pytest_pxbench import text

_PREFIXES = ("NPM_CONFIG_", "PIP_", "UV_")
_CERTIFICATES = ("NODE_EXTRA_CA_CERTS", "REQUESTS_CA_BUNDLE", "SSL_CERT_FILE", "PIP_CERT", "NPM_CONFIG_CAFILE")
_ADDRESSES = ("NPM_CONFIG_REGISTRY", "PIP_INDEX_URL", "UV_INDEX_URL", "UV_DEFAULT_INDEX")


def variables(shared: Sequence[str]) -> dict[str, str]:
    """For commands that the user wrote. They may hold a registry's password.

    One that names a path outside the `shared` folders, such as a cache, would lead nowhere and is left out.
    """

    def leads_somewhere(value: str) -> bool:
        path = Path(value.removeprefix("file://"))
        return not path.is_absolute() or any(map(path.is_relative_to, ("/dev/null", *shared)))

    def is_wanted(name: str, value: str) -> bool:
        is_needed = name.startswith(("SSL_CERT_", *_CERTIFICATES)) or name.endswith("_PROXY")
        return is_needed or (name.startswith(_PREFIXES) and leads_somewhere(value))

    return _chosen(is_wanted)


def public_variables() -> dict[str, str]:
    """The variables without passwords, for an agent and for commands that it wrote."""
    return _chosen(lambda name, value: name in _CERTIFICATES or (name in _ADDRESSES and "@" not in value))


def certificates() -> list[Path]:
    """The files that those variables name."""
    named = {Path(value) for value in _chosen(lambda name, _: name in _CERTIFICATES).values()}
    return sorted(path for path in named if path.is_absolute() and path.is_file())


def _chosen(wanted: Callable[[str, str], bool]) -> dict[str, str]:
    return {name: value for name, value in text.variables().items() if wanted(name.upper(), value)}
