"""Outlook messages."""

import pytest
from compressed_rtf import compress

from gatekit.evidence.files import documents_in
from tests.evidence.made import FACTS, LINES, TEXT, UNSIGNED, facts_in, facts_of, mail, pdf, unread
from tests.evidence.made_outlook import (
    BODY,
    CODE_PAGE,
    CONTENT_ID,
    DATA,
    DISPLAY_NAME,
    FILE_NAME,
    HTML,
    INTERNET_CODE_PAGE,
    MEDIA_TYPE,
    RTF,
    SUBJECT,
    Narrow,
    compound_file,
    message,
)

PDF = {FILE_NAME: "a.pdf", DATA: pdf()}


def documents(properties, *attachments):
    return documents_in("a.msg", compound_file(message(properties, *attachments)))


def rich(last):
    return compress((r"{\rtf1\ansi\ansicpg1252 " + r"\par ".join([*LINES[:4], f"Signed by: {last}"]) + "}").encode())


def wrapped_html(last):
    rows = "".join(rf"{{\*\htmltag64 <p>}}\htmlrtf {{\b Not HTML}}\htmlrtf0 {line}" for line in [*LINES[:4], last])
    return compress(
        (r"{\rtf1\ansi\ansicpg1252\fromhtml1{\fonttbl{\f0 Arial;}}{\*\mhtmltag1 <s>}" + rows + "}").encode()
    )


def test_the_body_an_attachment_and_a_message_inside_it():
    inner = {DISPLAY_NAME: "Inner", DATA: message({SUBJECT: "Inner", BODY: TEXT}, PDF, header=24)}
    body, *rest = documents({SUBJECT: "Harrow Lane", BODY: "Both are attached."}, PDF, inner)
    assert body.text == "Email subject: Harrow Lane\n\nBoth are attached."
    assert [(each.name, facts_of(each)) for each in rest] == [("a.pdf", FACTS), ("Inner.txt", FACTS), ("a.pdf", FACTS)]


@pytest.mark.parametrize(
    ("words", "charset", "pages"),
    [
        ("Šárka’s €5", "cp1252", {}),
        ("Šárka’s €5", "cp1252", {CODE_PAGE: 1200, INTERNET_CODE_PAGE: 65001}),
        ("Šárka’s €5", "cp1252", {CODE_PAGE: 99}),
        ("Жанна", "cp1251", {CODE_PAGE: 1251, INTERNET_CODE_PAGE: 20866}),
        ("Жанна", "cp1251", {INTERNET_CODE_PAGE: 1251}),
        ("髙橋", "cp932", {CODE_PAGE: 932}),
    ],
)
def test_a_code_page_holds_for_the_attachments_too(words, charset, pages):
    narrow = Narrow(words.encode(charset) + b"\0")
    body, file = documents({SUBJECT: narrow, BODY: narrow} | pages, PDF | {FILE_NAME: narrow})
    assert (body.text, file.name) == (f"Email subject: {words}\n\n{words}", words)


@pytest.mark.parametrize("name", [r"Zo\'eb Okafor", r"Zo\u235? Okafor", r"Zo\u235\'65 Okafor"])
def test_a_body_that_is_only_rich_text(name):
    assert facts_of(documents({RTF: rich(name)})[0]) == FACTS
    assert facts_of(documents({RTF: wrapped_html(f"Signed by: {name}")})[0]) == FACTS


def test_the_plain_copy_does_not_bring_back_what_was_struck_out():
    (body,) = documents({BODY: TEXT, RTF: wrapped_html(r"Signed by: {\*\htmltag84 <s>}R. Okafor")})
    assert facts_of(body) == UNSIGNED


@pytest.mark.parametrize(("body", "cause"), [(rich(r"{\strike R. Okafor}"), "struck-out"), (b"spoilt", "Rich Text")])
def test_a_body_that_cannot_be_read_leaves_its_attachments(body, cause):
    body, file = documents({BODY: TEXT, RTF: body}, PDF)
    assert cause in str(body.unread)
    assert facts_of(file) == FACTS


def test_a_logo_is_passed_over_and_a_link_is_named():
    logo = {DATA: b"\x89PNG", MEDIA_TYPE: "image/png", CONTENT_ID: "logo"}
    _, link = documents({HTML: b"<img src='cid:logo'>Hello"}, logo, {FILE_NAME: "a.pdf"})
    assert "is a link" in str(link.unread)


def test_a_signed_message_is_opened():
    signed = b"Content-Type: multipart/signed; boundary=s\n\n--s\n%s\n--s--\n" % mail(a=pdf()).as_bytes()
    *_, file = documents({}, {FILE_NAME: "smime.p7m", MEDIA_TYPE: "multipart/signed", DATA: signed})
    assert facts_of(file) == FACTS


def test_a_message_that_is_cut_short_is_not_read_in_part():
    data = compound_file(message({BODY: TEXT + " " * 5_000}))
    assert facts_in(data) == FACTS
    assert "Outlook message" in unread(data[:-600])
    assert "is lost" in unread(data[:-512] + b"\xfe\xff\xff\xff" + data[-508:])


def test_an_old_document_with_a_message_pasted_in_is_not_that_message():
    assert "old Office format" in unread(compound_file({"WordDocument": b"a", "ObjectPool": message({BODY: TEXT})}))
