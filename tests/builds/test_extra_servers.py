import shutil
from pathlib import Path

import pytest

from tests.support.project import APPS, ONE_SCRIPT, changed

pytestmark = pytest.mark.slow
SETTINGS = """port = 5173
build = "initdb --no-sync -A trust -D data"
seed = "psql -f seed.sql"
env = {{ PATH = "{programs}:/usr/bin:/bin", PGHOST = "localhost", PGDATABASE = "postgres" }}

[[host.processes]]
start = "postgres -D data -k /tmp -F"
port = 5432
ready = "pg_isready"

[[host.processes]]
start = "python3 api.py"
port = 3000
"""
SEED = (
    "create table things (id serial, kind text, name text); insert into things (kind, name) values ('notes', 'Seeded');"
)
FRESH = '''
@item(Category.RESILIENCE)
def test_data_is_fresh(page, case):
    """Nothing that another scorer made is here."""
    case.file(score=1, found=" | ".join(page.locator("li").all_inner_texts()))
'''


def test_a_front_end_an_api_and_postgresql(project):
    programs = max(Path("/usr/lib/postgresql").glob("*/bin"))
    project.with_scenario(ONE_SCRIPT + FRESH, flows=["create"], extra=SETTINGS.format(programs=programs))
    host = project.scenario / "host"
    shutil.copy(APPS / "api_on_postgres.py", host / "api.py")
    (host / "seed.sql").write_text(SEED)
    (host / "host.js").write_text(changed((host / "host.js").read_text(), ("/api/", "http://localhost:3000/api/")))
    outcome = project.run(project.build("it"), "--pxbench-sandbox=bubblewrap")
    assert outcome.cell()["mean"] == 1, outcome.output
    found = outcome.items()["data_is_fresh"]["cases"][0]["found"]
    assert (found.startswith("Seeded"), found.endswith("No tags yet")) == (True, True)


@pytest.mark.parametrize(
    ("sandbox", "cause"), [("bubblewrap", "`exit 7` exited with status 7"), ("none", "would answer for each other")]
)
def test_a_process_that_cannot_run_is_named(project, sandbox, cause):
    project.with_scenario(ONE_SCRIPT, extra='[[host.processes]]\nstart = "exit 7"\nport = 9000')
    outcome = project.run("--pxbench-agent=nop", f"--pxbench-sandbox={sandbox}")
    assert (outcome.status, cause in outcome.output) == (4, True), outcome.output
