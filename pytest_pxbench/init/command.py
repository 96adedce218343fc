"""`init` from end to end: what is written when, and what the user is told."""

import os
import shlex
from collections.abc import Collection
from pathlib import Path

import tomlkit
from pydantic import ValidationError

from pytest_pxbench.activity import reporting
from pytest_pxbench.browser.tab_factory import SignInFailed
from pytest_pxbench.builds.recording import Recording
from pytest_pxbench.errors import NotMeasured, Refusal
from pytest_pxbench.exploration.site_map import MAX_SCREENS
from pytest_pxbench.init.account import NeedsAccount
from pytest_pxbench.init.conventions import Convention, observe
from pytest_pxbench.init.drafts import MAP_FILE, RUBRIC_FILE, map_text, rubric_text
from pytest_pxbench.init.first_boot import FirstBoot, NoSuchPage
from pytest_pxbench.init.frozen_host import open_host
from pytest_pxbench.init.options import InitOptions
from pytest_pxbench.init.proposal import Proposal
from pytest_pxbench.init.repository.variables import missing_in
from pytest_pxbench.init.scenario_files import create, host_lines, scenario_text, template
from pytest_pxbench.init.stacks.registry import locate, recipe_for, recognise
from pytest_pxbench.runs.host_setup import Say
from pytest_pxbench.runs.map_cache import cached_host_map
from pytest_pxbench.sandbox.programs import KINDS, MissingProgram
from pytest_pxbench.scenario.loader import FILE, Scenario, load_scenario
from pytest_pxbench.scenario.settings import Settings, explain
from pytest_pxbench.text import counted, slug

BRIEF_FILE = "brief.md"
_NO_DATA = "No page shows a list with rows. If the app has lists, add a command that fills them under seed in {file}."


def start_new_host(options: InitOptions, cwd: Path, say: Say) -> None:
    """Write the build spec for a new host. A scenario.toml without a host would stop every run, so there is none."""
    app = (cwd / options.app.expanduser()).resolve()
    folder = _folder(options, app, cwd)
    title = _title(options, folder)
    _write(folder / "build-spec.md", template("build-spec.md", title=title), say)
    _write(folder / MAP_FILE, map_text(title, []), say)
    _write(folder / BRIEF_FILE, _brief(options, title), say)
    say("\nFill them in, and give the host's builder only build-spec.md. Once the host runs:")
    say(f"  {shlex.join(['pxbench', 'init', str(options.app), f'--name={folder.name}'])}")


def start_scenario(options: InitOptions, cwd: Path, say: Say) -> None:
    named = cwd / "scenarios" / slug(options.name) / FILE if options.name else None
    app = cwd if named and named.exists() and options.app == Path() else locate(options, cwd)
    folder = _folder(options, app, cwd)
    if os.path.lexists(folder / FILE):
        scenario = _revisit(load_scenario(str(folder), cwd), options, cwd, say)
    else:
        scenario = _begin(app, folder, options, cwd, say)
    brief = os.path.relpath(folder / scenario.settings.brief)
    say(template("next.txt", brief=brief, scenario=shlex.quote(f"--pxbench-scenario=scenarios/{folder.name}")).rstrip())


def first_boot(app: Path, folder: Path, options: InitOptions, say: Say) -> FirstBoot:
    proposal = Proposal.of(app, recipe := recipe_for(app, options), options)
    boot = FirstBoot(_scenario(proposal, folder, options), options, say, recipe.manage, proposal)
    servers = "".join(f", on {KINDS[server.program].title}" for server in proposal.databases)
    say(f"{os.path.relpath(app)}: {recipe.stack}{servers}")
    for note in proposal.recipe.notes:
        say(note)
    return boot


def _begin(app: Path, folder: Path, options: InitOptions, cwd: Path, say: Say) -> Scenario:
    boot = first_boot(app, folder, options, say)

    def save(rubric: tuple[str, ...]) -> None:
        _write(folder / FILE, scenario_text(boot.scenario.settings.model_copy(update={"rubric": rubric})), say)
        _write(folder / BRIEF_FILE, boot.scenario.brief, say)

    try:
        conventions = None if options.no_boot else _boot(boot, options, cwd, say)
    except NeedsAccount as refusal:
        raise Refusal(f"{refusal} Nothing was written.") from None
    except (Refusal, OSError):
        save(("common",))
        raise
    save(("common", RUBRIC_FILE) if _write_drafts(boot.scenario, conventions, say) else ("common",))
    return boot.scenario


