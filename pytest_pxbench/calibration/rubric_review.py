"""The part of the setup check that needs a model: are the items well made?"""

import inspect
import json
from pathlib import Path
from typing import Literal

from pytest_pxbench.calibration.auditor_prompts import Answer, Entry
from pytest_pxbench.calibration.model_auditor import ModelAuditor
from pytest_pxbench.records.checks import Check, Remark
from pytest_pxbench.scenario.loader import Scenario

_TASK = """You review a rubric before it is used to score features that are built on the app in host/.
Each item should be met by every good solution of the brief, and by no poor one. For each item, name its main fault:

- too_narrow: a good solution in another design would lose points.
- too_loose: a poor solution would pass.
- shared_defect: one defect would cost points here and in another item. Name that item.
- wrong_code: the code tests something other than the words say. `probes.…` and `judge.grade()` do as they are named.
- none.

The brief, then the items with their code:

"""


class _Fault(Entry):
    fault: Literal["none", "too_narrow", "too_loose", "shared_defect", "wrong_code"]
    detail: str


class _Critique(Answer[_Fault]):
    pass


def critique(check: Check, scenario: Scenario, loop: ModelAuditor, folder: Path) -> Check:
    """The check, with a model's remarks on each item. `folder` holds the host's files, in host/."""
    code = {
        item.id: inspect.getsource(getattr(file.module, name))
        for file in scenario.rubric
        for name, item in file.items.items()
    }
    items = dict(check.items)
    for found in loop.ask(folder, _TASK + json.dumps([scenario.brief, code], indent=1), _Critique, code).items:
        # Only wrong code drops an item. Other faults are matters of judgment, and become footnotes.
        outcome = {"none": "ready", "wrong_code": "needs_fix"}.get(found.fault, "footnote")
        detail = f"{found.fault.replace('_', ' ').capitalize()}, says {loop.model}: {found.detail}"
        detail = "" if outcome == "ready" else detail
        remark = Remark.model_validate({"about": "model", "outcome": outcome, "detail": detail})
        items[found.item] = (*(each for each in items[found.item] if each.about != "model"), remark)
    return check.model_copy(update={"items": items})
