import xml.etree.ElementTree as ET

from tests.running import FOUR, command
from tests.verdicts import HELD, write

# What Jenkins's junit-10 schema allows, of the attributes that a file of ours could have.
ALLOWED = {
    "testsuites": {"name", "time", "tests", "failures", "errors"},
    "testsuite": {"name", "time", "tests", "failures", "errors", "skipped"},
    "testcase": {"name", "time", "classname"},
    "failure": {"type", "message"},
}


def test_no_element_has_an_attribute_that_the_usual_schema_forbids(tmp_path):
    command("run", *FOUR, "--agent", "noop", "--junit", tmp_path / "junit.xml")
    elements = list(ET.parse(tmp_path / "junit.xml").iter())
    assert {each.tag for each in elements} == ALLOWED.keys()
    assert [each.tag for each in elements if not each.attrib.keys() <= ALLOWED[each.tag]] == []


def test_wording_that_nobody_judged_is_not_checked_in_every_output(tmp_path):
    path, run = write(tmp_path, HELD, rubric={"text": "It is true.", "counts": True}), tmp_path / "run"
    ran = command("run", path, "--agent", "reference", "--junit", tmp_path / "junit.xml", "--out", run)
    suite = ET.parse(tmp_path / "junit.xml").find("testsuite")
    assert suite.find("properties/property").attrib == {"name": "wording", "value": "not checked"}
    assert suite.findtext("testcase/system-out").startswith("wording: not checked")
    outputs = [ran.out, command("compare", run, run).out, (run / "comparison.html").read_text(encoding="utf-8")]
    assert ["Wording was not checked in 1 trial" in each for each in outputs] == [True] * 3
