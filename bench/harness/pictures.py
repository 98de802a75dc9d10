"""Input pictures, and memory for results."""

import math
from functools import lru_cache

import cv2
import numpy as np
from numpy.typing import DTypeLike

from .common import Array, Size

PAGE = 4096


def allocate(shape: tuple[int, ...], dtype: DTypeLike, offset: int = 0) -> Array:
    """A touched array that starts `offset` bytes into a page, so that runs are alike."""
    length = math.prod(shape) * np.dtype(dtype).itemsize
    memory = np.full(length + PAGE, 0, np.uint8)
    start = (offset - memory.ctypes.data) % PAGE
    return memory[start : start + length].view(dtype).reshape(shape)


@lru_cache(maxsize=16)
def scene(size: Size, seed: int) -> Array:
    """Shading at every scale, disks with sharp edges, and grain, as dense at any size.

    Histograms, medians and Canny take a time that depends on the picture, so white noise would
    mislead.
    """
    random = np.random.default_rng(seed)
    picture: Array = np.full(size[::-1], 128, np.float32)
    for _ in range(size.pixels // 8000 + 1):
        centre = int(random.integers(size.width)), int(random.integers(size.height))
        cv2.circle(picture, centre, int(random.integers(4, 60)), random.uniform(50, 200), -1)
    for scale, strength in ((256, 20), (64, 12), (16, 7), (4, 4), (1, 2)):
        shape = size.height // scale + 2, size.width // scale + 2
        noise = random.standard_normal(shape, np.float32) * np.float32(strength)
        spread = cv2.resize(noise, None, fx=scale, fy=scale, interpolation=cv2.INTER_CUBIC)
        picture += spread[: size.height, : size.width]
    return picture.clip(0, 255).astype(np.uint8)


def picture(shape: tuple[int, ...], dtype: str) -> Array:
    """Levels from 0 to 255, or to 65535 for uint16."""
    size, result = Size(shape[1], shape[0]), allocate(shape, dtype)
    channels = result.reshape(size.height, size.width, -1)
    for k in range(channels.shape[2]):
        channels[:, :, k] = scene(size, k)
    if dtype == "uint16":
        result *= 257
    return result
