import xml.etree.ElementTree as ET

from tests.running import FOUR, command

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
