"""`gatekit compare`: the flaws on which two runs differ, and its page."""

import pytest

from tests.axe import violations
from tests.report.html.test_page import MARKUP, browser  # noqa: F401
from tests.running import BOTH_MET, IN_ORDER, NEAR_MISS, ONE_OF_TWO, command, result_of
from tests.support import data_of, write_scenario


@pytest.fixture
def runs(tmp_path):
    """Both hold CONN-0912. Only the first catches CONN-3308."""
    for path, flaw in ((BOTH_MET, "flaw:same"), (ONE_OF_TWO, "flaw:same"), (IN_ORDER, MARKUP), (NEAR_MISS, MARKUP)):
        tags = [*data_of(path)["tags"], f"flaw:{flaw.removeprefix('flaw:')}"]
        write_scenario(tmp_path, path.stem, tags=tags, description=MARKUP)
    (tmp_path / "gullible.py").write_text(
        "def agent(episode):\n    trial = episode._trial\n"
        "    foil = trial.scenario.foils.get('matches-on-filename')\n"
        "    trial.follow(foil.calls if foil else trial.scenario.reference)\n"
    )
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(tmp_path)
        for agent, folder in (("reference", "a #1"), ("python:gullible:agent", "b")):
            assert command("run", *sorted(tmp_path.glob("*.yaml")), "--agent", agent, "--out", folder).status == 0
        yield tmp_path / "a #1", tmp_path / "b"


def test_it_names_only_the_flaws_that_differ_and_links_to_both_trials(runs, browser):  # noqa: F811
    compared = result_of("compare", *runs)
    (flaw,) = compared["flaws"]
    assert [flaw[side][name]["rate"] for name in ("caught", "twin_accepted") for side in ("before", "after")] == [
        1,
        0,
        1,
        1,
    ]
    assert compared["regressed"][0]["flaws"] == [flaw["flaw"]] == [f"flaw:{MARKUP}"]
    assert compared["pairs"] == {"before": 1, "after": 0.5, "change": -0.5}
    assert "Caught less often: flaw:</script>" in command("compare", *runs).out
    assert compared["report"] == str(runs[1] / "comparison.html")
    with browser.new_context(offline=True, viewport={"width": 390, "height": 800}) as context:
        page = context.new_page()
        for link, verdict in enumerate(("passed", "failed")):
            page.goto((runs[1] / "comparison.html").as_uri())
            assert page.locator("#flaws tbody tr > *").all_inner_texts()[:2] == [flaw["flaw"], "1 of 1 → 0 of 1 worse"]
            assert (page.locator("img, script").count(), page.evaluate("document.documentElement.scrollWidth")) == (
                0,
                390,
            )
            page.locator("#regressed a").nth(link).click()
            assert page.inner_text(".trial.current h1") == f"{NEAR_MISS.stem} {verdict}"
        page.goto((runs[1] / "comparison.html").as_uri())
        assert violations(page) == []


def test_the_page_goes_where_it_is_told_and_never_over_a_runs_files(runs, tmp_path):
    assert command("compare", *runs, "--report", "mine.html").status == 0
    assert [(tmp_path / name).exists() for name in ("mine.html", "b/comparison.html")] == [True, False]
    for name in ("b/trials.jsonl", "b/report.html", "absent/page.html"):
        done = command("compare", *runs, "--report", name)
        assert (done.status, name in done.err) == (2, True), done.err
    (runs[1] / "comparison.html").mkdir()
    done = command("compare", *runs)
    assert (done.status, "No page was written" in done.err, "1 regressed" in done.out) == (0, True, True)
