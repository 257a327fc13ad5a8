"""The CSS declarations that apply to each element of an HTML page."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

import tinycss2
from selectolax.lexbor import LexborHTMLParser, LexborNode, SelectolaxError

Style = dict[str, str]

# What a browser, or a mail program, starts from.
_USUAL = """
head, script, style, title, template, datalist, button, noembed, noframes, iframe, video, audio, canvas, rp,
rt, desc, metadata, defs, [hidden], dialog:not([open]), details:not([open]) > :not(summary) { display: none }
"""
_BLOCKS = re.compile(
    r"h[1-6r]|p|div|li|[oud]l|d[dt]|pre|caption|blockquote|section|article|header|footer|address|aside|main|nav|menu"
    r"|form|fieldset|legend|figure|figcaption|details|summary|center|dialog|hgroup|xmp|listing|plaintext|text"
)
_GENERATED = re.compile(r"(?s)(.*?)(?:::?(before|after))?")
_EVERY_SCREEN = re.compile(r"(?:^|,)\s*(?:(?:only\s+)?(?:all|screen))?\s*(?:$|,)", re.IGNORECASE)
_LONG_NAMES = {"text-decoration-line": "text-decoration", "background-color": "background"}


class Styles:
    def __init__(self, page: LexborHTMLParser) -> None:
        # By element and generated part: each declaration, after its rank in the cascade.
        self._declared: dict[tuple[int, str], list[tuple[tuple[int, ...], str, str]]] = defaultdict(list)
        self._add(page, _USUAL, 0)
        for sheet in page.css("style"):
            if _EVERY_SCREEN.search(sheet.attributes.get("media") or ""):
                self._add(page, sheet.text(), 1)

    def of(self, element: LexborNode, part: str = "") -> Style:
        """`part` is `before` or `after` for what a rule writes there."""
        declared = self._declared.get((element.mem_id, part), [])
        if not part and (own := element.attributes.get("style")):
            declared = declared + [((important, 2), name, value) for important, name, value in _declarations(own)]
        usual = {"display": "block"} if not part and _BLOCKS.fullmatch(element.tag or "") else {}
        return usual | {name: value for _, name, value in sorted(declared, key=lambda each: each[0])}

    def _add(self, page: LexborHTMLParser, sheet: Any, origin: int) -> None:
        for rule in tinycss2.parse_stylesheet(sheet, skip_comments=True, skip_whitespace=True):
            if rule.type == "qualified-rule":
                declarations = list(_declarations(rule.content))
                for selector, part in _selectors(rule.prelude):
                    rank = (origin, *_specificity(selector))
                    ranked = [((important, *rank), name, value) for important, name, value in declarations]
                    for element in _matches(page, selector):
                        self._declared[element.mem_id, part] += ranked
            elif rule.type == "at-rule" and rule.content and _always_applies(rule):
                self._add(page, rule.content, origin)


def _always_applies(rule: Any) -> bool:
    if rule.lower_at_keyword == "media":
        return bool(_EVERY_SCREEN.search(tinycss2.serialize(rule.prelude)))
    return bool(rule.lower_at_keyword == "layer")


def _selectors(prelude: list[Any]) -> Iterator[tuple[str, str]]:
    selectors: list[list[Any]] = [[]]
    for token in prelude:
        if token == ",":
            selectors.append([])
        elif token.type != "comment":
            selectors[-1].append(token)
    for each in selectors:
        if found := _GENERATED.fullmatch(tinycss2.serialize(each).strip()):
            yield found[1] or "*", found[2] or ""


def _specificity(selector: str) -> tuple[int, int, int]:
    bare = re.sub(r"\[[^\]]*\]", "[", selector)
    classes = len(re.findall(r"[.\[]|:(?!not\(|is\()", bare))
    return bare.count("#"), classes, len(re.findall(r"(?:^|[\s>+~(])[a-zA-Z]", bare))


def _matches(page: LexborHTMLParser, selector: str) -> list[LexborNode]:
    try:
        return list(page.css(selector))
    except SelectolaxError:
        return []  # A browser, too, passes over a selector that it does not know.


def _declarations(source: Any) -> Iterator[tuple[bool, str, str]]:
    for each in tinycss2.parse_blocks_contents(source, skip_comments=True, skip_whitespace=True):
        if each.type != "declaration":
            continue
        if each.lower_name == "content":
            value = "".join(token.value for token in each.value if token.type == "string")
        else:
            value = "".join(tinycss2.serialize(each.value).lower().split())
        yield each.important, _LONG_NAMES.get(each.lower_name, each.lower_name), value
