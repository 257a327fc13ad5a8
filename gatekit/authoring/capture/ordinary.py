"""Words that identify nobody."""

from __future__ import annotations

import functools
import re

from gatekit.authoring.generate.expert.phrasebook import phrases
from gatekit.model.text import words_in

STREETS = (
    "Road Rd Street St Lane Ln Avenue Ave Close Drive Way Court Place Terrace Crescent Gardens Square Row Boulevard "
    "Blvd Highway Hwy Parkway Mews House Cottage"
)
COMMON_WORDS = frozenset(
    words_in(
        f"{STREETS} a an and at by for from in is of on or the to with no not ltd limited plc llp llc inc co company "
        "mr mrs ms miss mx dr prof sir madam flat unit suite apt apartment floor po box tel fax ext re fw fwd "
        "van von de der den du da di la le bin al www com org net gov uk http https txt pdf docx xlsx eml png jpg"
    )
)
"""They are never replaced, which keeps a stand-in looking like what it stands for."""

VERDICTS = frozenset(
    words_in(
        "yes no none nil true false ok pass passed fail failed satisfactory unsatisfactory good fair poor safe unsafe "
        "valid invalid void draft final approved accepted rejected refused granted withdrawn revoked cancelled expired "
        "superseded suspended pending awaited complete completed incomplete compliant confirmed signed unsigned tbc "
        "unknown applicable required provisional conditional adequate inadequate acceptable unacceptable high low"
    )
)


@functools.cache
def ordinary_words() -> frozenset[str]:
    """Those of office prose, as the generator writes it. Some are surnames too, so the place of one has to decide."""
    prose = " ".join(each for entries in phrases("train").values() for each in entries)
    singulars = re.findall(r"\b([a-z]{4,})s\b", prose)
    return frozenset([*re.findall(r"\b[a-z]{2,}\b", prose), *singulars]) | COMMON_WORDS | VERDICTS
