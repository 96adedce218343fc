"""`init` from end to end: what is written when, and what the user is told."""

import os
import shlex
from pathlib import Path

from pydantic import ValidationError

from pytest_pxbench.browser.stage import SignInFailed
from pytest_pxbench.drafting.booting import open_bench
from pytest_pxbench.drafting.conventions import Convention, observe
from pytest_pxbench.drafting.drafts import MAP_FILE, RUBRIC_FILE, map_text, rubric_text
from pytest_pxbench.drafting.recipe import Recipe
from pytest_pxbench.drafting.stacks import locate, recipe_for, recognise
from pytest_pxbench.drafting.surveying import NeedsAccount, Say, Survey
from pytest_pxbench.drafting.visiting import NoSuchPage
from pytest_pxbench.drafting.wishes import Wishes
from pytest_pxbench.drafting.writing import create, host_lines, scenario_text, stand_in_lines, template, toml_value
from pytest_pxbench.errors import NotMeasured, Refusal
from pytest_pxbench.running.maps import host_map
from pytest_pxbench.scenario.loading import FILE, Scenario, load_scenario
from pytest_pxbench.scenario.settings import Settings, explain
from pytest_pxbench.text import slug

BRIEF_FILE = "brief.md"


def start_new_host(wishes: Wishes, cwd: Path, say: Say) -> None:
    """It writes no scenario.toml, since one without a host would stop every run in the project."""
    app = (cwd / wishes.app.expanduser()).resolve()
    folder = _folder(wishes, app, cwd)
    title = _title(wishes, folder)
    _write(folder / "build-spec.md", template("build-spec.md", title=title), say)
    _write(folder / MAP_FILE, map_text(title, []), say)
    _write(folder / BRIEF_FILE, _brief(wishes, title), say)
    say("\nFill them in, and give the host's builder only build-spec.md. Once the host runs:")
    say(f"  {shlex.join(['pxbench', 'init', str(wishes.app), f'--name={folder.name}'])}")


def start_scenario(wishes: Wishes, cwd: Path, say: Say) -> None:
    named = cwd / "scenarios" / slug(wishes.name) / FILE if wishes.name else None
    app = cwd if named and named.exists() and wishes.app == Path() else locate(wishes, cwd)
    folder = _folder(wishes, app, cwd)
    if os.path.lexists(folder / FILE):
        scenario = _revisit(load_scenario(str(folder), cwd), wishes, cwd, say)
    else:
        scenario = _begin(app, folder, wishes, cwd, say)
    brief = os.path.relpath(folder / scenario.settings.brief)
    say(template("next.txt", brief=brief, scenario=shlex.quote(f"--pxbench-scenario=scenarios/{folder.name}")).rstrip())


def _begin(app: Path, folder: Path, wishes: Wishes, cwd: Path, say: Say) -> Scenario:
    recipe = recipe_for(app, wishes)
    survey = Survey(_scenario(recipe, folder, wishes), recipe.manage)
    say(f"{os.path.relpath(app)}: {recipe.stack}")
    for note in recipe.notes:
        say(note)

    def save(rubric: tuple[str, ...]) -> None:
        settings = survey.scenario.settings.model_copy(update={"rubric": rubric})
        _write(folder / FILE, scenario_text(settings, sorted(survey.withheld)), say)
        _write(folder / BRIEF_FILE, survey.scenario.brief, say)

    try:
        conventions = None if wishes.no_boot else _boot(survey, wishes, cwd, say)
    except NeedsAccount as refusal:
        raise Refusal(f"{refusal} Nothing was written.") from None
    except (Refusal, OSError):
        save(("common",))
        raise
    save(("common", RUBRIC_FILE) if _write_drafts(survey.scenario, conventions, say) else ("common",))
    return survey.scenario


def _revisit(scenario: Scenario, wishes: Wishes, cwd: Path, say: Say) -> Scenario:
    """Try the scenario as the user left it, and print what a new one would have had."""
    file = os.path.relpath(scenario.file)
    say(f"{file} exists, and stays as it is. Edit it to change a setting, or pass --name for another scenario.")
    settings = ("title", "brief", "flows", "stack", "setup", "build", "start", "env")
    if unused := [f"--{name}" for name in settings if getattr(wishes, name) is not None]:
        say(f"Not used, since the file decides: {', '.join(unused)}")
    if wishes.no_boot:
        return scenario
    django = recognise(scenario.host_folder, "django")
    survey = Survey(scenario, django.manage if django else "")
    has_items = _write_drafts(scenario, _boot(survey, wishes, cwd, say), say)
    before, after = scenario.settings, survey.scenario.settings
    changed = [key for key in ("build", "pages", "sign_in") if getattr(before.host, key) != getattr(after.host, key)]
    if changed:
        say("\n".join([f"To use what was found, set these under [host] in {file}:", *host_lines(after, *changed)]))
    if has_items and RUBRIC_FILE not in before.rubric:
        say(f"To score the drafted items, set: rubric = {toml_value([*before.rubric, RUBRIC_FILE])}")
    return scenario


