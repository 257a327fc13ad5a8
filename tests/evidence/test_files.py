"""Text files, emails, and files that cannot be read."""

import base64
import subprocess
import sys
from random import Random

import pytest

import gatekit
from gatekit.evidence.files import FILE_BYTES, documents_in, read_file
from tests.evidence.made import (
    FACTS,
    LINES,
    PAIRS,
    TEXT,
    TITLE,
    UNSIGNED,
    facts_in,
    facts_of,
    mail,
    pdf,
    refusal,
    unread,
    word,
)
from tests.support import ROOT, write_scenario


def word_file():
    return word(lambda document: [document.add_paragraph(line) for line in LINES])


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_text_in_the_usual_encodings(encoding, line_end):
    assert facts_in(TEXT.replace("\n", line_end).encode(encoding)) == FACTS


def test_what_a_file_holds_decides_how_it_is_read():
    assert facts_in(pdf(), "a.docx") == facts_in(word_file(), "a.txt") == facts_in(mail(TEXT).as_bytes()) == FACTS


@pytest.mark.parametrize(
    ("name", "data", "cause"),
    [
        ("a.txt", b"\xef\xbb\xbf\n", "has no text"),
        ("a.pdf", b"<html>Sign in to download</html>", "is damaged, or is not a PDF"),
        ("a.docx", b"junk", "is damaged, or is not a Word document"),
        ("a.eml", b"junk", "is not an email"),
        ("a.pdf", b"\x89PNG\r\n", "a picture or a scan"),
        ("a.docx", b"\xd0\xcf\x11\xe0" + "EncryptedPackage".encode("utf-16-le"), "encrypted"),
        ("a.msg", b"\xd0\xcf\x11\xe0", "old Office format"),
        ("a.rtf", b"{\\rtf1 a}", "Rich Text Format"),
        ("a.bin", bytes(range(256)), "text in a known encoding"),
        ("a.eml", b"Content-Type: application/pkcs7-mime\n\nabcd", "encrypted"),
    ],
)
def test_what_cannot_be_read_is_kept_with_the_cause(name, data, cause):
    assert cause in unread(data, name)


def test_an_empty_file_is_refused():
    assert refusal(b"", "a.txt").startswith("a.txt: the file is empty")


def test_size_limits(tmp_path):
    assert len(documents_in("a", "é".encode() * 1_000_000)[0].text) == 1_000_000
    assert "limit of 1,000,000 characters" in refusal(b"a" * 1_000_001)
    assert "limit of 25,000,000 bytes" in refusal(bytes(FILE_BYTES + 1))
    with (tmp_path / "a.pdf").open("wb") as file:
        file.truncate(FILE_BYTES + 1)
    with pytest.raises(gatekit.LoadError, match="limit of 25,000,000 bytes"):
        read_file(tmp_path / "a.pdf")


def test_control_codes_do_not_reach_a_store_or_a_terminal():
    assert documents_in("a", b"a\x1b[2J\tb")[0].text == "a\ufffd[2J\tb"


def test_an_email_is_its_body_and_each_attachment_with_their_own_bytes():
    files = {"a.pdf": pdf(), "b.docx": word_file(), "c.txt": TEXT.encode("utf-16")}
    data = mail(**files).as_bytes()
    body, *attached = documents_in("in/m.eml", data)
    assert (body.name, body.data) == ("m.eml", data)
    assert body.text == "Email from: site@example.com\nEmail subject: Harrow Lane\n\nPlease find it attached."
    assert {each.name: each.data for each in attached} == files
    assert [facts_of(each) for each in attached] == [FACTS] * 3


@pytest.mark.parametrize(
    ("sent", "kept"),
    [
        ("../../a.pdf", "a.pdf"),
        ("/etc/a.pdf", "a.pdf"),
        ("..\\..\\a.pdf", "a.pdf"),
        ("..", "unnamed"),
        ("é\u202e", "é"),
    ],
)
def test_an_attachments_name_has_no_folder_and_nothing_invisible(sent, kept):
    assert documents_in("m.eml", mail(**{sent: pdf()}).as_bytes())[1].name == kept


def test_a_subject_is_never_a_title():
    body = "\n".join(LINES[1:])
    assert facts_in(mail(body, subject=f"Re |  {TITLE}").as_bytes()) == {}


@pytest.mark.parametrize("charset", ["utf-8", "iso-8859-2", "windows-1252", "utf-16"])
def test_a_body_in_its_declared_charset(charset):
    header = f"From: a@example.com\nContent-Type: text/plain; charset={charset}\nContent-Transfer-Encoding: base64\n\n"
    name = "Łucja" if charset == "iso-8859-2" else "Zoë"
    data = header.encode() + base64.encodebytes(TEXT.replace("Zoë Okafor", name).encode(charset))
    assert facts_in(data, "m.eml")["signed_by"] == name


def html(last="<td><p>Zo&euml; <b> Okafor</b></p>"):
    rows = "".join(f"<tr>\n<td>\n<p>{label}</p></td>\n<td><p>{value}</p></td></tr>" for label, value in PAIRS[:3])
    return f"<html><style>p {{}}</style><h1>{TITLE}</h1><table>{rows}<tr><th>Signed&nbsp;by{last}</table>Thank you"


