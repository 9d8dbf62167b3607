"""The tagger as torch trains it: a BERT encoder of any width, over the base model's embeddings."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import torch
from torch import Tensor, nn
from torch.nn import functional

from enlaza.categories import CATEGORIES
from enlaza.inference.encoder import EMBEDDINGS, EPSILON, HEAD_WIDTH, base_weight
from enlaza.inference.weights import load_weights
from enlaza.recognize.tags import TAG_COUNT
from enlaza.recognize.words import Words

_POSITIONS = 512
# The processor's matrix library compiles a routine for each shape that it meets.
_ROWS = 32


class Batch:
    """Sequences of piece ids, padded to one length and laid end to end."""

    def __init__(self, sequences: Sequence[Sequence[int]]) -> None:
        self.count, self.length = len(sequences), max(map(len, sequences))
        pieces = [p for one in sequences for p in (*one, *[0] * (self.length - len(one)))]
        self.size = len(pieces)
        self.pieces = torch.tensor(pieces + [0] * (-self.size % _ROWS))
        self.positions = torch.arange(len(self.pieces)) % self.length
        self.real = self.pieces != 0
        padding = ~self.real[: self.size].view(self.count, 1, 1, self.length)
        self.mask = padding * -1e4 if padding.any() else None


class Layer(nn.Module):
    def __init__(self, width: int, neurons: int) -> None:
        super().__init__()
        self.queries_keys_values = nn.Linear(width, 3 * width)
        self.mixing = nn.Linear(width, width)
        self.attention_norm = nn.LayerNorm(width, EPSILON)
        self.up = nn.Linear(width, neurons)
        self.down = nn.Linear(neurons, width)
        self.norm = nn.LayerNorm(width, EPSILON)

    def attended(self, states: Tensor, batch: Batch) -> Tensor:
        """What each head read, side by side."""
        all_three = self.queries_keys_values(states)[: batch.size].float()
        by_head = all_three.view(batch.count, batch.length, 3, -1, HEAD_WIDTH)
        with torch.autocast("cpu", enabled=False):  # Products this small are faster in float32.
            queries, keys, values = by_head.permute(2, 0, 3, 1, 4)
            read = functional.scaled_dot_product_attention(queries, keys, values, batch.mask)
        flat = read.transpose(1, 2).reshape(batch.size, -1)
        return functional.pad(flat, (0, 0, 0, len(states) - batch.size))

    def activations(self, states: Tensor) -> Tensor:
        return functional.gelu(self.up(states))

    def forward(self, states: Tensor, batch: Batch) -> Tensor:
        states = self.attention_norm(states + self.mixing(self.attended(states, batch)))
        output: Tensor = self.norm(states + self.down(self.activations(states)))
        return output


class Network(nn.Module):
    """Its head scores each piece's tags, and then its categories."""

    def __init__(self, table: Tensor, layers: int, width: int, neurons: int) -> None:
        super().__init__()
        # Frozen embeddings keep the languages aligned, and keep 92M weights out of the repository.
        self.table = table
        base_width = table.shape[1]
        self.projection = nn.Linear(base_width, width) if width != base_width else nn.Identity()
        self.positions = nn.Embedding(_POSITIONS, width)
        self.norm = nn.LayerNorm(width, EPSILON)
        self.layers = nn.ModuleList(Layer(width, neurons) for _ in range(layers))
        self.head = nn.Linear(width, TAG_COUNT + len(CATEGORIES))

    def states(self, batch: Batch) -> Iterator[Tensor]:
        """After the embeddings, and after each layer."""
        states = self.norm(
            self.projection(self.table[batch.pieces]) + self.positions(batch.positions)
        )
        yield states
        for layer in self.layers:
            yield (states := layer(states, batch))


def scores_by_word(network: Network, sentences: Sequence[Words]) -> Tensor:
    """The head's scores at each word's first piece, for one sentence after another."""
    batch = Batch([words.pieces for words in sentences])
    rows = [
        at * batch.length + first
        for at, words in enumerate(sentences)
        for first in words.first_pieces
    ]
    with mixed_precision():
        *_, last = network.states(batch)
    scores: Tensor = network.head(last[rows])
    return scores


def mixed_precision() -> torch.autocast:
    """Multiply in bfloat16 where the processor can, which is twice as fast."""
    return torch.autocast("cpu", torch.bfloat16, enabled=torch.cpu._is_avx512_bf16_supported())


def base_embeddings(base: Path) -> Tensor:
    return torch.from_numpy(base_weight(base, EMBEDDINGS))


def load_tagger(base: Path, weights: Path, layers: int) -> Network:
    """Read a tagger as it is shipped."""
    state = {name: torch.from_numpy(value) for name, value in load_weights(weights).items()}
    neurons, width = state["layers.0.up.weight"].shape
    tagger = Network(base_embeddings(base), layers, width, neurons)
    tagger.load_state_dict(state)
    return tagger


def load_teacher(base: Path, weights: Path, layers: int) -> Network:
    """Read a tagger of the base model's width, kept as its difference from the base."""
    ours = {name: torch.from_numpy(value) for name, value in load_weights(weights).items()}
    kept = ours["kept_neurons"].view(layers, -1) > 0

    def summed(name: str, neurons: tuple[slice | Tensor, ...] = ()) -> Tensor:
        return torch.from_numpy(base_weight(base, name))[neurons] + ours.get(name, 0)

    state = {"positions.weight": summed("embeddings.position_embeddings.weight")}
    for part in ("weight", "bias"):
        state[f"norm.{part}"] = summed(f"embeddings.LayerNorm.{part}")
        for at in range(layers):
            old, new = f"transformer.layer.{at}", f"layers.{at}"
            columns = (slice(None), kept[at]) if part == "weight" else ()
            state |= {
                f"{new}.queries_keys_values.{part}": torch.cat(
                    [summed(f"{old}.attention.{letter}_lin.{part}") for letter in "qkv"]
                ),
                f"{new}.mixing.{part}": summed(f"{old}.attention.out_lin.{part}"),
                f"{new}.attention_norm.{part}": summed(f"{old}.sa_layer_norm.{part}"),
                f"{new}.up.{part}": summed(f"{old}.ffn.lin1.{part}", (kept[at],)),
                f"{new}.down.{part}": summed(f"{old}.ffn.lin2.{part}", columns),
                f"{new}.norm.{part}": summed(f"{old}.output_layer_norm.{part}"),
            }
    table = base_embeddings(base)
    no_categories = (0, len(CATEGORIES))
    state["head.weight"] = functional.pad(
        ours["head.weight"].view(TAG_COUNT, -1), (0, 0, *no_categories)
    )
    state["head.bias"] = functional.pad(ours["head.bias"], no_categories)
    teacher = Network(table, layers, table.shape[1], int(kept[0].sum()))
    teacher.load_state_dict(state)
    return teacher
