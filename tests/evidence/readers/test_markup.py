"""HTML. The lines that are expected are those that Chromium shows."""

import pytest

from gatekit.evidence.files import documents_in
from tests.evidence.made import FACTS, LINES, TITLE, facts_in, unread

SHOWN = {
    "<p>a<div hidden><p>b</div>c": "a/c",
    "<ul><li hidden>a<li>b</ul>": "b",
    "<dl><dt hidden>a<dt>b</dl>": "b",
    "<p hidden><span>a<section>b</section>": "b",
    "<p><b hidden>a<p>b</b>c": "c",
    "<table><tr hidden><td>a<tr><td>b</table>c": "b/c",
    "<table>a<tr><td>b</table>": "a/b",
    "<template><p>a</template><noscript>b</noscript><iframe>c</iframe><video>d</video>e": "e",
    "<details><summary>a</summary>b<p>c</details><details open><summary>d</summary>e</details>": "a/d/e",
    "<dialog>a</dialog><dialog open>b</dialog>": "b",
    "<style>.a{display:none}</style><p class=a style='display:block'>a<p class=a>b": "a",
    "<style>#a{display:block}.a{display:none}</style><p id=a class=a>a": "a",
    "<style>.a{display:none!important}</style><p class=a style='display:block'>a<p>b": "b",
    "<style>div>.a.b,[data-old]{display:none}</style><div><p class='a b'>a<p class=a>b<p data-old>c</div>": "b",
    "<style>@media screen{.a{display:none}}@media print{.b{display:none}}</style><p class=a>a<p class=b>b": "b",
    "<style media=print>p{display:none}</style><p>a": "a",
    "<p style='/* display:none */ COLOR: red'>a<p style='DISPLAY : NONE'>b": "a",
    "<p style='visibility:hidden'>a<span style='visibility:visible'>b</span>": "b",
    "<div style='display:inline'>Un</div>safe": "Unsafe",
    "<span style='display:block'>1</span><span style='display:block'>2</span>": "1/2",
    "<p style='white-space:pre-line'>a   b\nc": "a b/c",
    "a</body></html><p>b": "a/b",
    "<!--[if mso]>a<![endif]--><!--[if !mso]><!-->b<!--<![endif]-->": "b",
}


def lines(html):
    return "/".join(filter(None, documents_in("a.html", html.encode())[0].text.splitlines()))


@pytest.mark.parametrize(("html", "shown"), SHOWN.items())
def test_what_a_browser_shows(html, shown):
    assert lines(html) == shown


@pytest.mark.parametrize(
    ("html", "read"),
    [
        ("<p><s>a<p>b</s>c", "~~struck out~~/~~struck out~~c"),
        ("<p style='position:absolute;left:-9999px'>a<p>b", "b"),
        ("<p style='color:#fff;background:white'>a<p style='color:#fff;background:navy'>b", "b"),
        ("<div style='display:flex'><div>1</div><div>2</div></div>", "1    2"),
        ("<style>.on::before{content:'\\2612 '}</style><p class=on>a", "☒a"),
        ("a<input type=radio checked style='opacity:0'>", "a ☒"),
        ("a<select><option value='' selected>Choose one<option>b</select>", "a  ____"),
        ("5 <font face=Symbol>m</font>g", "5 µg"),
        ("<table><tfoot><td>c<tbody><td hidden>a<td>b</table>", "b/c"),
    ],
)
def test_what_is_read_of_it(html, read):
    assert lines(html) == read


@pytest.mark.parametrize(
    ("head", "name", "charset"),
    [
        ("<meta charset=shift_jis>", "髙橋　一郎", "cp932"),
        ("<meta charset=iso-2022-jp>", "高橋", "iso-2022-jp"),
        ("<meta http-equiv=Content-Type content='text/html; charset = gb2312'>", "朱镕基", "gbk"),
        ("<?xml version='1.0' encoding='windows-1251'?><html>", "Жанна", "cp1251"),
        ("<!-- saved --><meta charset=windows-1251>", "Жанна", "utf-8"),
        ("<meta charset=windows-1251>", "Жанна", "utf-16"),
        ("<meta charset=utf-16>", "Zoë", "utf-8"),
    ],
)
def test_its_encoding(head, name, charset):
    assert documents_in("a", f"{head}<p>{name}".encode(charset))[0].text == name


def test_a_fragment_with_no_name_is_html():
    assert facts_in("".join(f"<p>{line}</p>" for line in LINES).encode()) == FACTS


def test_markup_that_is_not_read_is_named():
    assert "nested too deeply" in unread(("<div>" * 2_000 + TITLE).encode())
    assert "XML format of Office" in unread(b'<?xml version="1.0"?>\n<?mso-application progid="Word.Document"?><a/>')
