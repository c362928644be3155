"""Between Arrow and numpy without copying, and without the import of pandas that pyarrow's own
conversions make."""

import numpy as np
import pyarrow as pa
from numpy.typing import DTypeLike


def from_numpy(values: np.ndarray) -> pa.Array:
    buffer = pa.py_buffer(np.ascontiguousarray(values))
    return pa.Array.from_buffers(pa.from_numpy_dtype(values.dtype), len(values), [None, buffer])


def to_numpy(values: pa.Array | None, dtype: DTypeLike | None = None) -> np.ndarray:
    """Integers that hold no NULL: a view of them as they are, or a copy as `dtype`."""
    if values is None or len(values) == 0:
        return np.empty(0, dtype or np.int64)
    own = f"i{values.type.byte_width}"
    view = np.frombuffer(values.buffers()[1], own, len(values) + values.offset)[values.offset :]
    return view if dtype is None else view.astype(dtype)


def text_array(texts: list[str]) -> pa.Array:
    encoded = [text.encode() for text in texts]
    starts = np.cumsum([0, *map(len, encoded)], dtype=np.int32)
    buffers = [None, pa.py_buffer(starts), pa.py_buffer(b"".join(encoded))]
    return pa.Array.from_buffers(pa.string(), len(texts), buffers)


def list_array(starts: np.ndarray, values: pa.Array) -> pa.ListArray:
    buffers = [None, pa.py_buffer(starts.astype(np.int32))]
    return pa.Array.from_buffers(pa.list_(values.type), len(starts) - 1, buffers, children=[values])


def struct_array(**fields: np.ndarray | pa.Array) -> pa.StructArray:
    arrays = [
        from_numpy(field) if isinstance(field, np.ndarray) else field for field in fields.values()
    ]
    return pa.StructArray.from_arrays(arrays, list(fields))


def field(structs: pa.ListScalar, name: str, dtype: DTypeLike) -> np.ndarray:
    """One integer field of a list of structs, which SQL gives as NULL when it is empty."""
    return to_numpy(structs.values.field(name) if structs.is_valid else None, dtype)


def flattened(lists: pa.ListScalar) -> pa.Array | None:
    """The elements of a list of lists. Its child array also holds those of other rows."""
    return lists.values.flatten() if lists.is_valid else None
