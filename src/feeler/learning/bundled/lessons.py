"""One step of training the map network: mirror a batch, score the network on it, and update it."""

import torch
from torch import Tensor
from torch.nn import functional

from feeler.learning.bundled.examples import UNIT
from feeler.learning.bundled.network import MapNetwork
from feeler.tasks.laser import layers

_DOORWAY_WEIGHT = 1.5


def mirrored(near: Tensor, far: Tensor, targets: Tensor, symmetry: int) -> list[Tensor]:
    """A batch as floats, under one of the eight symmetries of a square."""
    images, signs = [near, far, targets], torch.ones(layers.COUNT, device=targets.device)
    if symmetry & 4:
        order = list(range(layers.COUNT))
        order[layers.OFFSET] = order[layers.OFFSET][::-1]
        images = [image.transpose(2, 3) for image in (near, far, targets[:, order])]
    for bit, axis, offset in (1, 3, layers.OFFSET.start), (2, 2, layers.OFFSET.start + 1):
        if symmetry & bit:
            images = [image.flip(axis) for image in images]
            signs[offset] = -1
    views = [image.contiguous(memory_format=torch.channels_last).float() for image in images[:2]]
    return [*views, images[2].contiguous() * (signs / UNIT)[:, None, None]]


def _mean(losses: Tensor, weights: Tensor) -> Tensor:
    return (losses * weights).sum() / (weights.sum() + 1)


def loss(output: Tensor, near: Tensor, targets: Tensor) -> Tensor:
    """Every cell that has been seen teaches, and those around the sensor teach most."""
    output = output.contiguous()
    axis = (torch.arange(layers.CELLS, device=output.device) + 0.5 - layers.CELLS / 2) * layers.CELL
    squared_distance = axis**2 + axis[:, None] ** 2
    hit, free = (functional.avg_pool2d(near[:, :2], 2) > 15).float().unbind(1)

    place = targets[:, layers.PLACE] * output.new_tensor([1, 1, _DOORWAY_WEIGHT])[:, None, None]
    place_losses = -(place * output[:, layers.PLACE].log_softmax(1)).sum(1)
    total = _mean(place_losses, 0.05 * free + torch.exp(-squared_distance / 0.5) * (0.5 + 0.5 * free))

    surface = targets[:, layers.SURFACE]
    total += 0.4 * _mean(-(surface * output[:, layers.SURFACE].log_softmax(1)).sum(1), surface.sum(1))

    opening = targets[:, layers.OPENING]
    seen = torch.maximum(hit, free)[:, None]
    losses = functional.binary_cross_entropy_with_logits(output[:, layers.OPENING], opening, reduction="none")
    emphasis = output.new_tensor([12.0, 8.0])[:, None, None]
    total += (losses * (opening >= 0) * (0.2 + 0.8 * seen) * emphasis).sum() / (seen.sum() + 1)

    shape = slice(layers.OFFSET.start, layers.WIDTH + 1)
    misses = functional.smooth_l1_loss(output[:, shape], targets[:, shape], reduction="none", beta=0.05)
    return total + 0.4 * _mean(misses.sum(1), (opening > 0).any(1) * seen[:, 0])


class Teacher:
    """Updates the inner convolutions by Muon, and the rest by AdamW."""

    def __init__(self, network: MapNetwork, steps: int, rate: float = 0.01) -> None:
        self._network, self._steps, self._step = network, steps, 0
        inner = {name: weight for name, weight in network.named_parameters() if weight.ndim == 4}
        del inner["head.weight"]
        rest = [weight for name, weight in network.named_parameters() if name not in inner]
        self._kernels = [(weight, torch.zeros_like(weight)) for weight in inner.values()]
        self._adam, self._rate = torch.optim.AdamW(rest, weight_decay=0.0), rate

    def teach(self, near: Tensor, far: Tensor, targets: Tensor, symmetry: int) -> Tensor:
        near, far, targets = mirrored(near, far, targets, symmetry)
        self._network.zero_grad()
        error = loss(self._network(near, far)[0], near, targets)
        error.backward()
        self._step += 1
        rate = self._rate * min(self._step / 50, 1.0, 1.5 * (1 - self._step / self._steps) + 0.005)
        self._adam.param_groups[0]["lr"] = rate / 2
        self._adam.step()
        with torch.no_grad():
            for weight, momentum in self._kernels:
                momentum.lerp_(weight.grad, 0.08)
                update = _orthogonalised(weight.grad.lerp(momentum, 0.92).flatten(1))
                weight.mul_(1 - 0.03 * rate).sub_(update.view(weight.shape), alpha=rate)
        return error.detach()


def _orthogonalised(matrix: Tensor) -> Tensor:
    """A wide matrix with its singular values brought near 1, by Newton-Schulz steps.

    PyTorch's own Muon takes only 2D weights, and works in bfloat16, which most CPUs emulate slowly.
    """
    matrix = matrix / (matrix.norm() + 1e-12)
    for _ in range(5):
        gram = matrix @ matrix.T
        matrix = torch.addmm(
            matrix, torch.addmm(gram, gram, gram, beta=-4.775, alpha=2.0315), matrix, beta=3.4445
        )
    return matrix
