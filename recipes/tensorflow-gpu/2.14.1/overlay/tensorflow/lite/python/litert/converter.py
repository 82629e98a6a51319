# mypy: allow-untyped-decorators
"""Gives tf.lite.TFLiteConverter's interface to a conversion through XLA's HLO and upstream's LiteRT."""

from __future__ import annotations

import functools
import logging
import os
from collections.abc import Callable, Iterable
from typing import Any

from tensorflow.lite.python.convert_phase import ConverterError
from tensorflow.lite.python.litert import any_batch, packages, quantization, signatures
from tensorflow.lite.python.litert.stablehlo import UnsupportedError
from tensorflow.python.eager.polymorphic_function.concrete_function import ConcreteFunction
from tensorflow.python.framework import dtypes
from tensorflow.python.saved_model import load
from tensorflow.python.util.tf_export import tf_export

_DEFAULT_KEY = "serving_default"
_INT8, _INT16 = "TFLITE_BUILTINS_INT8", "EXPERIMENTAL_TFLITE_BUILTINS_ACTIVATIONS_INT16_WEIGHTS_INT8"
# These only allow something that a result never holds, so each value is honoured.
_PERMISSIONS = {
    "allow_custom_ops": False,
    "experimental_enable_resource_variables": True,
    "exclude_conversion_metadata": False,
    "_experimental_lower_tensor_list_ops": True,
}
_FIXED = {
    "experimental_new_converter": True,
    "experimental_new_quantizer": True,
    "experimental_new_dynamic_range_quantizer": True,
    "unfold_batchmatmul": False,
    "legalize_custom_tensor_list_ops": False,
}


def _refuse(setting: str, reason: str = "this converter does not have that") -> ValueError:
    return ValueError(f"Cannot honour {setting}: {reason}. Upstream's tensorflow-cpu can convert a SavedModel with it.")


