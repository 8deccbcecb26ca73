"""One range image to its answer, beside the usual tools. Needs OpenCV, MiniSom and onnx."""

import time

import cv2
import numpy as np
from common import print_table
from minisom import MiniSom
from onnx import TensorProto, helper, numpy_helper
from peers import image_classifier
from shape_real import BACKGROUND, FOLDER, LABELS, images_in

import feeler


def opencv_with_minisom(background, images, labels):
    """The same steps as `sofm`, without its masking, place, height, smoothing and `unknown`."""

    def moments(image):
        heights = background - image
        return cv2.HuMoments(cv2.moments((heights > heights.max() / 2).view(np.uint8), True)).ravel()

    som, rows = MiniSom(10, 10, 7, random_seed=0), np.array([moments(image) for image in images])
    som.train(rows, 1000)
    names = {som.winner(row): label for row, label in zip(rows, labels, strict=True)}
    return lambda image: names.get(som.winner(moments(image)))


def as_onnx(model):
    ridge = model.classifier.ridge
    constants = {
        "axes": ridge.projection.axes,
        "shift": -ridge.projection.centre @ ridge.projection.axes,
        "centres": -2 * ridge.centres.T,
        "norms": 1 + (ridge.centres**2).sum(axis=1),
        "weights": ridge.weights,
        "bias": ridge.bias,
    }
    steps = [
        ("Gemm", "row axes shift", "point"),
        ("Gemm", "point centres norms", "products"),
        ("ReduceSumSquare", "point", "norm"),
        ("Add", "products norm", "distances"),
        ("Mul", "distances distances", "squares"),
        ("Reciprocal", "squares", "likeness"),
        ("Gemm", "likeness weights bias", "logits"),
        ("Softmax", "logits", "shares"),
    ]
    graph = helper.make_graph(
        [helper.make_node(kind, inputs.split(), [output]) for kind, inputs, output in steps],
        "ridge",
        [helper.make_tensor_value_info("row", TensorProto.FLOAT, [1, len(ridge.projection.centre)])],
        [helper.make_tensor_value_info("shares", TensorProto.FLOAT, [1, len(ridge.bias)])],
        [numpy_helper.from_array(array, name) for name, array in constants.items()],
    )
    model = helper.make_model(graph, ir_version=8, opset_imports=[helper.make_opsetid("", 17)])
    return model.SerializeToString()


def microseconds(rivals, images):
    """CPU time an image: the best of interleaved rounds."""

    def once(answer):
        start = time.process_time()
        for image in images:
            answer(image)
        return (time.process_time() - start) / len(images) * 1e6

    return np.min([[once(answer) for answer in rivals] for _ in range(9)], axis=0)


def main():
    files = sorted(set(FOLDER.glob("*.csv")) - {LABELS, BACKGROUND})
    images = list(np.concatenate([images_in(path) for path in files]))
    background, labels = np.median(images_in(BACKGROUND), axis=0), np.repeat(files, len(images) // len(files))
    sofm, default = (
        feeler.train("shape", LABELS, background=BACKGROUND, method=name) for name in ("sofm", None)
    )
    pairs = [
        (sofm, "OpenCV and MiniSom", opencv_with_minisom(background, images, labels)),
        (default, "NumPy and onnxruntime", image_classifier(background, as_onnx(default.model))),
    ]
    body = []
    for recognizer, name, peer in pairs:
        ours, theirs = microseconds([recognizer.stream().push, peer], images)
        body.append([recognizer.method, f"{ours:.1f}", name, f"{theirs:.1f}", f"{theirs / ours:.1f}"])
    print_table(["Method", "us", "Peer", "us", "Ratio"], body)


if __name__ == "__main__":
    main()
