"""A few cases' files, as a world for the engine's gate to read."""

from __future__ import annotations

from typing import cast

from gatekit.core.world import CaseFile, View


class Files(dict[str, CaseFile]):
    @classmethod
    def of(cls, *files: CaseFile) -> View:
        # The gate asks a view for nothing but cases' files.
        return cast(View, cls({file.case["id"]: file for file in files}))

    def case_file(self, case_id: str) -> CaseFile:
        return self[case_id]