def test_a_body_that_is_only_html():
    assert facts_in(mail(html(), "html").as_bytes()) == facts_in(html().encode()) == FACTS
    assert facts_in(mail("<br>".join(LINES), "html").as_bytes()) == FACTS
    assert facts_in(mail(f"<pre>{TEXT}</pre>", "html").as_bytes()) == FACTS


@pytest.mark.parametrize(
    "cell", ["", "&nbsp;", "<div style='display: none'><div>A</div>B</div>", "<s>A</s>", "<!--A-->"]
)
def test_html_that_is_not_shown_is_no_signature(cell):
    assert facts_in(mail(html(f"<td>{cell}"), "html").as_bytes()) == UNSIGNED


def test_in_a_layout_table_the_line_after_a_blank_label_is_not_its_value():
    def page(*lines):
        return f"<html><table><tr><td><p>{'</p> <p>'.join(lines)}<br>Kind regards</table>".encode()

    assert facts_in(page(*LINES)) == FACTS
    assert facts_in(page(*LINES[:4], "Signed by:")) == UNSIGNED


def test_the_version_that_a_mail_program_shows_is_read_and_its_logo_is_passed_over():
    message = mail(TEXT)
    message.add_alternative(html("<td>") + "<img src=cid:logo>", subtype="html")
    message.get_payload()[1].add_related(b"\x89PNG", "image", "png", cid="<logo>")
    assert facts_in(message.as_bytes()) == UNSIGNED


def forwarded(times):
    message = mail(**{"a.pdf": pdf()})
    for _ in range(times):
        message = mail(fw=message)
    return message.as_bytes()


def test_emails_inside_emails():
    documents = documents_in("m.eml", forwarded(4))
    assert [each.name for each in documents] == ["m.eml", *["fw.eml"] * 4, "a.pdf"]
    assert facts_of(documents[-1]) == FACTS
    assert "nested deeper than the limit of 5" in str(documents_in("m.eml", forwarded(6))[-1].unread)


def test_an_attached_email_in_base64():
    header = b"From: a@example.com\nContent-Type: message/rfc822\nContent-Transfer-Encoding: base64\n\n"
    assert facts_of(documents_in("m.eml", header + base64.encodebytes(forwarded(0)))[-1]) == FACTS


def test_an_email_with_a_part_that_cannot_be_read_is_filed_whole():
    attached = {"a": pdf(), "b.jpg": b"\xff\xd8\xff", "c.pdf": b"", "d.txt": b"a" * 1_000_001}
    _, certificate, *others = documents_in("m.eml", mail(**attached).as_bytes())
    assert facts_of(certificate) == FACTS
    assert [each.data for each in others] == [*attached.values()][1:]
    for each, cause in zip(others, ("a picture", "empty", "limit of 1,000,000"), strict=True):
        assert cause in str(each.unread)
    assert "cut short" in unread(mail(a=TEXT.encode()).as_bytes()[:-80])
    assert "limit of 50 documents" in refusal(mail(**{f"a{n}": b"text" for n in range(50)}).as_bytes())


def test_what_would_take_too_long_to_parse_is_cut_or_refused():
    parts = b"From: a\nContent-Type: multipart/mixed; boundary=b\n\n" + b"--b\n\nx\n" * 501 + b"--b--\n"
    assert "limit of 500 parts" in refusal(parts, "m.eml")
    assert len(documents_in("m.eml", b"To: " + b"a@b, " * 100_000 + b"\n\nx")[0].text) < 2_100
    assert facts_in(html().encode() + b"<a " * 30_000) == FACTS
    assert "limit of 2,000,000 characters" in refusal(html().encode() + b" " * 2_000_000)


@pytest.mark.parametrize("rounds", [25, pytest.param(1500, marks=pytest.mark.soak)])
@pytest.mark.parametrize("make", [lambda: pdf(pageCompression=0), word_file, lambda: forwarded(1)])
def test_a_spoilt_file_is_read_or_refused_and_nothing_else(make, rounds):
    whole, rng, refused = make(), Random(1), 0
    for _ in range(rounds):
        data = bytearray(whole)
        for _ in range(rng.randint(1, 8)):
            data[rng.randrange(len(data))] = rng.randrange(256)
        try:
            documents = documents_in("a", bytes(data))
            assert all((each.text.encode() or each.unread) and each.name.encode() for each in documents)
            refused += any(each.unread for each in documents)
        except gatekit.LoadError:
            refused += 1
    assert refused


def test_a_scenario_files_each_document_of_an_email(tmp_path):
    (tmp_path / "m.eml").write_bytes(mail(**{"a.pdf": pdf()}).as_bytes())
    documents = [{"id": "DOC-1", "case_id": "CONN-0912", "file": "m.eml"}]
    path = write_scenario(tmp_path, "conn-0912-one-of-two", documents=documents)
    results = []

    def agent(episode):
        results.append(episode.call("read_document", document_id="DOC-1.1")["result"])

    gatekit.run(gatekit.load_scenarios(path), agent)
    assert (results[0]["filename"], results[0]["text"]) == ("a.pdf", TEXT)


def test_text_is_read_without_any_formats_library():
    code = (
        "import sys, gatekit.core.kernel, gatekit.evidence.files as f; f.documents_in('a', b'a'); print(*sys.modules)"
    )
    loaded = subprocess.run([sys.executable, "-c", code], cwd=ROOT, capture_output=True, text=True, check=True).stdout
    assert {"pypdfium2", "openpyxl", "lxml"}.isdisjoint(loaded.split())
