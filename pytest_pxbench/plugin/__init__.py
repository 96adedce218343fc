"""The pytest entry point. Every pytest run imports it, so it does nothing until it is asked to."""

from collections.abc import Generator

import pytest

from pytest_pxbench.plugin import hookspecs, options, other_plugins, typos


def pytest_addhooks(pluginmanager: pytest.PytestPluginManager) -> None:
    pluginmanager.add_hookspecs(hookspecs)


def pytest_addoption(parser: pytest.Parser) -> None:
    options.add_to(parser)


@pytest.hookimpl(wrapper=True, trylast=True)
def pytest_load_initial_conftests(
    early_config: pytest.Config, parser: pytest.Parser, args: list[str]
) -> Generator[None, None, None]:
    given = early_config.known_args_namespace
    if any(getattr(given, options.ini_key(name)) is not None for name in options.SWITCHES):
        yield from other_plugins.load_conftests(early_config)
    else:
        yield
    typos.check_options(parser, args)  # Checked at this point because a conftest.py may add options.


@pytest.hookimpl(tryfirst=True)
def pytest_configure(config: pytest.Config) -> None:
    if options.turned_on(config):
        typos.check_ini_keys(config)
        with other_plugins.without_warnings():
            from pytest_pxbench.plugin.startup import start

            start(config)


@pytest.hookimpl(optionalhook=True, tryfirst=True)
def pytest_xdist_auto_num_workers(config: pytest.Config) -> int | None:
    if not options.turned_on(config):
        return None
    from pytest_pxbench.plugin.scheduler import automatic_workers
    from pytest_pxbench.runs.gates.new_findings import scripts_alone

    asked = options.read(config)
    return automatic_workers(scripts_alone(asked) if asked.gate else asked)
