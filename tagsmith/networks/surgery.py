"""Cutting a backbone in two before its last block, whatever its architecture."""

from torch import fx, nn
from torch.fx.passes.split_module import split_module

from tagsmith.core.errors import TagsmithError

CONTAINERS = ("model", "model.features", "model.blocks", "model.stages", "model.layers")


class _BlockTracer(fx.Tracer):
    def is_leaf_module(self, m: nn.Module, module_qualified_name: str) -> bool:
        return module_qualified_name not in CONTAINERS


def split_before_last_block(body: nn.Module, name: str) -> tuple[nn.Module, nn.Module]:
    """Two modules that, run in turn, compute `body`. A block is a child of several layers."""
    refusal = TagsmithError(f"can't find the last block of {name}; set `tune` to head or all")
    try:
        traced = fx.GraphModule(body, _BlockTracer().trace(body))
    except (fx.proxy.TraceError, TypeError, RuntimeError) as error:
        raise refusal from error
    order = {node: position for position, node in enumerate(traced.graph.nodes)}
    blocks = [
        node
        for node in order
        if node.op == "call_module"
        and sum(p.ndim > 1 for p in body.get_submodule(str(node.target)).parameters()) > 1
    ]
    if not blocks:
        return body, nn.Identity()  # AlexNet, whose last block is its dense neck
    halves = split_module(traced, body, lambda node: int(order[node] >= order[blocks[-1]]))
    early, last = halves.get_submodule("submod_0"), halves.get_submodule("submod_1")
    if len(last.graph.find_nodes(op="placeholder")) != 1:  # type: ignore[union-attr,operator]
        raise refusal
    return early, last
