"""Cutting a backbone in two before its last block, whatever its architecture."""

from torch import fx, nn

from tagsmith.core.errors import TagsmithError

CONTAINERS = ("model", "model.features", "model.blocks", "model.stages", "model.layers")


class _BlockTracer(fx.Tracer):
    def is_leaf_module(self, m: nn.Module, module_qualified_name: str) -> bool:
        return module_qualified_name not in CONTAINERS


def split_before_last_block(body: nn.Module, name: str) -> tuple[nn.Module, nn.Module]:
    """Two modules that, run in turn, compute `body`. A block is a child of several layers."""
    refusal = TagsmithError(f"can't find the last block of {name}; set `tune` to head or all")
    try:
        graph = _BlockTracer().trace(body)
    except (fx.proxy.TraceError, TypeError, RuntimeError) as error:
        raise refusal from error
    blocks = [
        node
        for node in graph.nodes
        if node.op == "call_module"
        and sum(p.ndim > 1 for p in body.get_submodule(str(node.target)).parameters()) > 1
    ]
    if not blocks:
        return body, nn.Identity()  # AlexNet, whose last block is its dense neck
    cut = blocks[-1].all_input_nodes[0]
    [pixels], [output] = (graph.find_nodes(op=op) for op in ("placeholder", "output"))
    try:
        return _between(body, pixels, cut), _between(body, cut, output.all_input_nodes[0])
    except LookupError as error:
        raise refusal from error


def _between(body: nn.Module, start: fx.Node, end: fx.Node) -> nn.Module:
    """What computes `end` from `start` alone."""
    needed = {end}
    for node in reversed(end.graph.nodes):
        if node in needed and node is not start:
            if node.op == "placeholder":
                raise LookupError("something bypasses the cut")
            needed.update(node.all_input_nodes)
    part = fx.Graph()
    copies = {start: part.placeholder("x")}
    for node in end.graph.nodes:
        if node in needed and node is not start:
            copies[node] = part.node_copy(node, copies.__getitem__)
    part.output(copies[end])
    return fx.GraphModule(body, part)
