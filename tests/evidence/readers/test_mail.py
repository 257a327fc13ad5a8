"""The corners of MIME."""

import base64
import quopri

import pytest

from gatekit.evidence.files import documents_in
from tests.evidence.made import FACTS, TEXT, facts_in, facts_of, mail, pdf, unread


def multipart(kind, *parts):
    body = "".join(f"--{kind[:3]}\n{part}\n" for part in parts)
    return f"Content-Type: multipart/{kind}; boundary={kind[:3]}\n\n{body}--{kind[:3]}--\n"


def encoded(headers, data):
    return f"{headers}\nContent-Transfer-Encoding: base64\n\n{base64.encodebytes(data).decode()}"


def documents(text):
    return documents_in("a.eml", f"From: a@example.com\n{text}".encode())


@pytest.mark.parametrize("header", ['From: "', "To: a@", "To: <@>:;", "From: .@[", "Date: 99 Foo 99999999999 1:1"])
def test_an_odd_header_does_not_stop_the_reading(header):
    assert facts_in(f"{header}\nSubject: a\n\n{TEXT}".encode(), "a.eml") == FACTS


@pytest.mark.parametrize(
    ("label", "charset", "words"),
    [
        ("gb2312", "gbk", "朱镕基"),
        ("ks_c_5601-1987", "cp949", "똠방"),
        ("windows-874", "cp874", "สมชาย"),
        ("iso-8859-8-i", "iso-8859-8", "שרה"),
        ("unicode-1-1-utf-7", "utf-7", "Zoë"),
        ("iso-8859-1", "utf-8", "Zoë"),
        ("utf-8", "cp1252", "Zoë"),
        ("unicode_escape", "ascii", r"C:\new"),
    ],
)
def test_a_charset_means_what_mail_programs_mean_by_it(label, charset, words):
    (body,) = documents(encoded(f"Content-Type: text/plain; charset={label}", words.encode(charset)))
    assert body.text.endswith(f"\n{words}")


@pytest.mark.parametrize(
    "name",
    ["filename*0*=utf-8''Zo%C3%AB; filename*1=\".pdf\"", 'filename="=?utf-8?q?Zo=C3=AB.pdf?="', 'filename="Zoë.pdf"'],
)
def test_an_attachments_name(name):
    assert (
        documents(multipart("mixed", encoded(f"Content-Disposition: attachment; {name}", pdf())))[1].name == "Zoë.pdf"
    )


@pytest.mark.parametrize(
    ("html", "size", "kept"), [("<img src=cid:p>", 9, 0), ("Hi", 9, 1), ("<img src=cid:p>", 200_000, 1)]
)
def test_a_photograph_in_the_body_is_filed_and_a_logo_is_not(html, size, kept):
    picture = encoded("Content-Type: image/jpeg\nContent-ID: <p>", b"\xff\xd8\xff" + bytes(size))
    assert len(documents(multipart("related", f"Content-Type: text/html\n\n{html}", picture))) == 1 + kept


def test_only_the_root_of_related_parts_is_the_body():
    parts = ("Content-ID: <a>\n\nResult: Poor", f"Content-ID: <b>\n\n{TEXT}")
    body, other = documents(multipart('related; start="<b>"', *parts))
    assert (facts_of(body), other.text) == (FACTS, "Result: Poor")


def test_a_signed_email_is_read_without_its_signature():
    signature = encoded("Content-Type: application/pkcs7-signature; name=smime.p7s", b"0\x82")
    (body,) = documents(multipart("signed", f"\n{TEXT}", signature))
    assert facts_of(body) == FACTS


@pytest.mark.parametrize(
    ("kind", "data", "cause"),
    [("ms-tnef", b"\x78\x9f\x3e\x22\1\0", "winmail.dat"), ("pkcs7-mime", b"0\x82\0\1", "not a PDF")],
)
def test_a_sealed_attachment_is_unread_and_the_rest_is_read(kind, data, cause):
    body, sealed = documents(multipart("mixed", f"\n{TEXT}", encoded(f"Content-Type: application/{kind}", data)))
    assert facts_of(body) == FACTS
    assert cause in str(sealed.unread)


def test_an_attached_email_that_was_encoded_again():
    inner = quopri.encodestring(mail(TEXT).as_bytes()).decode()
    part = f"Content-Type: message/rfc822\nContent-Transfer-Encoding: quoted-printable\n\n{inner}"
    assert facts_of(documents(multipart("mixed", part))[1]) == FACTS


def test_spaces_at_the_ends_of_lines():
    data = mail(a=pdf()).as_bytes().replace(b"\n", b" \n").replace(b"\n \n", b"\n\n")
    assert facts_of(documents_in("a.eml", data)[1]) == FACTS


def test_one_piece_of_an_email_is_not_taken_for_the_whole():
    assert "one piece" in unread(f"Content-Type: message/partial; id=a; number=1\n\nTo: a\n\n{TEXT}".encode(), "a.eml")
