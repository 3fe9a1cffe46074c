"""Choosing the device and precision that a model runs with, and making the most of a CPU."""

import functools
import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import torch

from evenhand.core.errors import EvenhandError, unknown
from evenhand.models import private_names

_DTYPES = {"float32": torch.float32, "bfloat16": torch.bfloat16, "float16": torch.float16}


def pick_device() -> torch.device:
    """Return the device in EVENHAND_DEVICE, or else the best one here, after checking that torch can use it."""
    name = os.environ.get("EVENHAND_DEVICE")
    if not name:
        name = "cuda" if torch.cuda.is_available() else "mps" if torch.backends.mps.is_available() else "cpu"
    try:
        torch.ones(1, device=name).item()
    except (RuntimeError, AssertionError, ImportError) as error:
        raise EvenhandError(
            f"torch cannot use the device '{name}' here. Set EVENHAND_DEVICE to cpu, or to a GPU that this machine "
            "has, such as cuda, cuda:1 or mps."
        ) from error
    return torch.device(name)


def pick_dtype(device: torch.device) -> torch.dtype:
    """Return the precision in EVENHAND_DTYPE, or else bfloat16 where the hardware has instructions for it.

    Elsewhere it is float32, which is faster than emulated bfloat16.
    """
    if name := os.environ.get("EVENHAND_DTYPE"):
        if name not in _DTYPES:
            raise unknown("EVENHAND_DTYPE", name, _DTYPES)
        return _DTYPES[name]
    if device.type == "cpu":
        return torch.bfloat16 if _cpu_has_bfloat16() else torch.float32
    if device.type == "cuda" and not torch.cuda.is_bf16_supported(including_emulation=False):
        return torch.float32  # float16 would be faster, but overflows in some models
    return torch.bfloat16


def size_setting(variable: str, default: int) -> int:
    """Return the positive whole number in an environment variable, or the default if it is unset."""
    value = os.environ.get(variable) or str(default)
    if not value.isdecimal() or int(value) < 1:
        raise EvenhandError(f"{variable} is '{value}'. Set it to a whole number of 1 or more, or leave it unset.")
    return int(value)


@contextmanager
def inference() -> Iterator[None]:
    """Run a model without gradients, and say what to do if the GPU is too small."""
    try:
        with torch.inference_mode():
            yield
    except torch.cuda.OutOfMemoryError as error:
        raise EvenhandError(
            "The GPU ran out of memory. Set EVENHAND_BATCH to a smaller number, such as 8, and run the same command."
        ) from error


def prepack_linear_layers(model: Any) -> None:
    """Lay out the weights of a bfloat16 model on a CPU for oneDNN, torch's library of CPU kernels.

    Otherwise oneDNN does that at every call, which takes half the time of a small batch.
    """
    if model.device.type != "cpu" or model.dtype != torch.bfloat16 or not _cpu_has_bfloat16():
        return
    pack_weight, linear = private_names.TORCH_PACK_WEIGHT.get(), private_names.TORCH_PACKED_LINEAR.get()
    for layer in model.modules():
        if type(layer) is torch.nn.Linear and layer.weight.dtype == torch.bfloat16:
            packed = pack_weight(layer.weight.detach(), 128)
            layer.forward = functools.partial(_packed_linear, linear, packed, layer.bias)


def _packed_linear(
    linear: Callable[..., torch.Tensor], weight: torch.Tensor, bias: torch.Tensor | None, inputs: torch.Tensor
) -> torch.Tensor:
    """Apply a linear layer whose weight is packed, by oneDNN's `linear` operator."""
    if not inputs.numel():
        return inputs.new_empty(*inputs.shape[:-1], weight.shape[0])
    return linear(inputs, weight, bias, "none", [], "")


def _cpu_has_bfloat16() -> bool:
    return bool(torch.cpu.get_capabilities().get("avx512_bf16") and torch.backends.mkldnn.is_available())
