// Dimensions whose size depends on values, such as the rows that boolean_mask keeps. XLA pads them to a bound, and a
// lowering that takes the bound for the size computes with the padding.
#pragma once

#include "absl/types/span.h"
#include "tensorflow/compiler/xla/client/xla_builder.h"

namespace tensorflow {
class OpKernelContext;
}

namespace tfconda {

// Refuses an op that is about to be lowered with such an input, unless its lowering is known to be right then.
tsl::Status CheckDynamicDimensions(tensorflow::OpKernelContext* context);

// Refuses a lowered op that made a result without elements of such an input: XLA forgets that result's dynamic sizes.
tsl::Status CheckEmptyResults(tensorflow::OpKernelContext* context);

// Marks the dynamic dimensions of a new instruction as the plugins infer them. The builder alone marks some of a
// broadcast that no operand has, which the plugins refuse, and forgets those of an elementwise op's later operands.
tsl::Status InferDynamicDimensions(xla::HloOpcode opcode, absl::Span<const xla::XlaOp> operands,
                                   xla::HloInstructionProto& instruction);

// Returns `x` with its padding as part of it.
xla::XlaOp Padded(xla::XlaOp x);
// Gives `x` the dynamic sizes of `model`, which has the same bounds.
xla::XlaOp WithSizesOf(xla::XlaOp model, xla::XlaOp x);

// Prepares `x` for a reshape to `sizes`, whose bounds are `bounds`. The gradient of a broadcast sums and then reshapes,
// but it chooses the axes to sum when compiling, and so misses one whose size turns out to be 1. That is the only way
// in which a valid program reshapes to fewer elements, so the sum is made up for here.
xla::XlaOp SummedToSizes(xla::XlaOp x, absl::Span<const xla::XlaOp> sizes, absl::Span<const int64_t> bounds);

}  // namespace tfconda
