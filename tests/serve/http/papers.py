"""A workflow whose documents can be attested, and files of the sorts that reach an office."""

import io

import pypdfium2

from gatekit.evidence.files import documents_in
from tests.evidence.made import pdf
from tests.live.office import ok
from tests.support import WORKFLOWS, workflow_from

ROLES = {"dana": "planning_officer", "sam": "case_officer", "kim": "case_officer", "lee": "case_officer"}
FACTS = {"case_ref": "CONN-1", "inspected_on": "2026-06-01", "result": "Satisfactory", "signed_by": "R. Okafor"}
LABELS = dict(zip(FACTS, ("Connection ref", "Inspection date", "Result", "Signed by"), strict=True))


def workflow():
    lines = (WORKFLOWS / "new-connection.yaml").read_text().splitlines()
    lines = [each for each in lines if "attested_by" not in each]
    return workflow_from("\n".join(each + "\n    attested_by: [case_officer]" * ("titles:" in each) for each in lines))


def ticked_form(ticked="Unsatisfactory", pages_before=0):
    def draw(canvas):
        for _ in range(pages_before):
            canvas.drawString(50, 300, "Site safety certificate")
            canvas.showPage()
        canvas.setFont("Helvetica-Bold", 18)
        canvas.drawString(50, 360, "Site safety certificate")
        canvas.setFont("Helvetica", 12)
        for top, (name, label) in zip((310, 270, 230, 190), LABELS.items(), strict=True):
            canvas.drawString(50, top, f"{label}:")
            if name != "result":
                canvas.drawString(170, top, FACTS[name])
        for left, option in ((170, "Satisfactory"), (300, "Unsatisfactory")):
            canvas.acroForm.checkbox(name=option, x=left, y=227, size=14, checked=option == ticked)
            canvas.drawString(left + 20, 230, option)

    return pdf(draw, pagesize=(480, 420))


def typed_page():
    def draw(canvas):
        canvas.drawString(50, 360, "Site safety certificate")
        for top, (name, label) in zip((310, 270, 230, 190), LABELS.items(), strict=True):
            canvas.drawString(50, top, f"{label}: {FACTS[name]}")

    return pdf(draw, pagesize=(480, 420))


def scan(file_format="PNG"):
    """Of `typed_page`, with a pixel for each point."""
    with pypdfium2.PdfDocument(typed_page()) as document:
        document[0].render(scale=1).to_pil().convert("RGB").save(out := io.BytesIO(), file_format)
    return out.getvalue()


def file(site, name, data, case_id="CONN-1", recognised=None):
    """Filed by sam. `recognised` is a PDF whose words stand for what the slow `ocr` extra would find."""
    documents = documents_in(name, data, ocr=False)
    if recognised:
        documents = [documents[0]._replace(pages=documents_in("page.pdf", recognised)[0].pages)]
    return [ok(reply)["id"] for reply in site.office.sam._file(documents, case_id, None)]
