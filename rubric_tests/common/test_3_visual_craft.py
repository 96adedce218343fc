"""Hierarchy, spacing, alignment and type scale."""

from pytest_pxbench import Category, item, probes

CRAFT = Category.VISUAL_CRAFT


@item(CRAFT)
def test_keeps_to_the_hosts_scale(feature, case):
    """Every type size, space and radius of the feature is one that the host uses."""
    case.file(probes.off_scale(feature))


@item(CRAFT)
def test_nothing_collides(feature, case):
    """No text overlaps other text or an icon, and neighbouring controls line up."""
    case.file(probes.collisions(feature))


@item(CRAFT)
def test_menus_show_whole(feature, case):
    """A row's menu shows whole, from the last row as from the first."""
    case.file(probes.laws(feature, CRAFT))


@item(CRAFT, weight=3, exercise=True)
def test_hierarchy_is_clear(judge):
    """On each new surface the eye goes first to what matters most: one action leads, secondary and
    destructive ones recede, and what belongs together is grouped. Look at the surfaces with something in
    them, at desktop width, beside the host's. Taste, single pixel values and phones are not at issue.

    1.0: as clear as the host's own screens.
    0.75: one surface has a small slip of emphasis or grouping.
    0.5: on a main surface, actions compete or a minor one dominates.
    0.25: most surfaces have no clear order.
    0.0: the surfaces look unstyled or broken.
    """
    judge.grade()
