"""Making the bundled models from nothing but a seed."""

from pathlib import Path

from feeler.learning.bundled.course import export, train_network
from feeler.learning.bundled.legs import train_leg_network
from feeler.learning.bundled.models import landmarks_model, place_model
from feeler.recognizer.model_file import write_model


def retrain(folder: Path, buildings: int, seed: int, device: str) -> list[Path]:
    """Write place.feeler and landmarks.feeler into `folder`."""
    map_network = export(train_network(buildings, seed, device))
    leg_network = train_leg_network(map_network, 1 + buildings // 2, seed)
    models = place_model(map_network, 5 + buildings // 16, seed), landmarks_model(map_network, leg_network)
    paths = [folder / f"{model.task.name}.feeler" for model in models]
    for model, path in zip(models, paths, strict=True):
        write_model(model, path)
    return paths
