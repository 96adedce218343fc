import pytest

from tests.support.project import Project

AGENT = """
import pathlib

class Counter:
    def work(self, attempt):
        with pathlib.Path(__file__).with_name("attempts").open("a") as log:
            print(attempt.epoch, file=log)
        return attempt.run(f"sleep 0.{attempt.epoch}; echo 0.{attempt.epoch} > quality")

def pytest_pxbench_agents():
    return {"counter": lambda _: Counter()}
"""
RUBRIC = "import time\n" + "".join(
    f'''
@item(Category.{category})
def test_{category.lower()}(build, case):
    """As good as it says."""
    time.sleep(0.05)
    case.file(score=float((build.path / "quality").read_text()) ** {power}, found="It says so.")
'''
    for power, category in enumerate(("RESILIENCE", "PRODUCT_FIT", "VISUAL_CRAFT"), 1)
)
STUDY = "--pxbench-agent=counter", "--pxbench-epochs=5", "--pxbench-max-agents=2"


def counting(project):
    project.with_task(RUBRIC).write("conftest.py", AGENT)
    return project


def scores(outcome):
    cell = outcome.cell()
    return cell["mean"], [(build["epoch"], [item["score"] for item in build["items"]]) for build in cell["builds"]]


@pytest.fixture
def study(project):
    return counting(project)


@pytest.fixture(scope="package")
def undisturbed(tmp_path_factory):
    outcome = counting(Project(tmp_path_factory.mktemp("undisturbed"))).run(*STUDY)
    assert (outcome.status, outcome.cell()["scope"]) == (0, "scripts"), outcome.output
    return scores(outcome)
