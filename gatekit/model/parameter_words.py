"""What a tool's schema says of a parameter whose type has no description. Every model needs one.

These stay out of the types, since the board would print them under each field of a form.
"""

from __future__ import annotations

from gatekit.model.values import Type

_IDS = {
    "case_id": "The case's id.",
    "condition_id": "The condition's id, as get_case shows it.",
    "action_id": "The action's id, as get_case shows it.",
    "document_id": "The document's id, as get_case or search_documents shows it.",
    "question_id": "The question's id, as get_case shows it.",
}
_ABOUT = "The id of the case's condition that it is about, if any."
_BUILT_IN = {
    "list_cases": {"status": "Only the cases with this status."},
    "search_documents": {"query": "The words to look for."},
    "add_document": {
        "filename": "The name to file it under.",
        "text": "The document's whole text.",
        "case_id": "The case to file it under. Without it, the document goes in the inbox.",
        "document_id": "An id for the new document. Without it, one is made.",
    },
    "add_case_note": {"text": "The note.", "condition_id": _ABOUT},
    "ask": {"to": "The role that should answer.", "text": "The question.", "condition_id": _ABOUT},
    "answer": {"text": "The answer."},
    "open_case": {
        "case_id": "An id for the new case.",
        "fields": "The case's fields, by name.",
        "ids": "An id for each kind of condition and action. Those left out are made.",
    },
    "set_case": {"status": "The case's new status.", "note": "Why the status changes."},
    "amend_case": {"fields": "The fields to change, with their new values. The others stay as they are."},
    "add_condition": {"condition_id": "An id for the new condition.", "title": "What the condition requires."},
    "set_condition": {
        "status": "The condition's new status.",
        "reason": "The code of the reason for the decision. Referring back needs one.",
        "note": "The decision, explained in words. Waiving needs one.",
    },
    "complete_action": {"note": "A remark on the work. If the action was halted, why it was finished."},
    "set_clock": {"clock": "The clock's name."},
    "drop_unit": {"unit": "The unit, as the case's list names it.", "note": "Why it is removed."},
    "search_knowledge": {"query": "The words to look for."},
    "read_knowledge": {"page_id": "The page's id, as search_knowledge gives it."},
}
_FORMS = {
    "text": "as text",
    "reference": "as a reference",
    "case": "as the id of a case",
    "integer": "as a whole number",
    "number": "as a number",
    "quantity": "as a number, or as text with its unit",
    "boolean": "as true or false",
    "date": "as YYYY-MM-DD",
    "datetime": "as a date and time in ISO 8601",
    "id": "as an id",
    "ids": "as a list of ids",
    "list": "as a list",
}


def built_in_words(tool: str, name: str) -> str:
    return _BUILT_IN.get(tool, {}).get(name, "")


def fallback_words(name: str, declared: Type) -> str:
    """From its name and type alone. Its `examples` are left out, since a generated scenario may use them."""
    if name in _IDS:
        return _IDS[name]
    form = "as one of the listed values" if declared.one_of else _FORMS.get(declared.name)
    return f"{as_words(name)}, {form}." if form else f"{as_words(name)}."


def as_words(name: str) -> str:
    words = " ".join(name.replace("_", " ").split())
    return words[:1].upper() + words[1:]
