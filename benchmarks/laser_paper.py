"""Every trainable `place` method, with and without self-training, on the paper's data and four buildings."""

from common import percent, print_table, setup

import feeler

METHODS = "id3", "id3-one-vs-rest", "nearest-scan", "structures", "forest"


def compare(data, method):
    for self_training in False, True:
        options = {"method": method, "self_training": self_training}
        lund = feeler.evaluate("place", data / "lund/doors.csv", by="fold", **options)
        buildings = feeler.evaluate("place", data / "buildings/places.csv", **options)
        yield lund.accuracy, buildings.mean_accuracy, buildings.mean_balanced_accuracy


if __name__ == "__main__":
    data, _ = setup(__doc__, "place")
    print_table(
        ["Method", "Lund, accuracy", "Buildings, mean accuracy", "Buildings, mean balanced"],
        (
            (
                f"`{method}`",
                *(
                    f"{percent(plain)} ({percent(taught)})"
                    for plain, taught in zip(*compare(data, method), strict=True)
                ),
            )
            for method in METHODS
        ),
    )
