"""Deterministic measurements for script items.

Each takes the `feature` fixture and returns a `Measurement` for `case.file`. All of them subtract what the
host already had, and count a defect once per component.
"""

from pytest_pxbench.probes._fit import editor_container, entry_point
from pytest_pxbench.probes._intent import (
    failed_requests,
    flow_works,
    reaches_second_browser,
    survives_reload,
)
from pytest_pxbench.probes._laws import laws
from pytest_pxbench.probes._pathways import (
    double_submit,
    empty_state,
    failed_load,
    failed_save,
    guarded_loss,
    ways_out,
)
from pytest_pxbench.probes._regressions import host_regressions
from pytest_pxbench.probes._resilience import exceptions, long_text, markup, network_faults, overflow
from pytest_pxbench.probes._source import host_checks, new_dependencies
from pytest_pxbench.probes._surfaces import (
    axe,
    collisions,
    dialog_focus,
    foreign_controls,
    keyboard,
    letter_case,
    machine_text,
    off_palette,
    off_scale,
    visible_focus,
)
from pytest_pxbench.probes.context import Feature, Measurement

__all__ = [
    "Feature",
    "Measurement",
    "axe",
    "collisions",
    "dialog_focus",
    "double_submit",
    "editor_container",
    "empty_state",
    "entry_point",
    "exceptions",
    "failed_load",
    "failed_requests",
    "failed_save",
    "flow_works",
    "foreign_controls",
    "guarded_loss",
    "host_checks",
    "host_regressions",
    "keyboard",
    "laws",
    "letter_case",
    "long_text",
    "machine_text",
    "markup",
    "network_faults",
    "new_dependencies",
    "off_palette",
    "off_scale",
    "overflow",
    "reaches_second_browser",
    "survives_reload",
    "visible_focus",
    "ways_out",
]
