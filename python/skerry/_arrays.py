"""Checks users' arrays, and copies them into the form that the extension takes."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from skerry._errors import Error

Floats = NDArray[np.float32]
Dimensions = tuple[int | None, ...]  # None stands for any length.
Index = tuple[int, ...]


def _spelt(shape: Dimensions) -> str:
    return str(shape).replace("None", "n")


def as_array(name: str, value: ArrayLike, kinds: str, wanted: str) -> NDArray[Any]:
    """The value as an array whose type is of one of NumPy's `kinds`."""
    try:
        array = np.asarray(value)
    except ValueError:
        raise Error(f"{name}: must be an array, with rows of one length") from None
    if array.dtype.kind not in kinds and array.size > 0:
        raise TypeError(f"{name}: must hold {wanted}, not {array.dtype}")
    return array


def check_shape(name: str, array: NDArray[Any], *shapes: Dimensions) -> None:
    def fits(shape: Dimensions) -> bool:
        pairs = zip(shape, array.shape, strict=False)
        return len(shape) == array.ndim and all(want in (None, got) for want, got in pairs)

    if not any(map(fits, shapes)):
        wanted = " or ".join(dict.fromkeys(map(_spelt, shapes)))
        raise Error(f"{name}: must have the shape {wanted}, not {array.shape}")


def check_range(
    array: NDArray[Any], low: ArrayLike, high: ArrayLike, place: Callable[[Index], str]
) -> None:
    """Refuses NaN too. `place` names the entry at an index."""
    sound = (array >= np.asarray(low)) & (array <= np.asarray(high))
    if sound.all():
        return
    index = tuple(int(i) for i in np.argwhere(~sound)[0])
    least, most = (np.broadcast_to(bound, array.shape)[index] for bound in (low, high))
    raise Error(f"{place(index)}: must be from {least:g} to {most:g}, not {array[index]:g}")


def floats(name: str, value: ArrayLike, shape: Dimensions) -> Floats:
    """The engine judges the numbers."""
    array = as_array(name, value, "fiu", "real numbers")
    check_shape(name, array, shape)
    with np.errstate(over="ignore"):
        return np.array(array, np.float32, order="C")


def integers(
    name: str, value: ArrayLike, shape: Dimensions, dtype: type[np.integer[Any]] = np.uint32
) -> NDArray[Any]:
    array = as_array(name, value, "iu", "integers")
    check_shape(name, array, shape)
    check_range(array, 0, np.iinfo(dtype).max, lambda index: f"{name}{list(index)}")
    return np.array(array, dtype, order="C")


def frozen(array: NDArray[Any]) -> NDArray[Any]:
    """A view that cannot be written, since writing to it would change nothing."""
    view = array.view()
    view.flags.writeable = False
    return view
