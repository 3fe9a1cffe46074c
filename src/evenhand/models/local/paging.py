"""Attention over keys and values kept in pages, plugged into a stock model through transformers' AttentionInterface.

The tokens of all rows pass through the model as one sequence, with no padding, and only attention tells the rows
apart. For rows that are decoding, both of its products are weighted sums of rows of a table, which is what
`embedding_bag` computes. On a CPU that is several times faster than `scaled_dot_product_attention` on one query.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import torch
import transformers
from torch.nn import functional

from evenhand.models import private_names

PAGE_TOKENS = 64
_ATTENTION_NAME = "evenhand"  # under which `_paged_attention` is registered with transformers


@dataclass(eq=False, slots=True)
class CachedSequence:
    """The tokens of one row whose keys and values are cached, and its pages, which include room for more."""

    tokens: list[int] = field(default_factory=list)
    pages: list[int] = field(default_factory=list)


Feed = tuple[CachedSequence, list[int]]  # a row's cached sequence, and the tokens to run next


def pages_for(token_count: int) -> int:
    return math.ceil(token_count / PAGE_TOKENS)


class PagePool:
    """A fixed stock of pages for keys and values. The operating system supplies each only when it is first used."""

    def __init__(self, model: Any, size_in_bytes: int) -> None:
        config = model.config.get_text_config()
        self.query_heads: int = config.num_attention_heads
        heads = getattr(config, "num_key_value_heads", None) or self.query_heads
        width = getattr(config, "head_dim", None) or config.hidden_size // self.query_heads
        layers = config.num_hidden_layers
        self.page_count: int = max(
            2, size_in_bytes // (2 * layers * heads * width * PAGE_TOKENS * model.dtype.itemsize)
        )
        # Keys are transposed, so that a query's scores for a page are a weighted sum of `width` rows.
        self.keys = torch.empty(layers, self.page_count, heads, width, PAGE_TOKENS, dtype=model.dtype)
        self.values = torch.empty(layers, self.page_count, heads, PAGE_TOKENS, width, dtype=model.dtype)
        self.free_pages = list(reversed(range(self.page_count)))

    def resize(self, cached: CachedSequence, token_count: int) -> None:
        """Add or free pages, so that the sequence has just enough for this many tokens."""
        while len(cached.pages) > pages_for(token_count):
            self.free_pages.append(cached.pages.pop())
        while len(cached.pages) < pages_for(token_count):
            page = self.free_pages.pop()
            # Unused places get a weight of zero, which would not cancel a stray NaN.
            self.keys[:, page] = self.values[:, page] = 0
            cached.pages.append(page)

    def copy(self, source: CachedSequence, target: CachedSequence, token_count: int) -> None:
        """Copy the first tokens of one sequence, with their keys and values, into another's pages."""
        for old, new in zip(source.pages[: pages_for(token_count)], target.pages, strict=False):
            self.keys[:, new] = self.keys[:, old]
            self.values[:, new] = self.values[:, old]
        target.tokens = source.tokens[:token_count]


def forward(model: Any, pool: PagePool, feeds: Sequence[Feed]) -> torch.Tensor:
    """Run the model once on all the feeds' tokens, and add those tokens to their cached sequences.

    Return the logits after each feed's last token, in the order of the feeds.
    """
    ordered_feeds = sorted(feeds, key=lambda feed: len(feed[1]) > 1)
    tokens: list[int] = []
    positions: list[int] = []
    last_index = {}
    for cached, new_tokens in ordered_feeds:
        positions += range(len(cached.tokens), len(cached.tokens) + len(new_tokens))
        tokens += new_tokens
        cached.tokens += new_tokens
        last_index[cached] = len(tokens) - 1
    output = model(
        input_ids=torch.tensor([tokens]),
        position_ids=torch.tensor([positions]),
        logits_to_keep=torch.tensor([last_index[cached] for cached, _ in feeds]),
        use_cache=False,
        paged_step=_PagedStep(pool, ordered_feeds, positions),
    )
    return output.logits[0]


