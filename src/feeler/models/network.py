"""Running an ONNX network."""

import os
from functools import lru_cache
from typing import Any

import numpy as np

from feeler.base.arrays import Array


@lru_cache(maxsize=4)
def _session(onnx: bytes) -> Any:
    # Recent builds report their use to Microsoft unless told otherwise before they start.
    os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
    import onnxruntime

    options = onnxruntime.SessionOptions()
    # The networks are too small to gain from threads, and a robot's other cores have work of their own.
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    options.log_severity_level = 4
    return onnxruntime.InferenceSession(onnx, options, providers=["CPUExecutionProvider"])


class Network:
    """Refuses with ValueError a network whose inputs or outputs are not shaped as given, batch axis apart."""

    def __init__(
        self, onnx: bytes, inputs: dict[str, tuple[int, ...]], outputs: list[tuple[int, ...]], batch: int
    ):
        self._names, self._outputs, self._batch = list(inputs), outputs, batch
        try:
            self._session = _session(onnx)
            trial = self._session.run(
                None, {name: np.zeros((1, *inputs[name]), np.float32) for name in inputs}
            )
        except ImportError:
            raise
        except Exception as error:  # onnxruntime's errors have no common base
            raise ValueError("its network can't be run") from error
        if [output.shape[1:] for output in trial] != outputs:
            raise ValueError("its network has the wrong outputs")

    def __call__(self, *inputs: Array) -> list[Array]:
        count, batch = len(inputs[0]), self._batch
        if count > batch:
            parts = (
                self(*(own[start : start + batch] for own in inputs)) for start in range(0, count, batch)
            )
            return [np.concatenate(outputs) for outputs in zip(*parts, strict=True)]
        if not count:
            return [np.empty((0, *shape), np.float32) for shape in self._outputs]
        feed = {
            name: own.astype(np.float32, copy=False) for name, own in zip(self._names, inputs, strict=True)
        }
        return self._session.run(None, feed)
