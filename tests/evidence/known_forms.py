"""Seeded forms whose answers are known. `python -m tests.evidence.known_forms N` prints the rates for N of each."""

import subprocess
import sys
import tempfile
from collections import Counter
from datetime import date, timedelta
from pathlib import Path
from random import Random

from gatekit.evidence.files import documents_in
from gatekit.synthesis.forms import Entry, Form, Style
from gatekit.synthesis.forms_docx import write_docx
from gatekit.synthesis.forms_pdf import write_pdf
from tests.evidence.made import read, reading
from tests.support import workflow_from

WORKFLOW = workflow_from("""
    gatekit: 1
    workflow: forms
    dates: day-first
    documents:
      report:
        titles: [Commissioning report]
        fields:
          ref: {type: reference, labels: [Connection ref]}
          tested_on: {type: date, labels: [Date of test]}
          capacity: {type: quantity, unit: kW}
          result: text
          owner: {type: text, labels: [Landowner]}
          approver: {type: signature, labels: [Signed by]}
""")
TITLES = ["{}", "{} (Rev B)", "3. {}", "Form CR2 - {}", "{} No. 4471"]
OPTIONS = [("Satisfactory", "Unsatisfactory"), ("Pass", "Fail"), ("Fit for use", "Defective", "Retest")]
OWNERS = ["Ash Ltd", "Tolland Farms", "The Trustees of the Wexcombe Estate and their successors in title"]
# Labels that the workflow does not know, to stand next to those that it does.
OTHERS = [("Weather", "Dry"), ("Position", "Engineer"), ("Contractor", "Varga Electrical"), ("Panel make", "Helios")]


def known_form(seed):
    """A form, and the right value of each fact."""
    rng = Random(seed)
    day, kilowatts, options = (
        date(2026, 1, 1) + timedelta(rng.randrange(300)),
        rng.randint(11, 999),
        rng.choice(OPTIONS),
    )
    ref, result, owner = f"CONN-{rng.randrange(1000, 9999)}", rng.choice(options), rng.choice(OWNERS)
    name = rng.choice(["R. Okafor", "Maja Lindqvist", "NOT SIGNED"])
    capacity = rng.choice([("Capacity", f"{kilowatts} kW"), ("Capacity (kW)", str(kilowatts))])
    given = {
        "ref": (Entry("Connection ref", ref), ref),
        "tested_on": (Entry("Date of test", f"{day:{rng.choice(['%d/%m/%y', '%d %B %Y', '%Y-%m-%d'])}}"), str(day)),
        "capacity": (Entry(*capacity, footnote=rng.choice(["", "1", "2"])), kilowatts),
        "result": (Entry("Result", result, options), result),
        "owner": (Entry("Landowner", owner), owner),
        "approver": (Entry("Signed by", name), None if name == "NOT SIGNED" else name),
    }
    for field, (entry, _) in given.items():
        if rng.random() < 0.2:
            given[field] = (Entry(entry.label, None, entry.options), None)
    entries = [entry for entry, _ in given.values()]
    entries += (
        Entry(label, rng.choice([value, value, None])) for label, value in rng.sample(OTHERS, rng.randint(0, 3))
    )
    rng.shuffle(entries)
    title, footer = rng.choice(TITLES).format("Commissioning report"), rng.choice(["", "Keep this with the site file."])
    form = Form(title, tuple(entries), Style.drawn_by(rng), "Corvane Site Services", footer)
    return form, {field: value for field, (_, value) in given.items()}


def through_libreoffice(forms):
    with tempfile.TemporaryDirectory() as folder:
        paths = [Path(folder, f"{number}.docx") for number in range(len(forms))]
        for path, form in zip(paths, forms, strict=True):
            path.write_bytes(write_docx(form))
        command = ["soffice", f"-env:UserInstallation={Path(folder, 'profile').as_uri()}", "--convert-to", "pdf"]
        subprocess.run([*command, "--outdir", folder, *paths], check=True, capture_output=True)
        return [path.with_suffix(".pdf").read_bytes() for path in paths]


WRITERS = {
    "reportlab": lambda forms: map(write_pdf, forms),
    "python-docx": lambda forms: map(write_docx, forms),
    "libreoffice": through_libreoffice,
}


def score(writer, seeds, from_text=False):
    """Counts of the facts that are `right`, `missing` and rightly `blank`, and each one that is wrong."""
    forms, answers = zip(*map(known_form, seeds), strict=True)
    counts, wrong = Counter(), []
    for seed, data, answer in zip(seeds, WRITERS[writer](forms), answers, strict=True):
        (document,) = documents_in("form", data)
        facts = (read(WORKFLOW, document.text) if from_text else reading(document, WORKFLOW)).facts
        for field, right in answer.items():
            if facts.get(field) in (right, None):
                counts["blank" if right is None else "right" if facts.get(field) == right else "missing"] += 1
            else:
                wrong.append((seed, field, facts[field], right))
    return counts, wrong


if __name__ == "__main__":
    for name in WRITERS:
        for from_text in (False, True):
            print(
                name,
                "text" if from_text else "pages",
                *score(name, range(20_000, 20_000 + int(sys.argv[1])), from_text),
            )
