"""PDFs, as reportlab, pypdf and Chromium write them."""

import io
from pathlib import Path

import pytest
from pypdf import PdfWriter
from pypdf.annotations import FreeText
from pypdf.generic import ArrayObject, BooleanObject, DictionaryObject, NameObject, RectangleObject, TextStringObject
from reportlab.pdfbase.pdfmetrics import stringWidth
from reportlab.platypus import Paragraph, SimpleDocTemplate, Table

from gatekit.evidence.files import documents_in
from gatekit.evidence.readers import PastLimit, pdf_drawing
from gatekit.evidence.readers.pdf import read_pdf
from tests.evidence.made import FACTS, LINES, PAIRS, TITLE, UNSIGNED, facts_in, pdf, refusal, unread, write_lines


def edited(data, edit):
    edit(writer := PdfWriter(clone_from=io.BytesIO(data)))
    writer.write(out := io.BytesIO())
    return out.getvalue()


def word_by_word(canvas):
    for n, line in enumerate(LINES):
        x = 60
        for word in line.split():
            canvas.drawString(x, 500 - 14 * n, word)
            x += stringWidth(f"{word} ", "Helvetica", 12)


def values_before_labels(canvas):
    for n, (_, value) in enumerate(PAIRS):
        canvas.drawString(200, 468 - 30 * n, value)
    write_lines(canvas, [TITLE, *(label for label, _ in PAIRS)])


def one_text_object(canvas):
    text = canvas.beginText(60, 500)
    for line in LINES:
        text.setFont("Helvetica-Bold", 10)
        text.textOut(line[:5])
        text.setFont("Times-Roman", 10)
        text.textLine(line[5:])
    canvas.drawText(text)


def embedded_form(canvas):
    canvas.beginForm("flattened")
    write_lines(canvas)
    canvas.endForm()
    canvas.doForm("flattened")


def sideways(canvas):
    canvas.translate(590, 0)
    canvas.rotate(90)
    write_lines(canvas)


def over_two_pages(canvas):
    write_lines(canvas, LINES[:3])
    canvas.showPage()
    write_lines(canvas, LINES[3:])


@pytest.mark.parametrize(
    "draw", [write_lines, word_by_word, values_before_labels, one_text_object, embedded_form, sideways, over_two_pages]
)
def test_however_it_is_drawn_it_reads_the_same(draw):
    assert facts_in(pdf(draw)) == FACTS


@pytest.mark.parametrize("rows", [PAIRS, [PAIRS[0] + PAIRS[1], PAIRS[2] + PAIRS[3]]])
def test_a_table(rows):
    SimpleDocTemplate(out := io.BytesIO()).build([Paragraph("Okafor Ltd"), Paragraph(TITLE), Table(rows)])
    assert facts_in(out.getvalue()) == FACTS


def test_a_page_printed_by_chromium_with_cells_one_space_apart_and_a_superscript():
    assert facts_in((Path(__file__).parent / "printed-by-chromium.pdf").read_bytes()) == FACTS


def test_the_rounded_fields_of_a_web_form_are_neither_handwriting_nor_strike_outs():
    data = Path(__file__).with_name("web-form-by-chromium.pdf").read_bytes()
    assert facts_in(data) == UNSIGNED | {"result": "Poor"}
    assert "Earthing: ☐ Yes ☒ No" in " ".join(documents_in("a", data)[0].text.split())


def test_a_watermark_across_a_blank_is_no_signature():
    def draw(canvas):
        write_lines(canvas, [*LINES[:4], "Signed by:"])
        canvas.translate(200, 380)
        canvas.rotate(45)
        canvas.drawString(0, 0, "COPY")

    assert facts_in(pdf(draw)) == UNSIGNED
    assert documents_in("a.pdf", pdf(draw))[0].text.endswith("\nCOPY")


def form(pairs=PAIRS, printed="{}:", name=lambda n, label: f"Text{n}", x=160, drop=6, **options):
    def draw(canvas):
        write_lines(canvas, [TITLE, *(printed.format(label) for label, _ in pairs)])
        for n, (label, value) in enumerate(pairs):
            canvas.acroForm.textfield(
                name=name(n, label), value=value, x=x, y=470 - 30 * n - drop, height=18, **options
            )

    return pdf(draw)