@tf_export("lite.TFLiteConverter", v1=[])
class TFLiteConverter:
    """Converts a model to LiteRT's format. Make one with a `from_` method, set its attributes, and call `convert`."""

    def __init__(self, functions: Callable[[], dict[str, Any]], owner: Any = None) -> None:
        from tensorflow.lite.python.lite import TargetSpec  # which imports this module

        self._functions, self._owner = functions, owner
        self.optimizations: Any = set()
        self.representative_dataset: Any = None
        self.target_spec = TargetSpec()
        self.inference_input_type = self.inference_output_type = dtypes.float32
        self._experimental_disable_per_channel = False
        vars(self).update(_PERMISSIONS | _FIXED)

    @classmethod
    def from_keras_model(cls, model: Any) -> TFLiteConverter:
        return cls(lambda: {_DEFAULT_KEY: signatures.of_keras_model(model)})

    @classmethod
    def from_saved_model(
        cls, saved_model_dir: str, signature_keys: Iterable[str] | None = None, tags: Iterable[str] | None = None
    ) -> TFLiteConverter:
        loaded = load.load(os.fspath(saved_model_dir), tags or {"serve"})
        keys = list(signature_keys or loaded.signatures)
        # Keras 3 exports one function under two keys.
        if not signature_keys and set(keys) == {"serve", _DEFAULT_KEY}:
            keys = [_DEFAULT_KEY]
        if not keys or set(keys) - set(loaded.signatures):
            raise ValueError(f"Choose among the SavedModel's signatures, which are {list(loaded.signatures)}.")
        return cls(lambda: {key: loaded.signatures[key] for key in keys}, loaded)

    @classmethod
    def from_concrete_functions(cls, funcs: list[Any], trackable_obj: Any = None) -> TFLiteConverter:
        if not funcs or not all(isinstance(each, ConcreteFunction) for each in funcs):
            raise ValueError("This takes a list of ConcreteFunction. Call get_concrete_function on each tf.function.")
        named = {_DEFAULT_KEY: funcs[0]} if len(funcs) == 1 else {each.graph.name: each for each in funcs}
        if len(named) < len(funcs):
            raise ValueError("Each function needs a name of its own, which becomes its signature's key.")
        return cls(lambda: named, trackable_obj)

    def convert(self) -> bytes:
        """Return the model's flatbuffer, or raise ConverterError if LiteRT cannot compute it."""
        quantize = self._quantization()
        try:
            functions = [signatures.Signature(key, each) for key, each in self._functions().items()]
            for_batch = functools.partial(signatures.flatbuffer, functions)
            model, is_whole = (
                any_batch.convert(for_batch) if any(each.has_batch for each in functions) else (for_batch(1), True)
            )
        except UnsupportedError as error:
            raise ConverterError(f"LiteRT cannot take {', in '.join(error.args)}.") from None
        if not is_whole:
            logging.getLogger("tensorflow").warning(
                "This model needs a fixed batch size, which is now 1. For another, give it in the input's shape."
            )
        model = quantize(model, {each.key: list(each.inputs) for each in functions})
        try:
            packages.module("ai_edge_litert.interpreter").Interpreter(model_content=model).allocate_tensors()
        except (RuntimeError, ValueError) as error:
            raise ConverterError(f"LiteRT's interpreter cannot run the converted model: {error}") from None
        return model

    def _check_settings(self) -> None:
        fresh = TFLiteConverter(dict)
        for name, value in vars(self).items():
            if name not in vars(fresh) or value != _FIXED.get(name, value):
                raise _refuse(f"{name} = {value!r}")
        for name, value in vars(self.target_spec).items():
            if name not in ("supported_ops", "supported_types") and value:
                raise _refuse(f"target_spec.{name}")
        for each in self.optimizations:
            if getattr(each, "name", "") not in ("DEFAULT", "OPTIMIZE_FOR_SIZE", "OPTIMIZE_FOR_LATENCY"):
                raise _refuse(f"the optimization {each}")

    def _quantization(self) -> Callable[[bytes, dict[str, list[str]]], bytes]:
        """Check the settings, and return what they do to a model with these inputs."""
        self._check_settings()
        op_sets = {each.name for each in self.target_spec.supported_ops}
        types = {dtypes.as_dtype(each).name for each in self.target_spec.supported_types} - {"float32"}
        ends = {"INPUT": self.inference_input_type, "OUTPUT": self.inference_output_type}
        ends = {end: dtypes.as_dtype(dtype).name for end, dtype in ends.items()}
        if op_sets - {"TFLITE_BUILTINS", "SELECT_TF_OPS", _INT8, _INT16} or op_sets <= {"SELECT_TF_OPS"}:
            raise _refuse(f"supported_ops = {sorted(op_sets)}", "it writes LiteRT's own ops alone")
        if types not in (set(), {"float16"}, {"int8"}):
            raise _refuse(f"supported_types = {sorted(types)}")
        wants_integers, per_channel = (
            bool(op_sets & {_INT8, _INT16} or "int8" in types),
            not self._experimental_disable_per_channel,
        )
        if wants_integers and (self.representative_dataset is None or "float16" in types):
            raise ValueError("Integer quantization needs a representative_dataset, and no float16 in supported_types.")
        is_calibrated = wants_integers or (
            self.optimizations and self.representative_dataset and "float16" not in types
        )
        allowed = ["float32", *(() if not is_calibrated else ["int16"] if _INT16 in op_sets else ["int8", "uint8"])]
        if set(ends.values()) - set(allowed):
            raise ValueError(
                f"With these settings, inference_input_type and inference_output_type must be among {allowed}."
            )

        def quantize(model: bytes, inputs: dict[str, list[str]]) -> bytes:
            if not is_calibrated:
                if not self.optimizations:
                    return model
                return (
                    quantization.with_float16_weights(model)
                    if types
                    else quantization.with_int8_weights(model, per_channel)
                )
            samples = getattr(self.representative_dataset, "input_gen", self.representative_dataset)()
            floats, unsigned = ([end for end in ends if ends[end] == name] for name in ("float32", "uint8"))
            bits = 16 if _INT16 in op_sets else 8
            model = quantization.with_integer_activations(model, samples, inputs, bits, per_channel, floats)
            if wants_integers and "TFLITE_BUILTINS" not in op_sets and (left := quantization.float_ops(model)):
                raise ConverterError(
                    f"These ops have no integer form: {', '.join(sorted(left))}. "
                    "Add OpsSet.TFLITE_BUILTINS to supported_ops to leave them in float32."
                )
            return quantization.with_unsigned_ends(model, unsigned) if unsigned else model

        return quantize
