# mypy: disallow-subclassing-any=False
"""The map network: a small U-Net on the near view, told of its surroundings by the far view."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from feeler.tasks.laser import layers


def _block(inputs: int, outputs: int, size: int = 3, stride: int = 1) -> nn.Sequential:
    convolution = nn.Conv2d(inputs, outputs, size, stride, padding=(size - stride) // 2, bias=False)
    return nn.Sequential(convolution, nn.BatchNorm2d(outputs), nn.ReLU(inplace=True))


def _doubled(features: Tensor) -> Tensor:
    return functional.interpolate(features, scale_factor=2.0)


class MapNetwork(nn.Module):
    """Takes the two views as floats from 0 to 255. Layers are named for their cells' size in centimetres."""

    def __init__(self, fine: int = 16, middle: int = 32, coarse: int = 48) -> None:
        super().__init__()
        self.far_200 = nn.Sequential(_block(3, 16, 4, 2), _block(16, 24, 4, 2))
        self.far_400 = nn.Sequential(_block(24, coarse, 2, 2), _block(coarse, coarse))
        self.far_context = _block(coarse, coarse, 3)
        self.far_detail = _block(24, coarse)
        self.down_25 = _block(3, fine, 4, 2)
        self.down_50 = nn.Sequential(_block(fine, middle, 4, 2), _block(middle, middle))
        self.down_100 = _block(middle, coarse, 2, 2)
        self.down_200 = _block(coarse, coarse, 2, 2)
        self.mix_200 = nn.Sequential(_block(coarse, 64), _block(64, coarse))
        self.mix_100 = nn.Sequential(_block(coarse, coarse), _block(coarse, middle))
        self.mix_50 = nn.Sequential(_block(middle, middle), _block(middle, fine, 1))
        self.mix_25 = _block(fine, fine)
        self.head = nn.Conv2d(fine, layers.COUNT, 1)

    def forward(self, near: Tensor, far: Tensor) -> tuple[Tensor, Tensor]:
        """The layers (n, 11, 32, 32), and a description (n, 80) of the sensor's surroundings."""
        far_200 = self.far_200(far)
        # Only the far view's middle, which lies under the near view, is carried on.
        context = self.far_context(self.far_400(far_200)[:, :, 1:5, 1:5])[:, :, 1:3, 1:3]
        detail = self.far_detail(far_200[:, :, 3:9, 3:9])[:, :, 1:5, 1:5]
        down_25 = self.down_25(near)
        down_50 = self.down_50(down_25)
        down_100 = self.down_100(down_50)
        up_200 = self.mix_200(self.down_200(down_100) + detail + _doubled(context))
        up_100 = self.mix_100(down_100 + _doubled(up_200))
        up_50 = self.mix_50(down_50 + _doubled(up_100))
        up_25 = self.mix_25(down_25 + _doubled(up_50))
        description = torch.cat([up_200[:, :, 1:3, 1:3].mean((2, 3)), up_100[:, :, 3:5, 3:5].mean((2, 3))], 1)
        return self.head(up_25), description
