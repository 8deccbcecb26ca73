"""The model file: a zip of JSON, plain arrays and ONNX networks. docs/model-file.md describes it."""

import io
import json
import math
import zipfile
import zlib
from pathlib import Path
from typing import Any

import numpy as np

from feeler.base.arrays import Array
from feeler.base.errors import FeelerError
from feeler.base.output import replacing
from feeler.models.classifier import Classifier, require
from feeler.models.linear import Linear
from feeler.models.neighbours import Nearest
from feeler.models.novelty import Novelty
from feeler.models.trees import Trees
from feeler.recognizer.model import Model
from feeler.sensors.answer import UNKNOWN
from feeler.tasks.catalog import TASKS
from feeler.tasks.task import Setup

FORMAT_VERSION = 1
MOST_BYTES = 256_000_000
CLASSIFIERS: dict[str, type[Classifier]] = {"linear": Linear, "nearest": Nearest, "trees": Trees}
_DAMAGE = ValueError, TypeError, LookupError, AttributeError, EOFError, RuntimeError, zlib.error


def write_model(model: Model, path: Path) -> None:
    description = {
        "format_version": FORMAT_VERSION,
        "task": model.task.name,
        "method": model.method,
        "classes": model.classes,
        "features": model.features,
        "feature_names": model.observer().names,
        "sensor": dict(model.setup.sensor),
        "classifier": next(name for name, kind in CLASSIFIERS.items() if type(model.classifier) is kind),
        "smoothing": model.smoothing,
    }
    members = {"model.json": json.dumps(description, indent=1).encode()}
    members |= {f"networks/{name}.onnx": network for name, network in model.setup.networks.items()}
    for folder, part in ("classifier", model.classifier), ("novelty", model.novelty):
        for name, array in part.arrays().items() if part else ():
            np.save(buffer := io.BytesIO(), array, allow_pickle=False)
            members[f"{folder}/{name}.npy"] = buffer.getvalue()
    with replacing(path) as scratch, zipfile.ZipFile(scratch, "w") as archive:
        for name, content in members.items():
            # A bare ZipInfo has a fixed date, so the same model always makes the same file.
            archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)


def read_model(path: Path) -> Model:
    try:
        with zipfile.ZipFile(path) as archive:
            if sum(member.file_size for member in archive.infolist()) > MOST_BYTES:
                raise FeelerError(
                    f"{path} unpacks to more than {MOST_BYTES // 10**6} MB, the limit for a model."
                )
            if "model.json" not in archive.namelist():
                raise zipfile.BadZipFile
            description = json.loads(archive.read("model.json"))
            if (version := description["format_version"]) != FORMAT_VERSION:
                raise FeelerError(
                    f"{path} has model format {version!r}, not {FORMAT_VERSION}. Upgrade feeler."
                )
            return _checked(_assemble(description, archive), description["feature_names"])
    except FeelerError:
        raise
    except zipfile.BadZipFile as error:
        raise FeelerError(f"{path} is not a feeler model, or is damaged.") from error
    except OSError as error:
        raise FeelerError(f"Can't read the model {path}: {error.strerror or error}.") from error
    except _DAMAGE as error:
        cause = f"{error} is missing or not known to this feeler" if isinstance(error, KeyError) else error
        raise FeelerError(f"The model {path} is damaged: {cause}.") from error


def _assemble(description: dict[str, Any], archive: zipfile.ZipFile) -> Model:
    def folder(name: str) -> dict[str, bytes]:
        files = [
            member for member in archive.namelist() if member.startswith(f"{name}/") and member[-1] != "/"
        ]
        return {Path(member).stem: archive.read(member) for member in files}

    def arrays(name: str) -> dict[str, Array]:
        return {key: _array(content) for key, content in folder(name).items()}

    novelty = arrays("novelty")
    return Model(
        TASKS[description["task"]],
        str(description["method"]),
        tuple(description["classes"]),
        description["features"],
        Setup(description["sensor"], folder("networks")),
        CLASSIFIERS[description["classifier"]](**arrays("classifier")),
        Novelty(**novelty) if novelty else None,
        float(description["smoothing"]),
    )


def _array(content: bytes) -> Array:
    """Unlike np.load, this allocates nothing on the word of the header."""
    stream = io.BytesIO(content)
    np.lib.format.read_magic(stream)
    shape, by_columns, dtype = np.lib.format.read_array_header_1_0(stream)
    values = np.frombuffer(content, dtype, offset=stream.tell())
    return values.reshape(shape, order="F" if by_columns else "C").copy()


def _checked(model: Model, feature_names: list[str]) -> Model:
    classes = model.classes
    require(
        all(isinstance(label, str) and label != UNKNOWN for label in classes), "a class has no proper name"
    )
    require(len(set(classes)) == len(classes) > 0, "its classes are missing or repeated")
    require(0 < model.smoothing < math.inf, "its smoothing is not a length")
    require(model.observer().names == feature_names, f"its features are not those of {model.features}")
    for part in filter(None, (model.classifier, model.novelty)):
        part.check(len(feature_names), len(classes))
    return model
