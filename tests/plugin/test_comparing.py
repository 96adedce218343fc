import json
from xml.etree import ElementTree

import pytest

from tests.support.records import stored

FROM_A_FILE = '''
@item(Category.RESILIENCE)
def test_quality(build, case):
    """As good as it says."""
    case.file(score=float((build.path / "quality").read_text()), found="It says so.")
'''
COUNTS_ROWS = '''
@item(Category.RESILIENCE)
def test_counts_rows(page, case):
    """The rows are few."""
    rows = page.locator("#notes li").count()
    case.file(score=rows / 1000, found=f"{rows} rows")
'''


def test_compare_gives_a_verdict_and_the_items_that_changed(project):
    stored(project.path / "old", {"a": [0.5, 0.52, 0.54]})
    stored(project.path / "new", {"b": [0.8, 0.82, 0.84]})
    printed = project.command("compare", "old", "new")
    assert "b is better than a. Gap +0.300, interval +0.255 to +0.345. Noise floor: 0.023" in printed.output
    assert "new/builds/s/b/e3/cases/p/works" in printed.output
    assert len({project.command("compare", "old", "new", "--json").stdout for _ in range(2)}) == 1


def test_compare_refuses_what_was_scored_differently(project):
    stored(project.path / "old", {"a": [0.5]})
    stored(project.path / "new", {"b": [0.8]}, rubric="other")
    printed = project.command("compare", "old", "new")
    assert (printed.status, "differ in rubric" in printed.output) == (4, True)
    assert "pytest --pxbench-rescore=old" in printed.output
    assert "Forced" in project.command("compare", "old", "new", "--force").output


def test_a_study_of_few_runs_is_provisional(project):
    printed = project.command("noise", stored(project.path / "few", {"a": [0.5, 0.6, 0.7]}))
    assert ("Provisional" in printed.output, "0.100" in printed.output) == (True, True), printed.output


@pytest.mark.slow
@pytest.mark.sweep
def test_a_random_agent_has_noise_and_its_scorer_none(project):
    project.with_scenario(FROM_A_FILE, flows=())
    project.write("scenarios/tags/host/pick.sh", 'cp "$(ls answers/* | shuf -n 1)" quality\ncp tags.js feature.js\n')
    project.write("scenarios/tags/host/tags.js", "document.body.append(make('p', {}, 'Something new'))")
    for tenths in range(1, 10):
        project.write(f"scenarios/tags/host/answers/{tenths}", f"0.{tenths}")
    (analysis,) = project.command("noise", "--agent=cmd:sh pick.sh", "--rescorings=2", "--json").json
    study = analysis["study"]
    assert (study["total"]["count"], study["total"]["sd"] > 0, study["scorer"]["sd"]) == (10, True, 0)
    assert (analysis["moving"][0]["item"], analysis["defects"]) == ("own/quality", [])
    floor = project.run("--pxbench-agent=cmd:sh pick.sh").cell()["floor"]
    assert (floor["source"], floor["provisional"]) == ("study", "")


@pytest.mark.slow
@pytest.mark.sweep
def test_an_item_that_counts_rows_is_a_determinism_defect(project):
    project.with_scenario(COUNTS_ROWS, flows=())
    rows = "for (let n = Math.random() * 900; n > 0; n--) notes.append(make('li', { hidden: true }));"
    project.build("it", f"setTimeout(() => {{ {rows} }}, 50); document.body.append(make('p', {{}}, 'New'))")
    printed = project.command("noise", "--agent=dir:it", "--rescorings=3", "--", "--pxbench-no-report")
    assert printed.status == 1, printed.output
    assert "Determinism defect: the script own/counts_rows" in printed.output


@pytest.mark.slow
def test_the_baseline_gate(project):
    project.with_scenario(FROM_A_FILE, flows=())
    good, flawed = project.build("good", quality="1"), project.build("flawed", quality="0.99")
    baseline = f"--pxbench-baseline={project.run(good).folder}"
    assert project.run(good, baseline).status == 0
    steps = project.path / "steps.md"
    outcome = project.run(flawed, baseline, "--junitxml=j.xml", env={"GITHUB_STEP_SUMMARY": str(steps)})
    assert (outcome.status, "a real drop. Lower: own/quality" in outcome.output) == (1, True), outcome.output
    assert steps.read_text() == (outcome.folder / "summary.md").read_text()
    composite = ElementTree.parse(project.path / "j.xml").find(".//property[@name='pxbench.tags.dir-flawed.composite']")
    assert composite.get("value") == "0.99"
    written = ("summary.json", "summary.md", "cases.csv", "charts/tags.svg")
    before = [(outcome.folder / name).read_bytes() for name in written]
    assert json.loads(before[0]) == project.command("report", outcome.folder, "--json").json
    assert before == [(outcome.folder / name).read_bytes() for name in written]
    refused = project.run("--pxbench-agent=cmd:true", baseline)
    assert (refused.status, "could not fail" in refused.output, refused.folder.exists()) == (4, True, False)


@pytest.mark.slow
def test_a_run_that_has_lost_its_baseline_does_not_pass(project):
    project.with_task(FROM_A_FILE)
    good, flawed = project.build("good", quality="1"), project.build("flawed", quality="0.5")
    baseline = f"--pxbench-baseline={project.run(good).folder}"
    folder = project.run(flawed, baseline).folder
    (folder / "baseline.json").unlink()
    (gate,) = project.command("report", folder, "--json").json["gates"]
    assert (gate["passed"], "lacks baseline.json" in gate["message"]) == (False, True)
    refused = project.run(f"--pxbench-resume={folder}")
    assert (refused.status, "lacks baseline.json" in refused.output) == (4, True), refused.output
    assert "a real drop" in project.run(f"--pxbench-resume={folder}", baseline).output
