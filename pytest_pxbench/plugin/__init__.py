"""The pytest entry point. Every pytest run imports it, so it does nothing until it is asked to."""

import pytest

from pytest_pxbench.plugin import hookspecs, options


def pytest_addhooks(pluginmanager: pytest.PytestPluginManager) -> None:
    pluginmanager.add_hookspecs(hookspecs)


def pytest_addoption(parser: pytest.Parser) -> None:
    options.add_to(parser)


@pytest.hookimpl(tryfirst=True)
def pytest_configure(config: pytest.Config) -> None:
    if options.turned_on(config):
        from pytest_pxbench.plugin.startup import start

        start(config)
