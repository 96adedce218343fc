"""Running the scenario's `checks`, such as lint and types."""

from pytest_pxbench.builds.app import Launcher
from pytest_pxbench.builds.packages import failure, was_cut_short
from pytest_pxbench.errors import NotMeasured
from pytest_pxbench.exploration.experiments.setting import Experiment, Setting
from pytest_pxbench.records.trace import Command, Observations


def _run(launcher: Launcher, command: str) -> tuple[bool, str]:
    status, output = launcher.run(command)
    if was_cut_short(status):
        raise NotMeasured(f"`{command}` {failure(status)}.")
    return status == 0, output


def _check(setting: Setting) -> Observations:
    commands = []
    for command in setting.build.scenario.settings.host.checks if setting.coverage.source else ():
        passes, output = _run(setting.build.launcher, command)
        host_passes = None if passes else _run(setting.host.launcher, command)[0]
        log = setting.store(output.encode(), ".txt") if host_passes else None
        commands.append(Command(command=command, passes=passes, host_passes=host_passes, log=log))
    return Observations(commands=tuple(commands))


CHECKS = Experiment("checks", _check, "nothing")
