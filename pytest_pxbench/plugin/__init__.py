"""The pytest entry point. Every pytest run imports it, so it does nothing until it is asked to."""

from collections.abc import Generator

import pytest

from pytest_pxbench.plugin import hookspecs, neighbours, options, typos


def pytest_addhooks(pluginmanager: pytest.PytestPluginManager) -> None:
    pluginmanager.add_hookspecs(hookspecs)


def pytest_addoption(parser: pytest.Parser) -> None:
    options.add_to(parser)


@pytest.hookimpl(wrapper=True, trylast=True)
def pytest_load_initial_conftests(
    early_config: pytest.Config, parser: pytest.Parser, args: list[str]
) -> Generator[None, None, None]:
    given = early_config.known_args_namespace
    if any(getattr(given, options._key(name)) is not None for name in options._SWITCHES):
        yield from neighbours.load_conftests(early_config)
    else:
        yield
    typos.check_options(parser, args)  # Only now, since a conftest.py may add options.


@pytest.hookimpl(tryfirst=True)
def pytest_configure(config: pytest.Config) -> None:
    if options.turned_on(config):
        typos.check_ini_keys(config)
        with neighbours.without_warnings():
            from pytest_pxbench.plugin.startup import start

            start(config)


@pytest.hookimpl(optionalhook=True, tryfirst=True)
def pytest_xdist_auto_num_workers(config: pytest.Config) -> int | None:
    if not options.turned_on(config):
        return None
    from pytest_pxbench.plugin.scheduling import automatic_workers

    return automatic_workers(options.read(config))
