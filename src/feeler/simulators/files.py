"""Writing simulated logs. The same data always gives the same bytes."""

import gzip
import io
from collections.abc import Iterable, Sequence
from pathlib import Path

import numpy as np

from feeler.base.arrays import Array
from feeler.base.output import replacing


def as_csv(header: Iterable[str], table: Array, formats: str | Sequence[str]) -> str:
    text = io.StringIO()
    np.savetxt(text, table, formats, ",", header=",".join(header), comments="")
    return text.getvalue()


def write_log(path: Path, text: str, gzip_level: int | None = None) -> None:
    data = text.encode()
    with replacing(path) as scratch:
        scratch.write_bytes(data if gzip_level is None else gzip.compress(data, gzip_level, mtime=0))