@pytest.mark.parametrize(
    "layout",
    [
        {},
        {"printed": "{}"},
        {"printed": "{}: " + "_" * 40},
        {"x": 60, "drop": 21},
        {"printed": "", "name": lambda n, label: label},
        {"printed": "", "name": lambda n, label: label.lower().replace(" ", "_")},
        {"name": lambda n, label: label},
    ],
    ids=["beside", "no colon", "on a ruled line", "under", "named", "snake case", "named and beside"],
)
def test_form_fields_filled_and_left_empty(layout):
    assert facts_in(form(**layout)) == FACTS
    assert facts_in(form([*PAIRS[:3], ("Signed by", "")], **layout)) == UNSIGNED


def test_a_form_filled_in_later_gives_its_new_value():
    filled = edited(form(), lambda writer: writer.update_page_form_field_values(None, {"Text3": "Łucja Bąk"}))
    assert facts_in(filled)["signed_by"] == "Łucja Bąk"


def test_a_hidden_field_is_not_read():
    assert set(facts_in(form(annotationFlags="hidden")).values()) == {None}


@pytest.mark.parametrize(("ticked", "signed"), [(True, "Yes"), (False, None)])
def test_choices_and_tick_boxes(ticked, signed):
    def draw(canvas):
        write_lines(canvas, [*LINES[:3], "Result:", "Signed:"])
        options = [("Satisfactory", "1"), ("Unsatisfactory", "2")]
        canvas.acroForm.choice(name="a", value="1", options=options, x=160, y=404, height=18)
        canvas.acroForm.checkbox(name="b", checked=ticked, x=160, y=374)

    assert facts_in(pdf(draw)) == FACTS | {"signed_by": signed}


def test_text_typed_onto_the_page():
    blank = pdf(lambda canvas: write_lines(canvas, [*LINES[:4], "Signed by:"]))
    note = FreeText(text="Zoë Okafor", rect=(160, 374, 300, 392))
    assert facts_in(edited(blank, lambda writer: writer.add_annotation(0, note))) == FACTS


def scan(canvas):
    canvas.rect(50, 50, 400, 600, fill=True)
    canvas.showPage()


def test_a_scan_is_named():
    assert "no text: it is probably a scan" in unread(pdf(scan))
    (mixed,) = documents_in("a.pdf", pdf(lambda canvas: (scan(canvas), write_lines(canvas))))
    assert mixed.text.startswith("[Page 1 has no text.")


@pytest.mark.parametrize("algorithm", ["RC4-128", "AES-128"])
def test_a_password_to_open_is_refused_and_one_to_edit_is_not(algorithm):
    if algorithm.startswith("AES"):
        pytest.importorskip("cryptography")
    assert "encrypted" in unread(edited(pdf(), lambda writer: writer.encrypt("secret", algorithm=algorithm)))
    assert facts_in(edited(pdf(), lambda writer: writer.encrypt("", "owner", algorithm=algorithm))) == FACTS


def test_a_file_that_is_cut_short_is_damaged():
    whole = pdf()
    for size in range(10, len(whole) - 10, 97):
        assert "damaged" in unread(whole[:size])


def test_a_revision_that_is_cut_short_does_not_read_as_the_one_before():
    writer = PdfWriter(io.BytesIO(form()), incremental=True)
    writer.update_page_form_field_values(None, {"Text2": "Unsatisfactory"})
    writer.write(out := io.BytesIO())
    assert facts_in(out.getvalue())["result"] == "Unsatisfactory"
    assert "damaged" in unread(out.getvalue()[:-30])


def test_a_page_whose_content_is_spoilt_or_lost_is_not_passed_over():
    def draw(canvas):
        write_lines(canvas)
        canvas.showPage()
        write_lines(canvas, ["Result: Unsatisfactory"])

    whole = edited(pdf(draw), lambda writer: writer.pages[1].compress_content_streams())
    start = whole.rindex(b"\nstream\n") + 8
    assert "damaged" in unread(whole[:start] + b"\xff" * 40 + whole[start + 40 :])
    assert "damaged" in unread(whole[: start - 80] + b" " * 80 + whole[start:])


