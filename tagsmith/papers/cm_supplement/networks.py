"""CM-supplement (Cao, Chen, Wu and Zhang 2020), and the two networks that it is compared with.

Dilated ("cavity") convolutions widen the receptive field at no cost, the supplement keeps the
negative half of each response that a ReLU would lose, and an Inception module looks at several
scales. The claim is DCCNN's accuracy from fewer parameters.
"""

from collections import OrderedDict

import torch
from torch import Tensor, nn

from tagsmith.encoders.networks import IMAGENET_MEAN, IMAGENET_STD, Normalise
from tagsmith.papers.cm_supplement.activations import Elu, Supplement

SIZE = 256


class Pixels(Normalise):
    """Every `gap`th row and column, normalised. By whole rows, that is several times quicker."""

    def __init__(self, gap: int = 1) -> None:
        super().__init__(IMAGENET_MEAN * (SIZE // gap), IMAGENET_STD * (SIZE // gap))
        self.gap = gap

    def forward(self, pixels: Tensor) -> Tensor:
        rows = pixels[:, :: self.gap, :: self.gap].flatten(2).float()
        planes = rows.sub_(self.mean).div_(self.std).unflatten(2, (-1, 3)).permute(0, 3, 1, 2)
        return planes.contiguous() if planes.is_mps else planes  # see accelerated.memory_format


class Inception(nn.Module):
    """GoogLeNet's first module: 64; 96-128; 16-32; 32."""

    def __init__(self, channels: int) -> None:
        super().__init__()
        self.one = _convolution(channels, 64, 1)
        self.three = nn.Sequential(*_convolution(channels, 96, 1), *_convolution(96, 128, 3))
        self.five = nn.Sequential(*_convolution(channels, 16, 1), *_convolution(16, 32, 5))
        self.pooled = nn.Sequential(nn.MaxPool2d(3, 1, padding=1), *_convolution(channels, 32, 1))

    def forward(self, maps: Tensor) -> Tensor:
        return torch.cat([branch(maps) for branch in self.children()], dim=1)


def cm_supplement(
    labels: int,
    dropout: float = 0.5,
    *,
    dilation: bool = True,
    supplement: bool = True,
    inception: bool = True,
) -> nn.Module:
    """Table 4. The paper's 10 x 1 x 256 can't come from a square image, so we pool to 3 x 3.

    With an even stride, a kernel dilated by 2 reads only its input's even rows and columns. So
    the odd ones are never computed, and plain kernels give the dilated ones' output.
    """
    gap, widening = 2 if dilation else 1, 2 if supplement else 1
    activation = Supplement if supplement else Elu
    return _named(
        normalise=Pixels(gap),
        conv1=nn.Conv2d(3, 20, 10, stride=4),
        activation1=activation(),
        conv2=nn.Conv2d(20 * widening, 40, 5, stride=2 // gap),
        activation2=activation(),
        conv3=nn.Conv2d(40 * widening, 60, 5),
        activation3=Elu(),
        pool3=nn.MaxPool2d(7, stride=3),
        inception=Inception(60) if inception else nn.Identity(),
        pool4=nn.MaxPool2d(2),
        **_dense_layers(3 * 3 * (256 if inception else 60), labels, dropout),
    )


def plain_cnn(labels: int, dropout: float = 0.5) -> nn.Module:
    """DCCNN's first channel."""
    return _channel(labels, dropout, first_kernel=10, third_kernel=6, pooled=6)


class DoubleChannel(nn.Module):
    """DCCNN, Table 3. Its second channel trains more often on images with rare labels."""

    def __init__(self, labels: int, dropout: float = 0.5) -> None:
        super().__init__()
        self.common = plain_cnn(labels, dropout)
        self.rare = _channel(labels, dropout, first_kernel=12, third_kernel=5, pooled=5)

    def forward(self, pixels: Tensor) -> Tensor:
        mean = (self.common(pixels).float().sigmoid() + self.rare(pixels).float().sigmoid()) / 2
        return mean.logit(eps=1e-7)


def rarity(targets: Tensor) -> Tensor:
    """For each image, the inverse frequency of its rarest label."""
    true = (targets == 1).float()
    return (true / true.sum(dim=0).clamp(min=1)).amax(dim=1).clamp(min=1 / len(true))


def _channel(
    labels: int, dropout: float, first_kernel: int, third_kernel: int, pooled: int
) -> nn.Module:
    return _named(
        normalise=Pixels(),
        conv1=nn.Conv2d(3, 20, first_kernel, stride=4),
        activation1=nn.ReLU(),
        conv2=nn.Conv2d(20, 40, 5, stride=2),
        activation2=nn.ReLU(),
        conv3=nn.Conv2d(40, 60, third_kernel),
        activation3=nn.ReLU(),
        pool3=nn.MaxPool2d((30 - third_kernel) // pooled),
        **_dense_layers(pooled * pooled * 60, labels, dropout),
    )


def _dense_layers(width: int, labels: int, dropout: float) -> dict[str, nn.Module]:
    return {
        "flatten": nn.Flatten(),
        "dense1": nn.Linear(width, 1000),
        "dropout1": nn.Sequential(nn.ReLU(), nn.Dropout(dropout)),
        "dense2": nn.Linear(1000, 1000),
        "dropout2": nn.Sequential(nn.ReLU(), nn.Dropout(dropout)),
        "output": nn.Linear(1000, labels),
    }


def _convolution(channels: int, filters: int, kernel: int) -> nn.Sequential:
    return nn.Sequential(nn.Conv2d(channels, filters, kernel, padding=kernel // 2), nn.ReLU())


def _named(**layers: nn.Module) -> nn.Module:
    return nn.Sequential(OrderedDict(layers))
