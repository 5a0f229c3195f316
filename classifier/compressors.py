"""Sizes of compressed text, which stand in for Kolmogorov complexity."""

import zlib
from collections.abc import Sequence
from typing import Protocol

import zstandard

GZIP_FORMAT = 31


class Compressor(Protocol):
    """Holds state, so threads cannot share one."""

    # How many bytes back it can find a repetition.
    window: int

    def size(self, text: bytes) -> int: ...

    def sizes_after(self, known: bytes, texts: Sequence[bytes]) -> list[int]:
        """The size of each text, compressed with `known` as its dictionary. `known` is read only once."""


class Gzip:
    window = 32_768

    def size(self, text: bytes) -> int:
        return len(zlib.compress(text, wbits=GZIP_FORMAT))

    def sizes_after(self, known: bytes, texts: Sequence[bytes]) -> list[int]:
        primed = zlib.compressobj(zdict=known)
        return [len((stream := primed.copy()).compress(text) + stream.flush()) for text in texts]


class Zstd:
    window = 4_194_304
    level = 6

    def __init__(self) -> None:
        self._plain = zstandard.ZstdCompressor(self.level)

    def size(self, text: bytes) -> int:
        return len(self._plain.compress(text))

    def sizes_after(self, known: bytes, texts: Sequence[bytes]) -> list[int]:
        # A level's own tables are too small to remember a long dictionary, so they are sized to it.
        bits = max(len(known).bit_length(), 12)
        settings = zstandard.ZstdCompressionParameters.from_level(
            self.level, window_log=bits + 1, hash_log=bits, chain_log=bits, min_match=5
        )
        dictionary = zstandard.ZstdCompressionDict(known, dict_type=zstandard.DICT_TYPE_RAWCONTENT)
        dictionary.precompute_compress(compression_params=settings)
        primed = zstandard.ZstdCompressor(dict_data=dictionary, compression_params=settings)
        return [len(primed.compress(text)) for text in texts]


def compressor_named(name: str) -> Compressor:
    return Gzip() if name == "gzip" else Zstd()
