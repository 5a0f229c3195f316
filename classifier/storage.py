"""Models as one .npz file of arrays and JSON. A pickle would run code on loading and break on upgrades."""

import dataclasses
import json
import zipfile
from typing import Any, BinaryIO, ClassVar

import numpy as np
from scipy.sparse import csr_array

from classifier.choices import MODEL_FORMAT
from classifier.corpus import UnreadableModel
from classifier.messages import gettext


class Stored:
    """A dataclass that can be saved.

    Its fields hold arrays, `csr_array`s, other `Stored`s, JSON scalars, and tuples, lists or string-keyed dicts of
    these. Only subclasses can be named by a file, so their names must differ.
    """

    kinds: ClassVar[dict[str, type]] = {}

    def __init_subclass__(cls) -> None:
        Stored.kinds[cls.__name__] = cls


def write(stored: Stored, file: BinaryIO) -> None:
    arrays: dict[str, Any] = {}

    def describe(value: Any) -> Any:
        match value:
            case np.ndarray():
                name = f"array{len(arrays)}"
                arrays[name] = value
                return {"array": name}
            case np.generic():
                return value.item()
            case csr_array():
                return {"sparse": describe([value.data, value.indices, value.indptr]), "shape": describe(value.shape)}
            case Stored() if dataclasses.is_dataclass(value):
                fields = {field.name: getattr(value, field.name) for field in dataclasses.fields(value)}
                return {"kind": type(value).__name__, "fields": describe(fields)}
            case dict():
                return {"dict": {key: describe(item) for key, item in value.items()}}
            case tuple():
                return {"tuple": [describe(item) for item in value]}
            case list():
                return [describe(item) for item in value]
        return value

    outline = json.dumps({"format": MODEL_FORMAT, "content": describe(stored)})
    np.savez(file, outline=np.frombuffer(outline.encode(), np.uint8), allow_pickle=False, **arrays)


def read(file: BinaryIO) -> Any:
    def build(value: Any) -> Any:
        match value:
            case {"array": name}:
                return arrays[name]
            case {"sparse": parts, "shape": shape}:
                return csr_array(tuple(build(parts)), shape=build(shape))
            case {"kind": kind, "fields": fields}:
                return Stored.kinds[kind](**build(fields))
            case {"dict": items}:
                return {key: build(item) for key, item in items.items()}
            case {"tuple": items}:
                return tuple(build(items))
            case list():
                return [build(item) for item in value]
        return value

    try:
        with np.load(file, allow_pickle=False) as arrays:
            outline = json.loads(arrays["outline"].tobytes())
            if outline["format"] == MODEL_FORMAT:
                return build(outline["content"])
    except (zipfile.BadZipFile, EOFError, KeyError, TypeError, ValueError) as fault:
        raise UnreadableModel(gettext("The model's file is damaged. Train the index again.")) from fault
    raise UnreadableModel(gettext("The model was saved by another version of the program. Train the index again."))