class _PagedStep:
    """The indices that one forward pass needs, worked out once for all layers. Feeds of one token must come first."""

    def __init__(self, pool: PagePool, feeds: Sequence[Feed], positions: list[int]) -> None:
        self._pool = pool
        owners = [cached for cached, new_tokens in feeds for _ in new_tokens]
        self._pages = torch.tensor(
            [cached.pages[position // PAGE_TOKENS] for cached, position in zip(owners, positions, strict=True)]
        )
        self._offsets = torch.tensor(positions) % PAGE_TOKENS
        decoding = [cached for cached, new_tokens in feeds if len(new_tokens) == 1]
        self._parts: list[_DecodingAttention | _PromptAttention] = (
            [_DecodingAttention(pool, decoding)] if decoding else []
        )
        self._parts += [
            _PromptAttention(cached, len(new_tokens)) for cached, new_tokens in feeds if len(new_tokens) > 1
        ]

    def attend(
        self, layer: int, query: torch.Tensor, key: torch.Tensor, value: torch.Tensor, scale: float
    ) -> torch.Tensor:
        """Store one layer's new keys and values, and return its attention. All tensors are (token, head, width)."""
        keys, values = self._pool.keys[layer], self._pool.values[layer]
        keys[self._pages, :, :, self._offsets] = key
        values[self._pages, :, self._offsets] = value
        queries = query.split([part.token_count for part in self._parts])
        return torch.cat(
            [
                part.attend(part_query, keys, values, scale)
                for part, part_query in zip(self._parts, queries, strict=True)
            ]
        )


class _PromptAttention:
    """Attention for several new tokens of one row, computed in the ordinary way over a copy of its pages."""

    def __init__(self, cached: CachedSequence, token_count: int) -> None:
        self.token_count = token_count
        self._length = len(cached.tokens)
        self._pages = torch.tensor(cached.pages[: pages_for(self._length)])
        self._causal_mask = torch.ones(token_count, self._length, dtype=torch.bool).tril(self._length - token_count)

    def attend(self, query: torch.Tensor, keys: torch.Tensor, values: torch.Tensor, scale: float) -> torch.Tensor:
        key = keys.index_select(0, self._pages).permute(1, 0, 3, 2).contiguous().flatten(1, 2)[:, : self._length]
        value = values.index_select(0, self._pages).transpose(0, 1).flatten(1, 2)[:, : self._length]
        output = functional.scaled_dot_product_attention(
            query.transpose(0, 1)[None], key[None], value[None], self._causal_mask, scale=scale, enable_gqa=True
        )
        return output[0].transpose(0, 1)


class _DecodingAttention:
    """Attention for many rows that each have one new token, computed by `embedding_bag` on the pages in place.

    A query is one head of one row. For the scores, each bag is one page as one query sees it. For the output, each bag
    is all the pages of one query.
    """

    def __init__(self, pool: PagePool, sequences: Sequence[CachedSequence]) -> None:
        self.token_count = len(sequences)
        _, _, heads, width, _ = pool.keys.shape
        lengths = torch.tensor([len(cached.tokens) for cached in sequences])
        max_pages = pages_for(int(lengths.max()))
        page_table = torch.tensor([(cached.pages + [0] * max_pages)[:max_pages] for cached in sequences])
        in_use = (torch.arange(max_pages) * PAGE_TOKENS < lengths[:, None])[:, None].expand(-1, pool.query_heads, -1)
        row, head, page_index = in_use.nonzero(as_tuple=True)
        # The pool is indexed as a flat table of blocks, one for each page and key-value head.
        block = (page_table[row, page_index] * heads + head // (pool.query_heads // heads)).int()[:, None]

        self._query_of_bag = row * pool.query_heads + head
        self._key_rows = block * width + torch.arange(width, dtype=torch.int32)
        self._value_rows = (block * PAGE_TOKENS + torch.arange(PAGE_TOKENS, dtype=torch.int32)).flatten()
        self._value_starts = ((page_index == 0).nonzero().flatten() * PAGE_TOKENS).int()
        unused = torch.arange(PAGE_TOKENS) >= (lengths[row] - page_index * PAGE_TOKENS)[:, None]
        self._bias = torch.zeros(unused.shape, dtype=pool.keys.dtype).masked_fill_(unused, -torch.inf)
        # Softmax needs a rectangle: each bag has its cell in a grid whose other cells stay at minus infinity.
        self._grid = torch.full((in_use.numel(), PAGE_TOKENS), -torch.inf, dtype=pool.keys.dtype)
        self._cells = self._query_of_bag * max_pages + page_index

    def attend(self, query: torch.Tensor, keys: torch.Tensor, values: torch.Tensor, scale: float) -> torch.Tensor:
        queries = query.flatten(0, 1).contiguous()
        scores = functional.embedding_bag(
            self._key_rows,
            keys.flatten(0, 2),
            mode="sum",
            per_sample_weights=queries.index_select(0, self._query_of_bag),
        )
        self._grid.index_copy_(0, self._cells, self._bias.add(scores, alpha=scale))
        weights = self._grid.view(len(queries), -1).softmax(1).view(-1, PAGE_TOKENS).index_select(0, self._cells)
        output = functional.embedding_bag(
            self._value_rows, values.flatten(0, 2), self._value_starts, mode="sum", per_sample_weights=weights.flatten()
        )
        return output.view(query.shape)


def _paged_attention(
    module: Any,
    query: torch.Tensor,
    key: torch.Tensor,
    value: torch.Tensor,
    attention_mask: None,
    *,
    paged_step: _PagedStep,
    scaling: float | None = None,
    **options: Any,
) -> tuple[torch.Tensor, None]:
    """Compute a layer's attention from the paged cache. transformers calls this in place of its own function."""
    if any(options.get(name) is not None for name in ("softcap", "s_aux", "sliding_window", "position_bias")):
        raise NotImplementedError("Only plain causal attention is paged.")
    query, key, value = (states[0].transpose(0, 1) for states in (query, key, value))
    return paged_step.attend(module.layer_idx, query, key, value, scaling or query.shape[-1] ** -0.5)[None], None


def use_paged_attention(model: Any) -> bool:
    """Switch the model to paged attention if that suits it, and return whether it does.

    It suits a model that is on a CPU, has plain attention, and gives the same logits on a short test both ways.
    """
    if model.device.type != "cpu" or not _has_plain_attention(model):
        return False
    transformers.AttentionInterface.register(_ATTENTION_NAME, _paged_attention)
    original_attention = private_names.TRANSFORMERS_ATTENTION.get_from(model.config)
    first, second = [11, 12, 13, 14, 15], [21, 22, 23, 24, 25]
    with torch.inference_mode():
        expected = model(input_ids=torch.tensor([first, second]), use_cache=False).logits[:, -1].float()
        try:
            model.set_attn_implementation(_ATTENTION_NAME)
            pool, one, other = PagePool(model, 0), CachedSequence(), CachedSequence()
            pool.resize(one, PAGE_TOKENS)
            pool.resize(other, PAGE_TOKENS)
            forward(model, pool, [(one, first[:4]), (other, second[:2])])
            actual = forward(model, pool, [(one, first[4:]), (other, second[2:])]).float()
            # Rounding in bfloat16 moves logits by a few hundredths of their size; a wrong context, by far more.
            agrees = bool((actual - expected).norm() < 0.1 * expected.norm())
        except Exception:  # an architecture can differ in any way at all, and `generate` still runs it
            agrees = False
    if not agrees:
        model.set_attn_implementation(original_attention)
    return agrees


def _has_plain_attention(model: Any) -> bool:
    """Return whether every layer sees the whole past, in a way that does not change as the text grows."""
    config = model.config.get_text_config()
    rope = str(getattr(config, "rope_parameters", ""))
    return (
        model.is_backend_compatible()
        and all(type(layer) is transformers.DynamicLayer for layer in transformers.DynamicCache(config=config).layers)
        and not any(kind in rope for kind in ("dynamic", "longrope"))
    )
