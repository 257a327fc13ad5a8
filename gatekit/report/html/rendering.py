"""The templates of the report and of the comparison, and the style that they share."""

from __future__ import annotations

import functools
import re

import jinja2
from markupsafe import Markup

from gatekit.report import figures
from gatekit.report.html import steps
from gatekit.report.html.archive import anchor
from gatekit.report.html.templating import asset, environment
from gatekit.report.tones import tone_rules

# Control characters, those that reorder the text after them, and halves of a character.
_UNSHOWABLE = re.compile("[\0-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def style() -> Markup:
    return Markup(tone_rules(good=".pass", bad=".fail", warn=".error, .mixed") + asset(__package__, "page.css"))


def _visible(value: object) -> object:
    if type(value) is str and not value.isprintable():
        return _UNSHOWABLE.sub(lambda match: ascii(match[0])[1:-1], value.replace("\r\n", "\n"))
    return value


@functools.cache
def template(name: str) -> jinja2.Template:
    templates = environment(__package__, finalize=_visible)
    templates.globals |= {"figures": figures, "anchor_of": anchor}
    templates.filters |= {"percent": figures.percent, "span": figures.span, "number": "{:,}".format}
    templates.filters |= {"clip": steps.clip, "show": steps.show, "show_result": steps.show_result}
    return templates.get_template(name)
