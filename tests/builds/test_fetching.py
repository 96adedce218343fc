import pytest

from pytest_pxbench.builds.remote_host import fetch_host
from pytest_pxbench.errors import Refusal
from pytest_pxbench.scenario.loader import load_scenario
from tests.support.repository import TOKEN, git, private_host


@pytest.fixture
def remote(project, tmp_path, monkeypatch):
    monkeypatch.setenv("PXBENCH_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("HOST_PAT", TOKEN)
    server, folder = private_host(project.with_scenario())
    with server:
        yield folder


def test_a_moved_tag_is_refused_even_once_the_host_is_cached(project, remote, tmp_path):
    scenario = load_scenario("tags", project.path)
    fetch_host(scenario)
    assert (scenario.host_folder / "server.py").exists()
    assert not [path for path in scenario.clone.rglob("*") if path.is_file() and TOKEN.encode() in path.read_bytes()]
    git(remote, "commit -q --allow-empty -m Later", "tag -f v1")
    with pytest.raises(Refusal, match="the tag v1 has moved"):
        fetch_host(scenario)
    git(remote, "tag -d v1")
    with pytest.raises(Refusal, match="has no tag 'v1'"):
        fetch_host(scenario)


@pytest.mark.parametrize(("token", "message"), [("", "HOST_PAT is not set"), ("a-wrong-token", "cannot be read")])
def test_a_token_that_is_missing_or_wrong(project, remote, monkeypatch, token, message):
    monkeypatch.setenv("HOST_PAT", token)
    with pytest.raises(Refusal, match=message):
        fetch_host(load_scenario("tags", project.path))


def test_a_token_in_the_address_is_refused_unprinted(project, remote):
    settings = project.scenario / "scenario.toml"
    settings.write_text(settings.read_text().replace("http://", "http://written-secret@"))
    with pytest.raises(Refusal, match="token_env") as refusal:
        load_scenario("tags", project.path)
    assert "written-secret" not in str(refusal.value)
