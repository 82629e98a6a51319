"""Takes the functions to convert from each kind of source, and converts them for one batch size."""

from __future__ import annotations

import contextlib
import importlib
from collections.abc import Iterator
from typing import Any

from tensorflow.compiler.xla.service import hlo_pb2
from tensorflow.lite.python.litert import from_hlo, gelus, packages
from tensorflow.lite.python.litert.stablehlo import UnsupportedError
from tensorflow.python.eager import def_function
from tensorflow.python.framework import convert_to_constants, dtypes, ops, tensor_spec
from tensorflow.python.util import nest

_WRITES = ("Assign", "ResourceScatter", "ResourceApply", "ResourceStridedSliceAssign")


class Signature:
    """One function of the model, with its variables as constants."""

    def __init__(self, key: str, function: Any) -> None:
        definition = function.graph.as_graph_def()
        nodes = [*definition.node, *(node for each in definition.library.function for node in each.node_def)]
        if any(node.op.startswith("CudnnRNN") for node in nodes):
            raise UnsupportedError("cuDNN's recurrent op. Give the layer use_cudnn=False, or use from_keras_model")
        if any(node.op.startswith(_WRITES) for node in nodes):
            raise UnsupportedError("an update of a variable. Pass the state in and out instead")
        self.key = key
        frozen = convert_to_constants.convert_variables_to_constants_v2(function, lower_control_flow=False)
        if any(each.dtype == dtypes.resource for each in frozen.inputs):
            raise UnsupportedError("a resource, such as a lookup table")
        self._frozen = gelus.marked(frozen)
        self.inputs = {each.op.name: each for each in frozen.inputs}
        results = function.structured_outputs
        is_named = isinstance(results, dict) and not any(map(nest.is_nested, results.values()))
        self.outputs = (
            sorted(results) if is_named else [f"output_{index}" for index in range(len(self._frozen.outputs))]
        )
        for name, each in self.inputs.items():
            if each.shape.rank is None or None in each.shape.as_list()[1:]:
                raise UnsupportedError(f"the input {name} of shape {each.shape}. Fix each size but the first")

    @property
    def has_batch(self) -> bool:
        return any(None in each.shape.as_list() for each in self.inputs.values())

    def hlo(self, batch: int) -> Any:
        specs = [
            tensor_spec.TensorSpec([batch if size is None else size for size in each.shape], each.dtype)
            for each in self.inputs.values()
        ]
        call = def_function.function(lambda *inputs: self._frozen(*inputs), jit_compile=True, autograph=False)
        with ops.device("CPU:0"):
            try:
                text = call.experimental_get_compiler_ir(*specs)(stage="hlo_serialized", device_name="/device:CPU:0")
            except ValueError as error:
                raise UnsupportedError(f"what XLA does not compile. {str(error)[:1000]}") from None
        return hlo_pb2.HloModuleProto.FromString(text)


@contextlib.contextmanager
def without_cudnn(model: Any) -> Iterator[None]:
    """Make a Keras model's recurrent layers trace their plain loops, also on a machine with a GPU."""
    settings = [(layer, layer.use_cudnn) for layer in model._flatten_layers() if hasattr(layer, "use_cudnn")]
    try:
        for layer, _ in settings:
            layer.use_cudnn = False
        yield
    finally:
        for layer, setting in settings:
            layer.use_cudnn = setting


def of_keras_model(model: Any) -> Any:
    """Return the concrete function of a Keras 2 or Keras 3 model at inference."""
    if hasattr(model, "save_spec"):
        args, kwargs = model.save_spec() or ((), {})
    else:
        export = importlib.import_module("keras.src.export.export_utils")
        args, kwargs = nest.map_structure(export.make_tf_tensor_spec, export.get_input_signature(model)), {}
    if not args and not kwargs:
        raise ValueError("The model's inputs are not known. Call it once before converting it.")
    with without_cudnn(model):
        call = def_function.function(lambda *inputs, **named: model(*inputs, **named, training=False))
        return call.get_concrete_function(*args, **kwargs)


def flatbuffer(signatures: list[Signature], batch: int) -> bytes:
    api, ir = packages.module("litert_converter.converter_api_ext"), packages.module("litert_converter.mlir.ir")
    names = ["main"] if len(signatures) == 1 else [f"signature_{index}" for index in range(len(signatures))]
    text = "\n".join(
        from_hlo.function_text(name, each.hlo(batch)) for name, each in zip(names, signatures, strict=True)
    )
    with ir.Context() as context, ir.Location.unknown():
        api.prepare_mlir_context(context)
        module = ir.Module.parse(text)
        for function, each in zip(module.body.operations, signatures, strict=True):
            api.set_signature(function.operation, each.key, list(each.inputs), each.outputs)
        settings = api.ConvertToTFLConfig()
        # These would narrow int64 and change infinities.
        settings.enable_x64, settings.canonicalizing_inf_as_min_max_float = True, False
        api.run_convert_to_tfl_passes(
            module, packages.module("litert_converter.mlir.passmanager").PassManager(), settings
        )
        return bytes(api.export_flatbuffer_to_bytes(module.operation))
