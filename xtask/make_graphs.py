# /// script
# requires-python = ">=3.11"
# dependencies = ["onnx", "torch", "transformers"]
# ///
"""Export MiniLM's input step and one of its layers as ONNX graphs that hold no weights.

usage: make_graphs.py OUT_FOLDER

A safetensors file has weights and no graph. These graphs take the weights as inputs, under their
PyTorch names, so rten can run such a file with any vocabulary and any number of layers.
"""

import sys
from pathlib import Path

import onnx
import torch
from torch import Tensor, nn
from transformers import BertConfig, BertModel


def export(module: nn.Module, inputs: dict[str, Tensor], file: Path) -> None:
    # The exporter would take weights of equal value for one.
    for weight in module.parameters():
        nn.init.normal_(weight)
    torch.onnx.export(
        module,
        tuple(inputs.values()),
        file,
        input_names=list(inputs),
        output_names=["output"],
        dynamic_axes={name: {1: "tokens"} for name in [*inputs, "output"]},
        export_params=False,
        do_constant_folding=False,
        opset_version=17,
        dynamo=False,
    )
    model = onnx.load(file)
    for weight in model.graph.input:
        if weight.name.endswith("_embeddings.weight"):
            weight.type.tensor_type.shape.dim[0].dim_param = f"{weight.name}.rows"
    onnx.helper.strip_doc_string(model)
    onnx.save(model, file)


def main() -> None:
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    folder = Path(sys.argv[1])
    config = BertConfig(
        hidden_size=384,
        intermediate_size=1536,
        num_attention_heads=12,
        num_hidden_layers=1,
        attn_implementation="eager",
    )
    model = BertModel(config).eval()
    names = ("input_ids", "token_type_ids", "position_ids")
    ids = {name: torch.zeros(1, 5, dtype=torch.long) for name in names}
    export(model.embeddings, ids, folder / "embeddings.onnx")
    export(model.encoder.layer[0], {"hidden": torch.zeros(1, 5, 384)}, folder / "layer.onnx")


if __name__ == "__main__":
    main()
