"""What a network costs: parameters, multiply-adds and memory."""

import os
from collections.abc import Callable
from copy import deepcopy

import torch
from torch import nn
from torch.profiler import ProfilerActivity, profile
from torch.utils.flop_counter import FlopCounterMode

from tagsmith.encoders.graphs import blank_image
from tagsmith.encoders.networks import parameter_count


def costs(network: nn.Module, size: int, batch_size: int) -> dict[str, object]:
    """Measured on the CPU, so that the figures are the same whatever trained the network."""
    network = deepcopy(network).cpu().eval()
    network.zero_grad()
    image = blank_image(size)
    with torch.no_grad():
        with FlopCounterMode(display=False) as counter:
            network(image)
        tagging = _peak_bytes(lambda: network(image))
    batch = image.repeat(batch_size, 1, 1, 1)
    training = _peak_bytes(lambda: network(batch).sum().backward())
    weights = 4 * parameter_count(network)
    return {
        "layers": {
            name: count
            for name, layer in network.named_modules()
            if (count := sum(p.numel() for p in layer.parameters(recurse=False)))
        },
        "multiply_adds": counter.get_total_flops() // 2,
        "peak_megabytes_tagging": round((weights + tagging) / 1e6, 1),
        # AdamW keeps two more numbers for each weight.
        "peak_megabytes_training": round((3 * weights + training) / 1e6, 1),
    }


def _peak_bytes(work: Callable[[], object]) -> int:
    os.environ.setdefault("KINETO_LOG_LEVEL", "6")  # or it announces every start and stop
    with profile(activities=[ProfilerActivity.CPU], profile_memory=True) as profiler:
        work()
    held = peak = 0
    for event in sorted(profiler.events() or [], key=lambda event: event.time_range.start):
        held += event.self_cpu_memory_usage
        peak = max(peak, held)
    return peak