def _revisit(scenario: Scenario, options: InitOptions, cwd: Path, say: Say) -> Scenario:
    """Try the scenario as the user left it, and print what a new one would have had."""
    file = os.path.relpath(scenario.file)
    say(f"{file} exists, and stays as it is. Edit it to change a setting, or pass --name for another scenario.")
    settings = ("title", "brief", "flows", "stack", "setup", "build", "start", "env")
    if unused := [f"--{name}" for name in settings if getattr(options, name) is not None]:
        say(f"Not used, since the file decides: {', '.join(unused)}")
    if options.no_boot:
        return scenario
    django = recognise(scenario.host_folder, "django")
    boot = FirstBoot(scenario, options, say, django.manage if django else "")
    has_items = _write_drafts(scenario, _boot(boot, options, cwd, say), say)
    before, after = scenario.settings, boot.scenario.settings
    found = ("seed", "pages", "sign_up", "sign_in")
    changed = [key for key in found if getattr(before.host, key) != getattr(after.host, key)]
    if changed:
        say(f"To use what was found, set these under [host] in {file}:\n{host_lines(after, *changed)}")
    if has_items and RUBRIC_FILE not in before.rubric:
        say(f"To score the drafted items, set: {tomlkit.dumps({'rubric': [*before.rubric, RUBRIC_FILE]}).strip()}")
    return scenario


def _boot(boot: FirstBoot, options: InitOptions, cwd: Path, say: Say) -> list[Convention] | None:
    """Boot the host and complete its settings. Returns its conventions, if a draft was asked for."""
    try:
        with reporting(say), open_host(boot.scenario, options.sandbox, cwd) as frozen_host:
            say(f"Installing, building and booting it in the sandbox {frozen_host.sandbox.name}")
            tab_factory = boot.run(frozen_host)
            say(f"It runs. Pages: {' '.join(screen.address for screen in boot.site.screens)}")
            if not any(screen.has_a_list for screen in boot.site.screens):
                say(_NO_DATA.format(file=os.path.relpath(boot.scenario.file)))
            if boot.site.beyond:
                say(f"Left out, over the limit of {MAX_SCREENS}: {counted(len(boot.site.beyond), 'further link')}")
            if not options.draft:
                return None
            host_map = cached_host_map(tab_factory, frozen_host.tree, lambda: say("Exploring it, for the draft"))
            if host_map.exhausted:
                steps = tab_factory.scenario.settings.discovery.max_steps * 2
                say(f"Exploring ran out of steps. Before a run, set max_steps = {steps} under [discovery].")
            return observe(boot.site.screens, host_map, tab_factory.launcher.compiled.source)
    except NotMeasured as failure:
        file, name = os.path.relpath(boot.scenario.file), shlex.quote(f"--name={boot.scenario.folder.name}")
        advice = diagnosis(failure, file, boot.scenario.settings.host.env)
        raise Refusal(f"{advice}\nThen try it again with: pxbench init {name}") from None
    finally:
        for line in Recording.of(boot.scenario.host_folder).report():
            say(line)


def diagnosis(failure: NotMeasured, file: str, env: Collection[str]) -> str:
    if isinstance(failure, MissingProgram):
        return str(failure)
    if isinstance(failure, SignInFailed):
        return f"{failure}\nCorrect sign_in in {file}, or create the account with a command under seed."
    if isinstance(failure, NoSuchPage):
        return f"The app runs, but {failure}\nSet pages in {file} to addresses that it has."
    if missing := missing_in(str(failure), env):
        return f"The app does not start. {failure}\nIt asks for {missing[0]}. Add a test value under env in {file}."
    return (
        f"The app does not start. {failure}\nCorrect setup, build, start or env in {file}. The commands run in a "
        "copy of the app without .env and ignored files, and only setup has the network."
    )


def _write_drafts(scenario: Scenario, conventions: list[Convention] | None, say: Say) -> bool:
    """Write the measurement map and the drafted items. Returns whether there are any items."""
    if conventions is None:
        return False
    _write(scenario.folder / MAP_FILE, map_text(scenario.title, conventions), say)
    if rubric := rubric_text(conventions):
        _write(scenario.folder / RUBRIC_FILE, rubric, say)
    else:
        say("No convention was seen that needs an item beyond those of common.")
    return bool(rubric)


def _scenario(proposal: Proposal, folder: Path, options: InitOptions) -> Scenario:
    host = {"path": Path(os.path.relpath(proposal.recipe.root, folder.resolve())).as_posix(), **proposal.host()}
    title = _title(options, folder)
    try:
        fields = {"format": 1, "title": title, "brief": BRIEF_FILE, "flows": options.flow_names, "host": host}
        settings = Settings.model_validate(fields)
    except ValidationError as error:
        raise Refusal(f"{explain(error.errors()[0])} Correct that flag.") from None
    return Scenario(folder.name, str(folder), folder.resolve(), settings, _brief(options, title), rubric=())


def _folder(options: InitOptions, app: Path, cwd: Path) -> Path:
    return cwd / "scenarios" / slug(options.name or app.name)


def _title(options: InitOptions, folder: Path) -> str:
    return options.title or folder.name.replace("-", " ").replace("_", " ").strip().capitalize() or folder.name


def _brief(options: InitOptions, title: str) -> str:
    return f"{text}\n" if (text := (options.brief or "").strip()) else template(BRIEF_FILE, title=title)


def _write(path: Path, text: str, say: Say) -> None:
    shown = os.path.relpath(path)
    say(f"Wrote {shown}" if create(path, text) else f"Kept {shown} as it is. To have it written anew, move it away.")
