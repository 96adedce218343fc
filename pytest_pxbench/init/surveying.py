"""`survey` from end to end: boot the app, with or without a scenario, find its sections and start the run."""

import os
import shlex
import shutil
from collections.abc import Sequence
from pathlib import Path

from pytest_pxbench import paths
from pytest_pxbench.activity import reporting
from pytest_pxbench.builds.recording import Recording
from pytest_pxbench.errors import NotMeasured, Refusal
from pytest_pxbench.exploration.sections import sections_of
from pytest_pxbench.exploration.site_map import SiteMap
from pytest_pxbench.init.command import diagnosis, first_boot
from pytest_pxbench.init.frozen_host import open_host
from pytest_pxbench.init.options import InitOptions
from pytest_pxbench.init.scenario_files import create, scenario_text
from pytest_pxbench.init.stacks.registry import locate
from pytest_pxbench.records.runs import SCREEN
from pytest_pxbench.runs.host_setup import Say
from pytest_pxbench.runs.map_cache import cached_site_map
from pytest_pxbench.scenario.loader import FILE, Scenario, load_scenario, own_sources
from pytest_pxbench.text import counted, digest, slug


def survey_arguments(options: InitOptions, source: str | None, only: Sequence[str], cwd: Path, say: Say) -> list[str]:
    """pytest's arguments for a survey of the app, or of `only` those screens."""
    own = source or _own_scenario(options, cwd)
    with reporting(say):
        scenario, site = _known(own, options, cwd, say) if own else _drafted(options, cwd, say)
    for line in Recording.of(scenario.host_folder).report():
        say(line)
    if unknown := [address for address in only if not site.at(address)]:
        known = " ".join(screen.address for screen in site.screens)
        raise Refusal(f"{unknown[0]} is not among the app's screens: {known}")
    addresses = list(dict.fromkeys(only)) or [section.screen.address for section in sections_of(site)]
    say(
        f"{counted(len(site.screens), 'screen')}. Surveying {counted(len(addresses), 'section')}: {' '.join(addresses)}"
    )
    # A newcomer's own conftest.py and settings may need packages that only the app has.
    apart = [] if own else ["--noconftest", f"--config-file={os.devnull}", f"--rootdir={cwd}", "-pno:cacheprovider"]
    agents = [f"--pxbench-agent={SCREEN}{address[1:]}" for address in addresses]
    return [*apart, f"--pxbench-scenario={own or scenario.folder}", f"--pxbench-sandbox={options.sandbox}", *agents]


def _own_scenario(options: InitOptions, cwd: Path) -> str | None:
    """The one whose host is the app. Several of one host differ only in their briefs."""
    app = (cwd / options.app.expanduser()).resolve()
    hosts = {name: load_scenario(name, cwd, briefed=False).host_folder for name in own_sources(cwd)}
    fitting = [name for name, host in hosts.items() if host.is_relative_to(app) or app.is_relative_to(host)]
    if len({hosts[name] for name in fitting}) > 1:
        raise Refusal(f"Several apps have a scenario here. Name one with --scenario: {', '.join(fitting)}.")
    return next(iter(fitting), None)


def _known(source: str, options: InitOptions, cwd: Path, say: Say) -> tuple[Scenario, SiteMap]:
    scenario = load_scenario(source, cwd, briefed=False)
    if scenario.settings.task:
        raise Refusal(f"{scenario.file} is a task, which has no app to survey.")
    if options.user or options.password or options.env:
        raise Refusal(f"{scenario.file} decides how the app runs. Set sign_in and env there, and leave the flags out.")
    say(f"Booting the app as {os.path.relpath(scenario.file)} says")
    try:
        with open_host(scenario, options.sandbox, cwd) as frozen:
            site = cached_site_map(frozen.compile(scenario), frozen.tree)
    except NotMeasured as failure:
        raise Refusal(diagnosis(failure, os.path.relpath(scenario.file), scenario.settings.host.env)) from None
    if not site.screens:
        raise Refusal(f"{scenario.file}: {next(iter(site.closed.values()))} Correct host.pages.")
    return scenario, site


def _drafted(options: InitOptions, cwd: Path, say: Say) -> tuple[Scenario, SiteMap]:
    """The scenario is kept in the cache, so that the repository gains no file but the run."""
    app = locate(options, cwd)
    folder = paths.cache("surveyed") / digest(str(app)) / slug(app.name)
    boot = first_boot(app, folder, options, say)
    try:
        with open_host(boot.scenario, options.sandbox, cwd) as frozen:
            say(f"Installing, building and booting it in the sandbox {frozen.sandbox.name}")
            boot.run(frozen)
    except NotMeasured as failure:
        file = f"the {FILE} that `{shlex.join(['pxbench', 'init', str(options.app)])}` writes"
        raise Refusal(diagnosis(failure, file, boot.scenario.settings.host.env)) from None
    shutil.rmtree(folder, ignore_errors=True)
    create(folder / FILE, scenario_text(boot.scenario.settings))
    return boot.scenario, boot.site
