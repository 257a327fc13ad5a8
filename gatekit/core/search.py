"""Ranks documents for `search_documents`."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Sequence

from gatekit.core.rows import Row
from gatekit.model.text import reference_key

MOST_RESULTS = 50
"""Limit on the results of a search of documents. The best are returned."""


def search(documents: Sequence[Row], query: str) -> list[Row]:
    """Those whose text has the most of the query's rarer words come first. A file name only breaks ties."""
    words = set(reference_key(query).split())

    def found_in(text: str) -> set[str]:
        return words.intersection(reference_key(text).split())

    hits = [(document, found_in(document["text"]), found_in(document["filename"])) for document in documents]
    frequency = Counter(word for _, in_text, in_name in hits for word in in_text | in_name)

    def weight(found: set[str]) -> float:
        return math.fsum(math.log(1 + len(documents) / frequency[word]) for word in found)

    ranked = sorted((hit for hit in hits if hit[1] or hit[2]), key=lambda hit: (-weight(hit[1]), -weight(hit[2])))
    return [document for document, _, _ in ranked[:MOST_RESULTS]]
