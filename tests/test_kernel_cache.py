"""Compiled kernels on disk."""

import os
import subprocess
import sys

import pytest

SCRIPT = """
import feeler, numba.core.event
with numba.core.event.install_recorder("numba:compile") as compiled:
    (scan,) = feeler.read("scan.log").chunks()
print(scan.ranges.tolist(), bool(compiled.buffer))
"""


@pytest.mark.parametrize(("ending", "remains"), [("nbc", b""), ("nbi", bytes(100))], ids=["code", "index"])
def test_a_file_that_a_power_loss_spoilt_is_made_anew(tmp_path, ending, remains):
    (tmp_path / "scan.log").write_text("FLASER 3 1.5 2.5 3.5 0 0 0 0 0 0 1.0 host 1.0\n")
    environment = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path)}

    def read():
        return subprocess.check_output(
            [sys.executable, "-c", SCRIPT], cwd=tmp_path, env=environment, text=True
        )

    read()
    next(tmp_path.rglob(f"*_parse_words*.{ending}")).write_bytes(remains)
    assert [read(), read()] == ["[1.5, 2.5, 3.5] True\n", "[1.5, 2.5, 3.5] False\n"]
