"""Fine-tuning on a bag of instances (section 2.2): a label holds if any crop has it."""

import torch
from torch import Tensor, nn


class Bag(nn.Module):
    """The whole picture, then its corners and its centre.

    The crops are windows on the last feature map, so they share all the convolutions.
    """

    def __init__(self, neck: nn.Module, crops: bool) -> None:
        super().__init__()
        self.neck, self.crops = neck, crops

    def forward(self, maps: Tensor) -> Tensor:
        instances = [maps]
        if self.crops:
            side = int(maps.shape[-1])
            slack = side // 3
            corners = [(0, 0), (0, slack), (slack, 0), (slack, slack), (slack // 2, slack // 2)]
            instances += [maps[..., y : y + side - slack, x : x + side - slack] for y, x in corners]
        return torch.stack([self.neck(instance) for instance in instances], dim=1)


class Classifier(nn.Module):
    def __init__(self, width: int, labels: int, dropout: float) -> None:
        super().__init__()
        self.dropout, self.linear = nn.Dropout(dropout), nn.Linear(width, labels)

    def forward(self, bag: Tensor) -> Tensor:
        return self.linear(self.dropout(bag)).amax(dim=1)  # eq. 3, with f = max
