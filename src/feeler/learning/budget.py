"""Shrinking a model until its exported C fits a microcontroller's flash."""

import re
from typing import Any

from feeler.base.errors import FeelerError
from feeler.firmware.files import flash_bound, program_of
from feeler.firmware.program import EXPORTABLE
from feeler.learning.study import Study

_SMALLEST = 0.01


def within_flash(study: Any, max_flash: int | str) -> Study:
    """The study itself if its model fits, or else one whose model is about the largest that does."""
    limit = _bytes(max_flash)
    if not isinstance(study, Study):
        raise FeelerError(f"max_flash is for a model that is to be exported. {EXPORTABLE}")
    while (flash := flash_bound(program_of(study.fit()))) > limit:
        if study.size <= _SMALLEST:
            raise FeelerError(
                f"Even the smallest model by {study.name} takes {flash:,} bytes, not {limit:,}."
            )
        study = study.resized(max(_SMALLEST, study.size * min(0.9, limit / flash)))
    return study


def _bytes(size: int | str) -> int:
    found = re.fullmatch(r"\s*(\d+(?:\.\d+)?)\s*([km]?)i?b?\s*", str(size).lower())
    if not found:
        raise FeelerError(f"max_flash must be a size such as 64k, 1M or 65536; got {size!r}.")
    return int(float(found[1]) * 1024 ** " km".index(found[2] or " "))
