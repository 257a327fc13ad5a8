"""Writes a form as a PDF, with reportlab from the `forms` extra."""

from __future__ import annotations

import io
from typing import Any
from xml.sax.saxutils import escape

from reportlab.lib.styles import ParagraphStyle
from reportlab.pdfbase.pdfmetrics import stringWidth
from reportlab.platypus import Flowable, Paragraph, SimpleDocTemplate, Spacer, Table

from gatekit.synthesis.forms import Entry, Form

_FONTS = {
    "sans": ("Helvetica", "Helvetica-Bold"),
    "serif": ("Times-Roman", "Times-Bold"),
    "typewriter": ("Courier", "Courier-Bold"),
}
_WIDTH = 500


def write_pdf(form: Form) -> bytes:
    """The same form always gives the same bytes."""
    writer, style = _Writer(form), form.style
    title = ParagraphStyle(
        "title", fontName=_FONTS[style.font][1], fontSize=15, leading=19, spaceBefore=8, spaceAfter=14
    )
    story = [writer.paragraph(escape(form.letterhead)), Paragraph(escape(form.title), title), *writer.body()]
    document = SimpleDocTemplate(out := io.BytesIO(), leftMargin=42, rightMargin=42, invariant=True)
    document.build([*story, Spacer(1, 10), writer.paragraph(escape(form.footer))])
    return out.getvalue()


class _Writer:
    def __init__(self, form: Form) -> None:
        self._form, self._style = form, form.style
        size = form.style.size
        self._text = ParagraphStyle("text", fontName=_FONTS[form.style.font][0], fontSize=size, leading=1.2 * size)

    def paragraph(self, markup: str) -> Any:
        return Paragraph(markup, self._text)

    def body(self) -> list[Any]:
        style, story = self._style, list[Any]()
        if style.layout in ("inline", "stacked"):
            for entry in self._form.entries:
                if style.layout == "stacked":
                    story += self._cell(entry, "both")
                elif self._is_drawn(entry):
                    story.append(_Options(self._form, entry, self._form.label(entry)))
                else:
                    story.append(self.paragraph(f"{self._label(entry)} {self._value(entry)}"))
                story.append(Spacer(1, 7))
            return story
        commands: list[Any] = [("VALIGN", (0, 0), (-1, -1), "TOP" if style.layout == "boxed" else style.align.upper())]
        commands += [("GRID", (0, 0), (-1, -1), 0.5, "black")] * (style.grid and style.layout != "beside")
        for rows in self._form.tables():
            widths = [140, 200] if style.layout in ("beside", "table") else [_WIDTH / len(rows[0])] * len(rows[0])
            cells = [[self._cell(*each) for each in row] + [""] * (len(widths) - len(row)) for row in rows]
            story += [Table(cells, widths, style=commands, hAlign="LEFT"), Spacer(1, 16)]
        return story

    def _is_drawn(self, entry: Entry) -> bool:
        return bool(entry.options) and self._style.choice in ("box first", "box last", "drop-down")

    def _cell(self, entry: Entry, part: str) -> list[Any]:
        value = _Options(self._form, entry) if self._is_drawn(entry) else self.paragraph(self._value(entry) or "&nbsp;")
        return [self.paragraph(self._label(entry))] * (part != "value") + [value] * (part != "label")

    def _label(self, entry: Entry) -> str:
        label = escape(self._form.label(entry))
        return f"<b>{label}</b>" if self._style.bold_labels else label

    def _value(self, entry: Entry) -> str:
        if entry.options and self._style.choice == "deleted":
            kept = (
                escape(each) if entry.value in (each, None) else f"<strike>{escape(each)}</strike>"
                for each in entry.options
            )
            return (" <strike>/</strike> " if self._style.struck_slashes and entry.value else " / ").join(kept)
        if entry.value is None:
            return "_" * 14 * self._style.ruled_blanks
        return "".join(f"<super>{escape(text)}</super>" if raised else escape(text) for text, raised in entry.pieces)


class _Options(Flowable):  # type: ignore[misc]
    """Tick boxes or a drop-down. Options that do not fit on one line go one under another."""

    def __init__(self, form: Form, entry: Entry, label: str = "") -> None:
        super().__init__()
        self._style, self._entry, self._label = form.style, entry, label
        self._name = entry.label if form.style.named_fields else entry.label[::-1]
        self._font, bold = _FONTS[form.style.font]
        self._label_font = bold if form.style.bold_labels else self._font
        self._start = stringWidth(f"{label}  ", self._label_font, form.style.size) if label else 0
        self._widths = [stringWidth(each, self._font, form.style.size) + 14 for each in entry.options]

    def wrap(self, width: float, _: float) -> tuple[float, float]:
        self._stacked = (
            self._style.choice != "drop-down" and self._start + sum(self._widths) + 16 * len(self._widths) > width
        )
        self.width, self.height = width, 14 * (len(self._widths) if self._stacked else 1)
        return self.width, self.height

    def draw(self) -> None:
        canvas, style, entry, x, y = self.canv, self._style, self._entry, self._start, self.height - 11
        canvas.setFont(self._label_font, style.size)
        canvas.drawString(0, y, self._label)
        if style.choice == "drop-down":
            options = [" ", *entry.options]
            canvas.acroForm.choice(
                name=self._name,
                value=entry.value or " ",
                options=options,
                x=x,
                y=y - 3,
                width=100,
                height=13,
                fontSize=8,
                relative=True,
            )
            return
        for number, (option, width) in enumerate(zip(entry.options, self._widths, strict=True)):
            is_first = style.choice == "box first"
            canvas.setFont(self._font, style.size)
            canvas.drawString(x + 14 * is_first, y, option)
            self._box(x if is_first else x + width - 9, y - 1, option == entry.value, number)
            x, y = (x, y - 14) if self._stacked else (x + width + 16, y)

    def _box(self, x: float, y: float, ticked: bool, number: int) -> None:
        canvas, tick, name = self.canv, self._style.tick, self._name
        if tick == "control":
            canvas.acroForm.radio(name=name, value=f"choice{number}", selected=ticked, x=x, y=y, size=9, relative=True)
        elif tick == "legacy":
            canvas.acroForm.checkbox(name=f"{name}{number}", checked=ticked, x=x, y=y, size=9, relative=True)
        else:
            canvas.rect(x, y, 9, 9)
        if ticked and tick == "symbol":
            canvas.setFont("ZapfDingbats", 9)
            canvas.drawString(x + 1, y + 1, "✔")
        elif ticked and tick == "drawn":
            canvas.lines([(x + 1, y + 1, x + 8, y + 8), (x + 1, y + 8, x + 8, y + 1)])
