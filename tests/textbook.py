"""The pointer-generator's loss as See et al. state it, a step at a time: the reference for the fast form."""

import torch
from torch.func import functional_call
from torch.nn.utils.rnn import pack_padded_sequence, pad_packed_sequence, pad_sequence

from sumtone.models.pointer.network import RESERVED_ROWS, START_ROW, UNKNOWN_ROW
from sumtone.models.pointer.vocabulary import UNKNOWN


def loss(model, prompts, summaries, coverage_weight):
    """Cross-entropy plus the coverage loss, for a model whose control is symmetric."""
    network = model.network
    words, hidden = network.words, network.decoder.hidden_size

    def row(token):
        return token + RESERVED_ROWS if 0 <= token < words else UNKNOWN_ROW

    def padded(rows, value=0):
        return pad_sequence([torch.tensor(each) for each in rows], batch_first=True, padding_value=value)

    sources = [model._extended(prompt.article).source for prompt in prompts]
    marks = [model.manifest.control.indicators[prompt.style] for prompt in prompts]
    inputs = [[first, *map(row, ids), last] for ids, (first, last) in zip(sources, marks, strict=True)]
    packed = pack_padded_sequence(
        network.embedding(padded(inputs)), [*map(len, inputs)], batch_first=True, enforce_sorted=False
    )
    weights = dict(network.onward.named_parameters())
    weights |= {f"{name}_reverse": weight for name, weight in network.backward.named_parameters()}
    encoder = torch.nn.LSTM(network.embedding.embedding_dim, hidden, bidirectional=True)
    states, (last, _) = functional_call(encoder, weights, (packed,))
    states = pad_packed_sequence(states, batch_first=True)[0]
    cues = torch.stack([each[0] + each[len(ids) - 1] for each, ids in zip(states, inputs, strict=True)])
    states = states[:, 1:-1] + (cues @ network.cue)[:, None]
    source = padded(sources, -1)
    keys = network.key(states)
    memory = network.bridge(torch.cat([last[0], last[1]], dim=1)).tanh()[None]
    memory = memory[..., :hidden].contiguous(), memory[..., hidden:].contiguous()

    targets = padded([model.target(*pair) for pair in zip(prompts, summaries, strict=True)], UNKNOWN)
    previous = torch.full((len(prompts),), START_ROW)
    coverage = torch.zeros_like(states[..., 0])
    extra = states.new_zeros(len(prompts), max(0, int(source.max()) + 1 - words))
    total = 0
    for target in targets.T:
        embedded = network.embedding(previous)
        state, memory = network.decoder(embedded[:, None], memory)
        features = keys + network.query(state) + coverage[..., None] * network.coverage
        attention = (features.tanh() @ network.v).masked_fill(source < 0, -torch.inf).softmax(dim=1)
        both = torch.cat([(attention[:, None] @ states)[:, 0], state[:, 0]], dim=1)
        generating = network.gate(torch.cat([both, embedded], dim=1)).sigmoid()
        generated = generating * network.output(network.blend(both)).softmax(dim=1)
        distribution = torch.cat([generated, extra], dim=1)
        distribution = distribution.scatter_add(1, source.clamp(min=0), (1 - generating) * attention)
        step = -distribution.gather(1, target.clamp(min=0)[:, None])[:, 0].log()
        step = step + coverage_weight * torch.minimum(attention, coverage).sum(dim=1)
        total = total + step * (target != UNKNOWN)
        coverage = coverage + attention
        previous = torch.tensor([row(token) for token in target.tolist()])
    return (total / (targets != UNKNOWN).sum(dim=1)).mean()
