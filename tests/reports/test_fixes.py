from pytest_pxbench.records.cases import Finding
from pytest_pxbench.records.findings import Location
from pytest_pxbench.records.summary import Survey, SurveyFinding
from pytest_pxbench.reports.fixes import fixes_of
from tests.support.records import ITEM, concluded, planned


def test_a_surveys_entry_does_not_take_the_line_of_another_element_in_it():
    line = Location(file="calendar.js", line=41, code="…", basis="element")
    members = [
        SurveyFinding(
            item=ITEM.id, screens=["/"], finding=Finding(id=name, element=name, problem="is hid", location=at)
        )
        for name, at in (("chart", None), ("event", line))
    ]
    survey = Survey(findings=members, sections=["/"], states=1, flows=[], not_checked=[])
    summary = concluded({"a": [1]}).model_copy(update={"survey": survey})
    (fix,) = fixes_of(planned(["a"], 1), summary).findings
    assert (fix.problem, fix.also, fix.location) == ("chart: is hid", ("event: is hid",), None)
