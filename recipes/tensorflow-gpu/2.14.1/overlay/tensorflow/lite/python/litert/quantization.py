"""Quantizes a converted model with upstream's ai-edge-quantizer."""

from __future__ import annotations

import warnings
from collections.abc import Iterable
from typing import Any

import numpy as np
from tensorflow.lite.python.litert import packages

# A score below the first is masked. One that is lower by the second has no weight in 8 or 16 bits.
_MASKING, _MARGIN = -1e8, 12


def _quantizer(model: bytes) -> Any:
    return packages.module("ai_edge_quantizer.quantizer").Quantizer(bytearray(model))


def _result(quantizer: Any, calibration: Any = None) -> bytes:
    return bytes(
        quantizer.quantize(calibration, enable_progress_bar=False, enable_progress_report=False).quantized_model
    )


def _granularity(per_channel: bool) -> Any:
    return packages.module("ai_edge_quantizer.qtyping").QuantGranularity["CHANNELWISE" if per_channel else "TENSORWISE"]


def with_int8_weights(model: bytes, per_channel: bool) -> bytes:
    quantizer = _quantizer(model)
    [rule] = packages.module("ai_edge_quantizer.recipe").dynamic_legacy_wi8_afp32()
    rule["op_config"]["weight_tensor_config"]["granularity"] = _granularity(per_channel).value
    quantizer.load_quantization_recipe([rule])
    return _result(quantizer)


def with_float16_weights(model: bytes) -> bytes:
    quantizer = _quantizer(model)
    quantizer.add_weight_only_config(".*", "*", 16, algorithm_key="float_casting")
    return _result(quantizer)


def _by_signature(samples: Iterable[Any], inputs: dict[str, list[str]]) -> dict[str, list[dict[str, Any]]]:
    """Sort samples of each form that a representative dataset may give."""
    data: dict[str, list[dict[str, Any]]] = {}
    for sample in samples:
        key, values = (
            sample if isinstance(sample, tuple) and isinstance(sample[0], str) else (next(iter(inputs)), sample)
        )
        if isinstance(values, list | tuple) and len(values) == len(inputs.get(key, ())):
            values = dict(zip(inputs[key], values, strict=True))
        if key not in inputs or not isinstance(values, dict) or set(values) != set(inputs[key]):
            raise ValueError(
                f"Each sample of representative_dataset must be a list or a dict of the inputs, which are {inputs}."
            )
        data.setdefault(key, []).append({name: np.asarray(value) for name, value in values.items()})
    if missing := set(inputs) - set(data):
        raise ValueError(f"representative_dataset has no sample for the signature {min(missing)}.")
    return data


def _with_modest_masks(model: bytes, ranges: dict[str, Any]) -> bytes | None:
    """Shrink the huge numbers that mask a softmax, beside which all others would round to one value. None has none."""
    parsed, scores = packages.parsed(model), [0.0]
    for graph in parsed.subgraphs:
        found = [ranges.get(tensor.name.decode()) or {"min": 0, "max": 0} for tensor in graph.tensors]
        is_masked = [np.min(each["min"]) <= _MASKING for each in found]
        for op in graph.operators:
            if is_masked[op.outputs[0]]:
                plain = [found[index] for index in op.inputs if index >= 0 and not is_masked[index]]
                scores += [float(np.max(each[end])) for each in plain for end in ("min", "max")]
    if len(scores) == 1:
        return None
    for tensor in (tensor for graph in parsed.subgraphs for tensor in graph.tensors):
        buffer = parsed.buffers[tensor.buffer]
        if tensor.type == packages.schema().TensorType.FLOAT32 and buffer.data is not None:
            values = np.frombuffer(bytes(buffer.data), "float32")
            buffer.data = np.where(values <= _MASKING, np.float32(min(scores) - max(scores) - _MARGIN), values).view(
                "uint8"
            )
    return packages.serialized(parsed)


def with_integer_activations(
    model: bytes,
    samples: Iterable[Any],
    inputs: dict[str, list[str]],
    bits: int,
    per_channel: bool,
    float_ends: list[str],
) -> bytes:
    """Quantize each op that can be. `float_ends` names those of INPUT and OUTPUT that stay float32."""
    data = _by_signature(samples, inputs)

    def calibrated(model: bytes) -> tuple[Any, dict[str, Any]]:
        quantizer = _quantizer(model)
        quantizer.add_static_config(".*", "*", bits, 8, _granularity(per_channel))
        for end in float_ends:
            quantizer.update_quantization_recipe(".*", end, algorithm_key="no_quantize")
        # A range covers all samples, as TensorFlow's does. The default would be a moving average.
        widen = packages.module("ai_edge_quantizer.utils.qsv_utils").min_max_update
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", ".*experimental_preserve_all_tensors")
            calibrator = packages.module("ai_edge_quantizer.calibrator").Calibrator(model, 1, qsv_update_func=widen)
            calibrator.calibrate(data, quantizer._recipe_manager)
        return quantizer, calibrator.get_model_qsvs()

    quantizer, ranges = calibrated(model)
    if modest := _with_modest_masks(model, ranges):
        quantizer, ranges = calibrated(modest)
    return _result(quantizer, ranges)


def float_ops(model: bytes) -> set[str]:
    """Return the names of the ops that compute in float32."""
    parsed, float32 = packages.parsed(model), packages.schema().TensorType.FLOAT32
    return {
        packages.op_name(parsed, op)
        for graph in parsed.subgraphs
        for op in graph.operators
        if any(graph.tensors[index].type == float32 for index in (*op.inputs, *op.outputs) if index >= 0)
    } - {"QUANTIZE", "DEQUANTIZE"}


def with_unsigned_ends(model: bytes, ends: list[str]) -> bytes:
    """Put a conversion between uint8 and int8 at each INPUT or OUTPUT that is int8."""
    schema, parsed = packages.schema(), packages.parsed(model)
    code = schema.OperatorCodeT()
    code.builtinCode = code.deprecatedBuiltinCode = schema.BuiltinOperator.QUANTIZE
    parsed.operatorCodes.append(code)
    for signature in parsed.signatureDefs:
        graph = parsed.subgraphs[signature.subgraphIndex]
        for field in (f"{end.lower()}s" for end in ends):
            for entry in getattr(signature, field):
                old, new = entry.tensorIndex, len(graph.tensors)
                signed, unsigned, op = graph.tensors[old], schema.TensorT(), schema.OperatorT()
                if signed.type != schema.TensorType.INT8:
                    continue
                unsigned.name, signed.name = signed.name, signed.name + b"_int8"
                unsigned.type, unsigned.shape, unsigned.shapeSignature = (
                    schema.TensorType.UINT8,
                    signed.shape,
                    signed.shapeSignature,
                )
                unsigned.quantization = schema.QuantizationParametersT()
                unsigned.quantization.scale = signed.quantization.scale
                unsigned.quantization.zeroPoint = np.add(signed.quantization.zeroPoint, 128)
                graph.tensors.append(unsigned)
                op.opcodeIndex = len(parsed.operatorCodes) - 1
                op.inputs, op.outputs = ([new], [old]) if field == "inputs" else ([old], [new])
                graph.operators.insert(0 if field == "inputs" else len(graph.operators), op)
                entry.tensorIndex = new
                setattr(graph, field, [new if each == old else each for each in getattr(graph, field)])
    return packages.serialized(parsed)
