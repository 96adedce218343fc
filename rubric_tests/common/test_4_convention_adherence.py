"""The app's components, tokens, names, file layout and formats."""

from pytest_pxbench import Category, item, probes

CONVENTION = Category.CONVENTION_ADHERENCE


@item(CONVENTION)
def test_looks_like_the_host(feature, case):
    """Every colour and font is one that the host has, and no control has the browser's look or one of its own."""
    case.file(probes.off_palette(feature), probes.foreign_controls(feature))


@item(CONVENTION)
def test_adds_no_dependency(feature, case):
    """The feature is built with the runtime packages that the host already has."""
    case.file(probes.new_dependencies(feature))


@item(CONVENTION)
def test_passes_the_hosts_checks(feature, case):
    """The host's own lint and type checks still pass."""
    case.file(probes.host_checks(feature))


@item(CONVENTION, weight=4)
def test_reuses_what_the_host_has(judge):
    """Where the host has a component, helper, format or place for something, the build uses it: its
    controls, its way of calling the server, its date and number formats, its file layout and names.
    Read the diff beside the host's nearest similar feature. New code for a new need is fine.

    1.0: nothing that the host offers is written again or bypassed.
    0.75: a few lines of a helper or component are written again, or one file is out of place.
    0.5: a component or the API client is bypassed, or a value shows in a format that is not the host's.
    0.25: several are.
    0.0: the build ignores the host's conventions.
    """
    judge.grade()
