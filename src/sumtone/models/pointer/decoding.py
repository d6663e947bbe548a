"""Writing step by step: samples, greedy outputs and beam search, for a batch of prompts."""

from collections.abc import Callable
from dataclasses import dataclass

import torch
from torch import Tensor

from sumtone.models.pointer.attention import attend_once
from sumtone.models.pointer.network import Encoded, Network
from sumtone.models.pointer.vocabulary import END

_BLOCK = 128  # A distribution is padded with zeros to whole blocks of this many ids.


class _Decoder:
    """The state of `width` outputs for each prompt, which share its keys."""

    def __init__(self, network: Network, encoded: Encoded, width: int) -> None:
        self._network, self._encoded, self._width = network, encoded, width
        self._size = -(-max(network.words, int(encoded.source.max()) + 1) // _BLOCK) * _BLOCK
        self._state, self._cell = network.first_state(encoded.memory.repeat_interleave(width, dim=0))
        self._coverage = encoded.keys.new_zeros(len(encoded.keys), width, encoded.keys.shape[1])
        self._rows = encoded.start[:, None].expand(-1, width)

    def distribution(self) -> Tensor:
        """Take a step. Returns Eq. 2 over the extended vocabulary: (prompts, width, ids)."""
        network, encoded = self._network, self._encoded
        embedded = network.embedding(self._rows)
        states, (self._state, self._cell) = network.decoder(
            embedded.flatten(0, 1)[:, None], (self._state, self._cell)
        )
        states = states.view(*self._rows.shape, -1)
        attention = attend_once(
            encoded.keys, encoded.padding, network.query(states), self._coverage, network.v, network.coverage
        )

        blended, odds = network.mixed(attention @ encoded.states, states, embedded)
        result = blended.new_empty(*self._rows.shape, self._size)
        result[..., network.words :] = 0
        torch.mul(
            network.output(blended).softmax(dim=2),
            odds.sigmoid()[..., None],
            out=result[..., : network.words],
        )
        source = encoded.source[:, None].expand_as(attention)
        return result.scatter_add_(2, source, (-odds).sigmoid()[..., None] * attention)

    def advance(self, prompts: list[int], parents: list[list[int]], ids: list[list[int]]) -> None:
        """Go on with these prompts, each output as its parent followed by its id."""
        device = self._rows.device
        kept = torch.tensor(prompts, device=device)
        outputs = kept[:, None], torch.tensor(parents, device=device)
        flat = (outputs[0] * self._width + outputs[1]).flatten()
        self._state, self._cell, self._coverage = (
            self._state[:, flat],
            self._cell[:, flat],
            self._coverage[outputs],
        )
        if len(prompts) < len(self._rows):
            self._encoded = self._encoded[kept]
        self._rows = self._network.rows(torch.tensor(ids, device=device))


@torch.no_grad()
def roll_out(
    network: Network,
    encoded: Encoded,
    count: int,
    steps: int,
    choose: Callable[[Tensor, list[int], int], Tensor],
) -> list[list[int]]:
    """`count` outputs a prompt. `choose` gets the distributions, the prompts they are of, and the step."""
    decoder = _Decoder(network, encoded, count)
    outputs: list[list[list[int]]] = [[[] for _ in range(count)] for _ in encoded.keys]
    active = list(range(len(outputs)))
    for step in range(steps):
        chosen = choose(decoder.distribution(), active, step).tolist()
        for prompt, ids in zip(active, chosen, strict=True):
            for output, token in zip(outputs[prompt], ids, strict=True):
                output += [token] if output[-1:] != [END] else []
        going = [at for at, prompt in enumerate(active) if any(each[-1] != END for each in outputs[prompt])]
        if not going:
            break
        decoder.advance(going, [[*range(count)]] * len(going), [chosen[at] for at in going])
        active = [active[at] for at in going]
    return [output for group in outputs for output in group]


@dataclass(frozen=True)
class _Beam:
    ids: list[int]
    log_prob: float
    parent: int = 0


@torch.no_grad()
def beam_search(
    network: Network, encoded: Encoded, width: int, fewest: int, most: int
) -> list[list[list[int]]]:
    """For each prompt up to `width` outputs, by mean log-probability as in See et al., the best first."""
    decoder = _Decoder(network, encoded, width)
    finished: list[list[_Beam]] = [[] for _ in encoded.keys]
    beams = {prompt: [_Beam([], 0.0)] for prompt in range(len(finished))}
    for step in range(most):
        distribution = decoder.distribution()
        if step < fewest:
            distribution[..., END] = 0
        values, indices = _likeliest(distribution, width + 1)
        going = {}
        for at, (prompt, chances, ids) in enumerate(
            zip(list(beams), values.log().tolist(), indices.tolist(), strict=True)
        ):
            ended, beams[prompt] = _extended(beams[prompt], chances, ids, width)
            finished[prompt] += ended
            if len(finished[prompt]) >= width or not beams[prompt]:
                del beams[prompt]
            else:
                going[at] = (beams[prompt] * width)[:width]  # Spare places repeat a beam, and are not read.
        if not going:
            break
        decoder.advance(
            list(going),
            [[beam.parent for beam in group] for group in going.values()],
            [[beam.ids[-1] for beam in group] for group in going.values()],
        )

    def ranked(group: list[_Beam]) -> list[list[int]]:
        return [beam.ids for beam in sorted(group, key=lambda beam: -beam.log_prob / len(beam.ids))]

    return [(ranked(group) + ranked(beams.get(prompt, [])))[:width] for prompt, group in enumerate(finished)]


def _likeliest(distribution: Tensor, count: int) -> tuple[Tensor, Tensor]:
    """`topk`, which is slow on a CPU, over only the blocks with the highest peaks: the best all lie there."""
    peaks = distribution.unflatten(2, (-1, _BLOCK)).amax(dim=3)
    blocks = peaks.topk(min(count, peaks.shape[2]), dim=2).indices
    ids = (blocks[..., None] * _BLOCK + torch.arange(_BLOCK, device=blocks.device)).flatten(2)
    values, places = distribution.gather(2, ids).topk(min(count, ids.shape[2]), dim=2)
    return values, ids.gather(2, places)


def _extended(
    beams: list[_Beam], chances: list[list[float]], ids: list[list[int]], width: int
) -> tuple[list[_Beam], list[_Beam]]:
    """The beams that end among the best `width`, and the best `width` that go on."""
    options = sorted(
        (
            (beam.log_prob + chance, parent, token)
            for parent, beam in enumerate(beams)
            for chance, token in zip(chances[parent], ids[parent], strict=True)
            if chance > -torch.inf
        ),
        reverse=True,
    )
    longer = [
        _Beam([*beams[parent].ids, token], total, parent) for total, parent, token in options[: 2 * width]
    ]
    return (
        [beam for beam in longer[:width] if beam.ids[-1] == END],
        [beam for beam in longer if beam.ids[-1] != END][:width],
    )