def _boot(survey: Survey, wishes: Wishes, cwd: Path, say: Say) -> list[Convention] | None:
    """The host's conventions, if a draft was asked for."""
    try:
        with open_bench(survey.scenario, wishes.sandbox, cwd) as bench:
            say(f"Installing, building and booting it in the sandbox {bench.sandbox.name}")
            stage = survey.take(bench, wishes, say)
            say(f"It runs. Pages: {' '.join(page.address for page in survey.pages)}")
            if not wishes.draft:
                return None
            baseline = host_map(stage, bench.tree, lambda: say("Exploring it, for the draft"))
            survey.withheld.update(baseline.withheld)
            if baseline.exhausted:
                steps = stage.scenario.settings.discovery.max_steps * 2
                say(f"Exploring ran out of steps. Before a run, set max_steps = {steps} under [discovery].")
            return observe(survey.pages, baseline, stage.launcher.compiled.source)
    except NotMeasured as failure:
        file, name = os.path.relpath(survey.scenario.file), shlex.quote(f"--name={survey.scenario.folder.name}")
        raise Refusal(f"{_diagnosis(failure, file)}\nThen try it again with: pxbench init {name}") from None
    finally:
        if lines := stand_in_lines(sorted(survey.withheld)):
            say(f"The app loads files from other hosts, which are blocked. Save each beside {FILE}, and add there:")
            say("\n".join(f"  {line}" for line in lines))


def _diagnosis(failure: NotMeasured, file: str) -> str:
    if isinstance(failure, SignInFailed):
        return f"{failure}\nCorrect sign_in in {file}, or create the account with a command under build."
    if isinstance(failure, NoSuchPage):
        return f"The app runs, but {failure}\nSet pages in {file} to addresses that it has."
    return (
        f"The app does not start. {failure}\nCorrect setup, build, start or env in {file}. The commands run in a "
        "copy of the app without .env and ignored files, and only setup has the network."
    )


def _write_drafts(scenario: Scenario, conventions: list[Convention] | None, say: Say) -> bool:
    """Whether there are drafted items."""
    if conventions is None:
        return False
    _write(scenario.folder / MAP_FILE, map_text(scenario.title, conventions), say)
    if rubric := rubric_text(conventions):
        _write(scenario.folder / RUBRIC_FILE, rubric, say)
    else:
        say("No convention was seen that needs an item beyond those of common.")
    return bool(rubric)


def _scenario(recipe: Recipe, folder: Path, wishes: Wishes) -> Scenario:
    host = {key: getattr(recipe, key) for key in ("setup", "build", "start", "env", "checks")}
    host |= {"path": Path(os.path.relpath(recipe.root, folder.resolve())).as_posix(), "guides": "keep"}
    host |= {"pages": wishes.pages or ["/"]}
    title = _title(wishes, folder)
    try:
        settings = Settings.model_validate(
            {"format": 1, "title": title, "brief": BRIEF_FILE, "flows": wishes.flow_names, "host": host}
        )
    except ValidationError as error:
        raise Refusal(f"{explain(error.errors()[0])} Correct that flag.") from None
    return Scenario(folder.name, str(folder), folder.resolve(), settings, _brief(wishes, title), rubric=())


def _folder(wishes: Wishes, app: Path, cwd: Path) -> Path:
    return cwd / "scenarios" / slug(wishes.name or app.name)


def _title(wishes: Wishes, folder: Path) -> str:
    return wishes.title or folder.name.replace("-", " ").replace("_", " ").strip().capitalize() or folder.name


def _brief(wishes: Wishes, title: str) -> str:
    return f"{text}\n" if (text := (wishes.brief or "").strip()) else template(BRIEF_FILE, title=title)


def _write(path: Path, text: str, say: Say) -> None:
    shown = os.path.relpath(path)
    say(f"Wrote {shown}" if create(path, text) else f"Kept {shown} as it is. To have it written anew, move it away.")
