"""A model's weights as an 8-bit ONNX graph, which is made once and then kept."""

import hashlib
import tempfile
from pathlib import Path
from typing import Any

import numpy as np
from filelock import FileLock

from classifier.semantic.files import ALREADY_QUANTISED

OPSET = 17
IR_VERSION = 8
# ONNX Runtime's own operators, each of which does a whole step of a transformer.
FUSED = "com.microsoft"


def quantised_graph(weights: Path, config: dict[str, Any], store: Path) -> Path:
    """The file to run for these weights. If it has to be made, that takes some seconds and it is kept in `store`."""
    if weights.match(ALREADY_QUANTISED):
        return weights
    found = weights.stat()
    identity = f"{weights.resolve()} {found.st_size} {found.st_mtime_ns}"
    graph = store / f"{hashlib.blake2b(identity.encode(), digest_size=8).hexdigest()}.onnx"
    if not graph.exists():
        store.mkdir(parents=True, exist_ok=True)
        with FileLock(graph.with_suffix(".lock")):
            if not graph.exists():
                _quantise(weights, config, graph)
    return graph


def _quantise(weights: Path, config: dict[str, Any], graph: Path) -> None:
    import onnx
    from onnxruntime.quantization import quantize_dynamic
    from onnxruntime.quantization.quant_utils import add_pre_process_metadata

    model = onnx.load(weights) if weights.suffix == ".onnx" else BertGraph(weights, config).model()
    # Without this mark the library prints advice on a step that these graphs do not need.
    add_pre_process_metadata(model)
    with tempfile.TemporaryDirectory(dir=graph.parent) as scratch:
        unfinished = Path(scratch) / graph.name
        quantize_dynamic(
            model,
            unfinished,
            op_types_to_quantize=["MatMul"],
            per_channel=True,
            # With the full range of weights, sums overflow on processors that lack the VNNI instructions.
            reduce_range=True,
            extra_options={"DefaultTensorType": onnx.TensorProto.FLOAT},
        )
        unfinished.replace(graph)


class BertGraph:
    """Describes a BERT encoder to ONNX, in the place of PyTorch's exporter. Methods return their output's name."""

    def __init__(self, file: Path, config: dict[str, Any]) -> None:
        from safetensors.numpy import load_file

        self.config = config
        self.weights = {name.removeprefix("bert."): array for name, array in load_file(file).items()}
        self.nodes: list[Any] = []
        self.constants: list[Any] = []

    def model(self) -> Any:
        """It takes one text without padding, and gives a row for each token."""
        from onnx import TensorProto, helper

        states = self._embeddings()
        for number in range(self.config["num_hidden_layers"]):
            states = self._layer(f"encoder.layer.{number}", states)
        inputs = [
            helper.make_tensor_value_info(name, TensorProto.INT64, [1, "tokens"])
            for name in ("input_ids", "position_ids")
        ]
        output = helper.make_tensor_value_info(states, TensorProto.FLOAT, [1, "tokens", self.config["hidden_size"]])
        graph = helper.make_graph(self.nodes, "bert", inputs, [output], self.constants)
        self.constants.clear()
        opsets = [helper.make_opsetid("", OPSET), helper.make_opsetid(FUSED, 1)]
        return helper.make_model(graph, opset_imports=opsets, ir_version=IR_VERSION)

    def _embeddings(self) -> str:
        first_segment = self.weights["embeddings.token_type_embeddings.weight"][0]
        table = self._constant(self.weights["embeddings.position_embeddings.weight"] + first_segment)
        return self._normalised_sum("embeddings", self._words(), self._node("Gather", table, "position_ids"))

    def _words(self) -> str:
        """The table of tokens is most of the model. Quantised here, it takes far less memory than in the library."""
        from onnx import TensorProto

        table = np.asarray(self.weights.pop("embeddings.word_embeddings.weight"), np.float32)
        scales = abs(table).max(axis=1, keepdims=True).clip(1e-9) / np.iinfo(np.int8).max
        table /= scales
        rows = self._node("Gather", self._constant(table.round(out=table), np.int8), "input_ids")
        row_scales = self._node("Gather", self._constant(scales), "input_ids")
        return self._node("Mul", self._node("Cast", rows, to=TensorProto.FLOAT), row_scales)

    def _layer(self, name: str, states: str) -> str:
        attended = self._linear(f"{name}.attention.output.dense", self._attention(f"{name}.attention.self", states))
        states = self._normalised_sum(f"{name}.attention.output", attended, states)
        widened = self._node("Gelu", self._linear(f"{name}.intermediate.dense", states), domain=FUSED)
        return self._normalised_sum(f"{name}.output", self._linear(f"{name}.output.dense", widened), states)

    def _attention(self, name: str, states: str) -> str:
        parts = [self._linear(f"{name}.{part}", states) for part in ("query", "key", "value")]
        return self._node("MultiHeadAttention", *parts, domain=FUSED, num_heads=self.config["num_attention_heads"])

    def _linear(self, name: str, states: str) -> str:
        product = self._node("MatMul", states, self._constant(self.weights[f"{name}.weight"].T))
        return self._node("Add", product, self._weight(f"{name}.bias"))

    def _normalised_sum(self, name: str, left: str, right: str) -> str:
        scale, shift = self._weight(f"{name}.LayerNorm.weight"), self._weight(f"{name}.LayerNorm.bias")
        total = self._node("Add", left, right)
        return self._node("LayerNormalization", total, scale, shift, epsilon=self.config["layer_norm_eps"])

    def _node(self, operator: str, *inputs: str, **attributes: Any) -> str:
        from onnx import helper

        name = f"{operator}{len(self.nodes)}"
        self.nodes.append(helper.make_node(operator, inputs, [name], name=name, **attributes))
        return name

    def _weight(self, name: str) -> str:
        return self._constant(self.weights.pop(name))

    def _constant(self, array: np.ndarray, kind: type = np.float32) -> str:
        from onnx import numpy_helper

        name = f"constant{len(self.constants)}"
        self.constants.append(numpy_helper.from_array(np.asarray(array, kind), name))
        return name
