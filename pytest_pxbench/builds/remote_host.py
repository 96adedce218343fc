"""Fetching a host from its repository, at one tag and commit."""

import base64
import os
import shutil
from urllib.parse import urlsplit

from filelock import FileLock

from pytest_pxbench import text
from pytest_pxbench.builds.git import GitError, ask, git
from pytest_pxbench.errors import Refusal
from pytest_pxbench.redaction import redact
from pytest_pxbench.scenario.loader import Scenario


def fetch_host(scenario: Scenario) -> str:
    """Returns the commit. The tag is looked up every time, so that a moved one is noticed."""
    host, clone = scenario.settings.host, scenario.clone
    assert clone
    assert host.git
    assert host.commit
    url = str(scenario.folder / host.git) if (scenario.folder / host.git).is_dir() else host.git
    ref, env = f"refs/tags/{host.tag}", _access(scenario, url)

    def remote(*arguments: str) -> str:
        try:
            return git(*arguments, cwd=clone, env=env, users_settings=True).decode()
        except GitError as error:
            raise Refusal(
                f"{scenario.file}: {host.git} cannot be read: {redact(str(error))}\n"
                "Check host.git, and for a private one the token that host.token_env names."
            ) from None

    with FileLock(clone.with_suffix(".lock")):
        done = clone / ".git" / "fetched"
        if not done.exists():
            shutil.rmtree(clone, ignore_errors=True)
            git("init", "--quiet", "--template=", clone, cwd=clone.parent)
        # An annotated tag is listed twice, and its commit comes last.
        listed = remote("ls-remote", "--", url, ref, f"{ref}^{{}}").split()[-2:]
        if not listed:
            raise Refusal(f"{scenario.file}: {host.git} has no tag {host.tag!r}. Push it, or correct host.tag.")
        if listed[0] == host.commit and not done.exists():
            remote("fetch", "--quiet", "--no-tags", "--depth=1", "--", url, ref)
            listed = [str(ask(clone, "rev-parse", "FETCH_HEAD^{commit}"))]
        if listed[0] != host.commit:
            raise Refusal(
                f"{scenario.file}: the tag {host.tag} has moved from {host.commit} to {listed[0]}. "
                "Move it back, or pin the new commit: its scores will not compare with the old one's."
            )
        if not done.exists():
            git("checkout", "--quiet", host.commit, cwd=clone)
            done.touch()
    if not scenario.host_folder.is_dir() or not scenario.host_folder.is_relative_to(clone.resolve()):
        raise Refusal(f"{scenario.file}: {host.git} has no folder {host.path!r}. Correct host.path.")
    return host.commit


def _access(scenario: Scenario, url: str) -> dict[str, str]:
    """The token travels in variables: never in a command line, a URL or a file."""
    kept = {name: value for name, value in text.variables().items() if name.startswith(("GIT_SSH", "GIT_SSL"))}
    env, variable = kept | {"GIT_TERMINAL_PROMPT": "0"}, scenario.settings.host.token_env
    if not variable:
        return env
    if not (token := os.environ.get(variable, "").strip()):
        raise Refusal(f"{scenario.file}: {variable} is not set. Set it to a token that can read {url}.")
    if not url.startswith("https://") and urlsplit(url).hostname not in ("localhost", "127.0.0.1"):
        raise Refusal(f"{scenario.file}: a token is sent over HTTPS only. Give host.git an https:// address.")
    credentials = base64.b64encode((token if ":" in token else f"x-access-token:{token}").encode()).decode()
    settings = {"http.extraHeader": f"Authorization: Basic {credentials}", "http.followRedirects": "false"}
    for number, (key, value) in enumerate(settings.items()):
        env |= {f"GIT_CONFIG_KEY_{number}": key, f"GIT_CONFIG_VALUE_{number}": value}
    return env | {"GIT_CONFIG_COUNT": str(len(settings))}
