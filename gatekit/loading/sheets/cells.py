"""Cells of a workbook that have more to them than their text."""

from __future__ import annotations

from gatekit.loading.sheets.number_formats import formatted


class Formatted(str):
    """A value as it would be typed, whose number format may add a unit or a prefix."""

    value: object
    number_format: str

    @classmethod
    def of(cls, typed: str, value: object, number_format: str) -> Formatted:
        cell = cls(typed)
        cell.value, cell.number_format = value, number_format
        return cell

    @property
    def shown(self) -> str:
        """A format that hides the value does not make it blank."""
        return formatted(self.value, self.number_format) or str(self)


class ErrorValue(str):
    """What a formula gave when it failed, such as #N/A."""


class MergedAcross(str):
    """A blank that is part of a filled cell to its left."""
