"""Prediction by an ensemble of classifier chains (Deep-CC, algorithm 2)."""

from dataclasses import dataclass

from tagsmith.learning.steps.step import Array, Step, sigmoid

BLOCK = 16


@dataclass(frozen=True)
class Chains(Step):
    weights: Array
    """chains x features x labels. Here and in `bias` and `links`, labels are in chain order."""
    bias: Array
    links: Array
    """chains x labels x labels: what each label, when on, adds to the margins of later ones."""
    places: Array
    """chains x labels: the place in the chain of each label of the vocabulary."""

    def margins(self, x: Array) -> Array:
        """chains x images x labels, in the vocabulary's order."""
        xp = x.__array_namespace__()
        chains, labels = self.places.shape
        ahead, done = x @ self.weights + self.bias[:, None, :], []
        # A block of links is walked one by one, and then passed down the chain as one product.
        for start in range(0, labels, BLOCK):
            size = min(BLOCK, labels - start)
            block, links = ahead[..., :size], self.links[:, start : start + size, start:]
            for link in range(size):
                on = xp.astype(block[..., link : link + 1] > 0, xp.float32)
                block = block + on * links[:, link : link + 1, :size]
            done.append(block)
            if start + size < labels:
                ahead = ahead[..., size:] + xp.astype(block > 0, xp.float32) @ links[..., size:]
        margins = xp.concat(done, axis=2)
        return xp.stack(
            [xp.take(margins[c, ...], self.places[c, :], axis=1) for c in range(chains)]
        )

    def __call__(self, x: Array) -> Array:
        """The share of votes. The mean margin breaks ties, and is worth less than one vote."""
        xp = x.__array_namespace__()
        margins = self.margins(x)
        votes = xp.sum(xp.astype(margins > 0, xp.float32), axis=0)
        return (votes + sigmoid(xp.mean(margins, axis=0))) / (self.places.shape[0] + 1)
