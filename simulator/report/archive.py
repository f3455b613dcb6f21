"""The page's data as one compressed stream, which `script/archive.js` opens. Each part is found by its offset."""

import base64
import json
import zlib
from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

Json = dict[str, Any]
LARGEST = 2.0**51  # doubled, it is still a whole number to a browser


class Archive:
    """`size` is the compressed size so far, in bytes."""

    def __init__(self) -> None:
        self._deflater = zlib.compressobj(1)
        self._chunks: list[bytes] = []
        self._length = self.size = 0

    def json(self, value: Any) -> Json:
        """Add a value, or a DataFrame as a list of rows."""
        if isinstance(value, pd.DataFrame):
            text = value.to_json(orient="records", double_precision=6, date_format="iso")
        else:
            text = json.dumps(value, separators=(",", ":"), allow_nan=False)
        return {"at": self._add(text.encode()), "length": len(text)}

    def table(self, columns: Mapping[str, ArrayLike], **digits: int) -> Json:
        """Add columns of numbers, each rounded to its `digits` after the point, or else to a whole number.

        A number n is stored as 2n + 1, or −2n if it is negative, and NaN as 0. A column's lowest bytes come first, then
        its next lowest, and so on: like bytes side by side compress well.
        """
        scales = [10 ** digits.get(name, 0) for name in columns]
        whole = np.rint(np.array(list(columns.values()), float) * np.c_[scales]).clip(-LARGEST, LARGEST)
        codes = np.fmax(np.abs(2 * whole + 0.5) + 0.5, 0).astype("<u8")
        widths = [(int(largest).bit_length() + 7) // 8 for largest in codes.max(axis=1, initial=0)]
        planes = codes.view(np.uint8).reshape(*codes.shape, 8).transpose(0, 2, 1)[np.arange(8) < np.c_[widths]]
        layout = list(zip(columns, widths, scales, strict=True))
        return {"at": self._add(planes.tobytes()), "rows": codes.shape[1], "columns": layout}

    def closed(self, index: Json) -> tuple[str, int]:
        """The stream in base64, and the offset of the index with which it ends."""
        start = self.json(index)["at"]
        return base64.b64encode(b"".join([*self._chunks, self._deflater.flush()])).decode(), start

    def _add(self, content: bytes) -> int:
        self._chunks.append(self._deflater.compress(content))
        self.size += len(self._chunks[-1])
        self._length += len(content)
        return self._length - len(content)
