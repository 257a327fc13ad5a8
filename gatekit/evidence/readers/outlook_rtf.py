"""The body of an Outlook message in Rich Text Format, which is often HTML in a wrapper (MS-OXRTFEX)."""

from __future__ import annotations

import re

from compressed_rtf import decompress
from striprtf.striprtf import rtf_to_text

from gatekit.evidence.readers import parsing
from gatekit.evidence.readers.flow import Block
from gatekit.evidence.readers.mail import text_blocks
from gatekit.evidence.readers.markup import html_blocks
from gatekit.evidence.readers.text import lenient_text
from gatekit.model.problems import Fault

# Bytes in hexadecimal, a control word and its number, a control symbol, a brace, or text.
_TOKEN = re.compile(r"((?:\\'[0-9a-fA-F]{2})+)|\\([a-zA-Z]+)(-?\d{1,10})? ?|\\(.)|([{}])|([^\\{}\r\n]+)", re.DOTALL)
_NOT_AS_TYPED = re.compile(r"\\(?:strike|striked1|v|deleted|super)1?(?![a-zA-Z\d])")
_CHARACTERS = {
    "par": "\n",
    "line": "\n",
    "tab": "\t",
    "bullet": "•",
    "endash": "–",
    "emdash": "—",
    "lquote": "‘",
    "rquote": "’",
    "ldblquote": "“",
    "rdblquote": "”",
    "~": "\xa0",
    "_": "-",
    "\\": "\\",
    "{": "{",
    "}": "}",
}


def rich_body(compressed: bytes, plain: str) -> tuple[list[Block], str]:
    """The body, and its HTML if it has any. `plain` is Outlook's copy of it, which keeps struck-out words."""
    with parsing("email's Rich Text body"):
        rtf = decompress(compressed).decode("latin-1")
        charset = f"cp{declared[1]}" if (declared := re.search(r"\\ansicpg(\d+)", rtf[:200])) else "cp1252"
        if "\\fromhtml1" in rtf[:200]:
            return html_blocks(html := _html_in(rtf, charset)), html
        if _NOT_AS_TYPED.search(rtf.replace("\\\\", "")):
            cause = "the email's body is Rich Text with struck-out, hidden or raised words"
            raise Fault(cause, "Print it to a PDF, or have a person read it.")
        return text_blocks(plain or rtf_to_text(rtf, charset, "replace")), ""


def _html_in(rtf: str, charset: str) -> str:
    pieces, outer = [], []
    # Whether the group is no part of the body, whether it is only for readers of RTF, and how many characters stand
    # in for each Unicode one.
    ignored, rtf_only, stand_ins, skip = False, False, 1, 0
    for token in _TOKEN.finditer(rtf):
        codes, word, number, symbol, brace, text = token.groups()
        if brace == "{":
            outer.append((ignored, rtf_only, stand_ins))
        elif brace and outer:
            ignored, rtf_only, stand_ins = outer.pop()
        elif word in ("fonttbl", "colortbl", "stylesheet", "pntext") or symbol == "*":
            ignored = ignored or not rtf.startswith("\\htmltag", token.end())
        elif word == "htmlrtf":
            rtf_only = number != "0"
        elif word == "uc":
            stand_ins = int(number or 1)
        elif ignored or rtf_only:
            continue
        elif word == "u":
            pieces.append(chr(int(number or 0) % 0x10000))
        elif codes or text:
            data = bytes.fromhex(codes.replace("\\'", "")) if codes else text.encode("latin-1")
            pieces.append(lenient_text(data[skip:], charset))
        else:
            pieces.append(_CHARACTERS.get(word or symbol, ""))
        skip = stand_ins if word == "u" else 0
    return "".join(pieces).encode("utf-16", "surrogatepass").decode("utf-16", "replace")
