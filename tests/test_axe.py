from tests.axe import violations
from tests.report.html.test_page import browser  # noqa: F401


def test_axe_finds_what_is_wrong_with_a_page(browser):  # noqa: F811
    page = browser.new_page()
    page.set_content('<html lang="en"><title>A</title><main><h1 style="color: #eee">Faint</h1><input></main>')
    assert {line.partition(":")[0] for line in violations(page)} == {"color-contrast", "label"}
