"""An imported case on the board."""

from tests.live.office import WORKFLOW
from tests.live.transfer.kit import Caseload, table
from tests.serve.http.site import words


def test_the_page_and_its_history_say_what_was_imported(site, tmp_path):
    row = {"id": "007", "site_name": "Depot", "landowner": "Tolland", "status": "approved", "status_on": "2026-01-05"}
    row |= {"easement": "referred_back", "install": "released"}
    row |= {"site_safety": "satisfied", "site_safety_on": "2026-01-09", "site_safety_until": "2026-05-31"}
    Caseload(tmp_path, site.clock, WORKFLOW, "planning_officer", site.db).load(table(row))
    dana = site.signed_in("dana")
    page = words(dana.get("/case?id=007"))
    assert page.count("Imported. No document was checked here.") == 2
    assert "Its release was imported, and would now wait for" in page
    assert "Imported the case from in The case: imported as approved, since 5 Jan 2026" in page
    assert "Site safety certificate expired" in page
    assert [dana.get(path).status_code for path in ("/", "/letter?id=007:easement")] == [200, 200]