def test_limits(monkeypatch):
    assert "201 pages, which is over the limit of 200" in refusal(pdf(lambda c: [c.showPage() for _ in range(201)]))
    assert "unpacks to more than the limit of 5,000,000" in refusal(pdf(lambda c: c.addLiteral(" " * 6_000_000)))
    monkeypatch.setattr(pdf_drawing, "PDF_OBJECTS", 10)
    with pytest.raises(PastLimit, match="limit of 10 things"):
        read_pdf(pdf(lambda canvas: write_lines(canvas, LINES * 4)))


def test_a_form_that_draws_itself_is_unread():
    def draw(canvas):
        canvas.beginForm("loop")
        canvas.doForm("loop")
        canvas.endForm()
        canvas.doForm("loop")

    assert "no text" in unread(pdf(draw))


def signed(draw):
    def whole(canvas):
        write_lines(canvas, [*LINES[:4], "Signed by:"])
        draw(canvas)

    return pdf(whole)


def name(canvas):
    canvas.drawString(130, 380, "Zoë Okafor")


def name_in_a_form(canvas):
    canvas.beginForm("name")
    name(canvas)
    canvas.endForm()
    canvas.doForm("name")


def pdf_dictionary(**entries):
    return DictionaryObject({NameObject(f"/{key}"): value for key, value in entries.items()})


@pytest.mark.parametrize(("state", "facts"), [("ON", FACTS), ("OFF", UNSIGNED)])
@pytest.mark.parametrize("way", ["marked", "marked form", "form"])
def test_a_layer_is_read_only_if_it_is_on(way, state, facts):
    def draw(canvas):
        canvas.addLiteral("/OC /L BDC" if "marked" in way else "")
        (name_in_a_form if "form" in way else name)(canvas)
        canvas.addLiteral("EMC" if "marked" in way else "")

    def add_layer(writer):
        layer = writer._add_object(pdf_dictionary(Type=NameObject("/OCG"), Name=TextStringObject("Signature")))
        layers, resources = ArrayObject([layer]), writer.pages[0]["/Resources"]
        writer.root_object.update(
            pdf_dictionary(OCProperties=pdf_dictionary(OCGs=layers, D=pdf_dictionary(**{state: layers})))
        )
        resources.update(pdf_dictionary(Properties=pdf_dictionary(L=layer)))
        if way == "form":
            resources["/XObject"]["/FormXob.name"].update(pdf_dictionary(OC=layer))

    assert facts_in(edited(signed(draw), add_layer)) == facts


@pytest.mark.parametrize(("bottom", "facts"), [(370, FACTS), (300, UNSIGNED)])
@pytest.mark.parametrize("write", [name, name_in_a_form])
def test_what_is_clipped_away_is_not_read(write, bottom, facts):
    def draw(canvas):
        (window := canvas.beginPath()).rect(100, bottom, 200, 30)
        canvas.clipPath(window, stroke=0)
        write(canvas)

    assert facts_in(signed(draw)) == facts


@pytest.mark.parametrize("turn", [0, 90])
@pytest.mark.parametrize(
    "write", [name, lambda canvas: canvas.acroForm.textfield("Zoë Okafor", x=130, y=374, height=20)]
)
def test_what_is_cropped_off_is_not_read(write, turn):
    def crop(right):
        def edit(writer):
            writer.pages[0].rotate(turn).cropbox = RectangleObject([40, 200, right, 700])

        return documents_in("a", edited(signed(write), edit))[0].text

    assert "Okafor" in crop(400)
    assert "Okafor" not in crop(120)


def test_a_drop_down_gives_the_words_that_it_shows_and_only_once():
    def draw(canvas):
        options = [("Zoë Okafor", "1"), ("R. Patel", "2")]
        canvas.acroForm.choice("1", name="by", tooltip="Who", options=options, x=130, y=374, height=20)

    assert facts_in(signed(draw)) == FACTS
    assert documents_in("a", signed(draw))[0].text.count("Okafor") == 1


def test_a_form_that_only_adobe_shows_is_named():
    def edit(writer):
        form = pdf_dictionary(Fields=ArrayObject(), XFA=ArrayObject())
        writer.root_object.update(pdf_dictionary(AcroForm=form, NeedsRendering=BooleanObject(True)))

    assert "XFA form" in unread(edited(pdf(), edit))
