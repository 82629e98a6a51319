#include "tfconda/xla/lowerings/dynamic_dimensions.h"

#include <set>

#include "absl/container/flat_hash_set.h"
#include "absl/strings/str_split.h"
#include "tensorflow/compiler/tf2xla/literal_util.h"
#include "tensorflow/compiler/tf2xla/xla_expression.h"
#include "tensorflow/compiler/tf2xla/xla_op_kernel.h"
#include "tensorflow/compiler/xla/client/lib/arithmetic.h"
#include "tensorflow/compiler/xla/client/lib/constants.h"
#include "tensorflow/compiler/xla/hlo/ir/hlo_instruction.h"
#include "tensorflow/core/util/strided_slice_op.h"

namespace tfconda {
namespace {

namespace tf = tensorflow;

// test_xla_dynamic_shapes.py compares the ops of these three lists with the ordinary kernels.
constexpr char kBroadcasting[] =
    "Add AddV2 Atan2 BitwiseAnd BitwiseOr BitwiseXor Complex Div DivNoNan Equal FloorDiv FloorMod Greater GreaterEqual "
    "Less LessEqual LogicalAnd LogicalOr Maximum Minimum Mul MulNoNan NotEqual Pow RealDiv SelectV2 SquaredDifference "
    "Sub Xdivy Xlog1py Xlogy";
constexpr char kAlongAnyAxis[] =
    // Each element by itself.
    "Abs AddN Atan Cast Ceil CheckNumerics ComplexAbs Cos Elu EluGrad Erf Exp Expm1 FakeQuantWithMinMaxArgs Floor Imag "
    "Inv IsFinite IsInf IsNan LeakyRelu LeakyReluGrad Lgamma Log Log1p LogicalNot Neg OnesLike Real Reciprocal "
    "ReciprocalGrad Relu Relu6 Relu6Grad ReluGrad Round Rsqrt RsqrtGrad Select Selu SeluGrad Sigmoid SigmoidGrad Sign "
    "Sin Softplus SoftplusGrad Sqrt SqrtGrad Square Tanh TanhGrad XlaReducePrecision ZerosLike "
    // Passing on, and shapes.
    "Assert Case EnsureShape ExpandDims Identity IdentityN If PreventGradient Rank Reshape Shape ShapeN Size Snapshot "
    "Squeeze StatelessCase StatelessIf StatelessWhile StopGradient Transpose While XlaRemoveDynamicDimensionSize "
    "XlaSetDynamicDimensionSize _Retval "
    // Sums and products.
    "All Any ArgMax ArgMin BatchMatMulV2 BiasAdd BiasAddGrad Einsum L2Loss LogSoftmax MatMul Max Mean Min Prod Softmax "
    "Sum "
    // Parts.
    "BroadcastTo ConcatV2 GatherNd GatherV2 MatrixBandPart OneHot Pack Pad RandomShuffle ResourceGather "
    "ResourceScatterAdd ResourceScatterSub ResourceScatterUpdate ReverseV2 ScatterNd Slice Split SplitV StridedSlice "
    "StridedSliceGrad TensorScatterAdd TensorScatterUpdate Tile Unpack UnsortedSegmentSum Where";
// These are right where the first of several dimensions alone is dynamic.
constexpr char kAlongRows[] =
    "AvgPool Conv2D Conv2DBackpropFilter Conv2DBackpropInput MaxPool MaxPoolGrad ResizeBilinear ResizeBilinearGrad "
    "ResizeNearestNeighbor SoftmaxCrossEntropyWithLogits SparseSoftmaxCrossEntropyWithLogits TopKV2";

using OpNames = absl::flat_hash_set<absl::string_view>;

OpNames* NewOpNames(absl::string_view names) { return new OpNames(absl::StrSplit(names, ' ')); }

// A dynamic size that meets a fixed one is most likely 1, and XLA would not broadcast it.
bool MixesDynamicAndFixed(const std::vector<xla::Shape>& shapes) {
  std::set<int64_t> dynamic, fixed;
  for (const xla::Shape& shape : shapes) {
    for (int64_t axis = 0; axis < shape.rank(); ++axis) {
      if (shape.is_dynamic_dimension(axis)) {
        dynamic.insert(shape.rank() - axis);
      } else if (shape.dimensions(axis) != 1) {
        fixed.insert(shape.rank() - axis);
      }
    }
  }
  return absl::c_any_of(dynamic, [&](int64_t axis) { return fixed.count(axis); });
}

// The builder takes a dimension with the bound 1 for a fixed one when it reshapes or broadcasts, though it may be empty.
bool HasDynamicBoundOfOne(const xla::Shape& shape) {
  for (int64_t axis = 0; axis < shape.rank(); ++axis) {
    if (shape.is_dynamic_dimension(axis) && shape.dimensions(axis) == 1) return true;
  }
  return false;
}

bool HasDynamicRowsAlone(const std::vector<xla::Shape>& shapes) {
  bool has_rows = false;
  for (const xla::Shape& shape : shapes) {
    if (shape.is_static()) continue;
    if (absl::c_linear_search(shape.dynamic_dimensions().subspan(1), true)) return false;
    has_rows |= shape.rank() > 1;
  }
  return has_rows;
}

// Tells whether the slice takes each dynamic axis whole, or one element of it that counts from the start.
bool SlicesAroundPadding(tf::XlaOpKernelContext& op, const xla::Shape& shape) {
  tf::Tensor given[3];
  for (int i = 0; i < 3; ++i) {
    xla::Literal literal;
    if (!op.ConstantInput(1 + i, &literal).ok() || !tf::LiteralToHostTensor(literal, op.input_type(1 + i), &given[i]).ok()) {
      return false;
    }
  }
  // One more element in each dynamic axis moves an index that counts from the end.
  std::vector<int64_t> sizes(shape.dimensions().begin(), shape.dimensions().end());
  for (int64_t axis = 0; axis < shape.rank(); ++axis) sizes[axis] += shape.is_dynamic_dimension(axis);
  const auto mask = [&](const char* name) { return op.op_kernel().def().attr().at(name).i(); };
  absl::InlinedVector<int64_t, 4> begin[2], end, strides;
  tf::StridedSliceShapeSpec spec;
  for (int i = 0; i < 2; ++i) {
    tf::PartialTensorShape ignored_shapes[2];
    bool ignored;
    const tf::PartialTensorShape input(i ? absl::MakeConstSpan(sizes) : shape.dimensions());
    if (!tf::ValidateStridedSliceOp(&given[0], &given[1], given[2], input, mask("begin_mask"), mask("end_mask"),
                                    mask("ellipsis_mask"), mask("new_axis_mask"), mask("shrink_axis_mask"),
                                    &ignored_shapes[0], &ignored_shapes[1], &ignored, &ignored, &ignored, &begin[i], &end,
                                    &strides, &spec).ok()) {
      return false;
    }
  }
  for (int64_t axis = 0; axis < shape.rank(); ++axis) {
    const bool is_whole = (spec.begin_dense_mask & spec.end_dense_mask) >> axis & 1 && strides[axis] == 1;
    const bool is_one = spec.shrink_axis_dense_mask >> axis & 1;
    if (shape.is_dynamic_dimension(axis) && !(is_one ? begin[0][axis] == begin[1][axis] : is_whole)) return false;
  }
  return true;
}

// Tells whether the slice has a fixed start, and no fixed length along a dynamic axis.
bool SlicesToDynamicEnd(tf::XlaOpKernelContext& op, const xla::Shape& shape) {
  std::vector<int64_t> begin, sizes;
  if (!op.ConstantInputAsIntVector(1, &begin).ok()) return false;
  if (!op.ConstantInputAsIntVector(2, &sizes).ok()) return true;
  for (int64_t axis = 0; axis < std::min<int64_t>(shape.rank(), sizes.size()); ++axis) {
    if (shape.is_dynamic_dimension(axis) && sizes[axis] != -1) return false;
  }
  return true;
}

bool TakesDynamicShapes(tf::XlaOpKernelContext& op, const std::vector<xla::Shape>& shapes) {
  static const OpNames *broadcasting = NewOpNames(kBroadcasting), *along_any_axis = NewOpNames(kAlongAnyAxis),
                       *along_rows = NewOpNames(kAlongRows);
  const std::string& name = op.op_kernel().type_string();
  if (absl::c_any_of(shapes, HasDynamicBoundOfOne)) return false;
  if (name == "StridedSlice" && !SlicesAroundPadding(op, shapes[0])) return false;
  if (name == "Slice" && !SlicesToDynamicEnd(op, shapes[0])) return false;
  return along_any_axis->contains(name) || (broadcasting->contains(name) && !MixesDynamicAndFixed(shapes)) ||
         (along_rows->contains(name) && HasDynamicRowsAlone(shapes));
}

// Some kernels take the bound of a number that is known only at run time, and compute with it as if it were the number.
bool MistakesBoundForValue(tf::XlaOpKernelContext& op) {
  const auto dynamic_elements = [&](int input) {
    std::vector<bool> is_dynamic;
    if (op.InputShape(input).dims() == 1) op.ResolveInputDynamismIntoPredVector(input, &is_dynamic).IgnoreError();
    return is_dynamic;
  };
  const std::string& name = op.op_kernel().type_string();
  if (bool is_dynamic = false; name == "Range") {
    return op.InputShape(0).dims() == 0 && op.ResolveInputDynamismIntoPred(0, &is_dynamic).ok() && is_dynamic;
  }
  if (name == "Tile") {
    const std::vector<bool> is_dynamic = dynamic_elements(1);
    const tf::TensorShape shape = op.InputShape(0);
    for (int axis = 0; axis < std::min<int>(shape.dims(), is_dynamic.size()); ++axis) {
      if (is_dynamic[axis] && shape.dim_size(axis) != 1) return true;
    }
  }
  if (int64_t axis; name == "ConcatOffset" && op.ConstantInputAsIntScalar(0, &axis).ok()) {
    for (int input = 1; input < op.num_inputs(); ++input) {
      const std::vector<bool> is_dynamic = dynamic_elements(input);
      const size_t place = axis < 0 ? axis + is_dynamic.size() : axis;
      if (place < is_dynamic.size() && is_dynamic[place]) return true;
    }
  }
  return false;
}

tsl::StatusOr<std::vector<xla::Shape>> InputShapes(tf::OpKernelContext* context) {
  std::vector<xla::Shape> shapes;
  for (int i = 0; i < context->num_inputs(); ++i) {
    const tf::XlaExpression* input = tf::XlaExpression::CastExpressionFromTensor(context->input(i));
    if (input->kind() == tf::XlaExpression::Kind::kXlaOp) {
      TF_ASSIGN_OR_RETURN(shapes.emplace_back(), input->GetXlaShape());
    } else if (input->kind() == tf::XlaExpression::Kind::kConstant) {
      // Its type may be one that XLA lacks, as an assertion's message is.
      shapes.push_back(xla::ShapeUtil::MakeShape(xla::PRED, input->constant_value()->shape().dim_sizes()));
    }
  }
  return shapes;
}

bool AreStatic(const std::vector<xla::Shape>& shapes) {
  return absl::c_all_of(shapes, [](const xla::Shape& shape) { return !shape.IsArray() || shape.is_static(); });
}

tsl::Status Refusal(const tf::OpKernel& kernel) {
  return tsl::errors::Unimplemented("A size in ", kernel.type_string(), " (", kernel.name(),
                                    ") depends on values, as after boolean_mask.");
}

}  // namespace

tsl::Status CheckDynamicDimensions(tf::OpKernelContext* context) {
  TF_ASSIGN_OR_RETURN(const std::vector<xla::Shape> shapes, InputShapes(context));
  tf::XlaOpKernelContext op(context);
  if ((AreStatic(shapes) || TakesDynamicShapes(op, shapes)) && !MistakesBoundForValue(op)) return tsl::OkStatus();
  return Refusal(context->op_kernel());
}

tsl::Status CheckEmptyResults(tf::OpKernelContext* context) {
  for (int i = 0; i < context->num_outputs(); ++i) {
    const tf::Tensor* result = context->mutable_output(i);
    if (!result || result->dims() < 2 || result->NumElements() > 0) continue;
    TF_ASSIGN_OR_RETURN(const std::vector<xla::Shape> shapes, InputShapes(context));
    if (!AreStatic(shapes)) return Refusal(context->op_kernel());
  }
  return tsl::OkStatus();
}

tsl::Status InferDynamicDimensions(xla::HloOpcode opcode, absl::Span<const xla::XlaOp> operands,
                                   xla::HloInstructionProto& instruction) {
  const bool is_broadcast = opcode == xla::HloOpcode::kBroadcast;
  if (!is_broadcast && opcode != xla::HloOpcode::kIota && !xla::HloInstruction::IsOpElementwise(opcode)) {
    return tsl::OkStatus();
  }
  auto& is_dynamic = *instruction.mutable_shape()->mutable_is_dynamic_dimension();
  absl::c_fill(is_dynamic, false);
  for (const xla::XlaOp& operand : operands) {
    TF_ASSIGN_OR_RETURN(const xla::Shape* shape, operand.builder()->GetShapePtr(operand));
    for (int axis = 0; shape->IsArray() && axis < shape->rank(); ++axis) {
      const int64_t target = is_broadcast ? instruction.dimensions(axis) : axis;
      if (shape->is_dynamic_dimension(axis) && target < is_dynamic.size()) is_dynamic[target] = true;
    }
  }
  return tsl::OkStatus();
}

xla::XlaOp Padded(xla::XlaOp x) {
  return x.builder()->ReportErrorOrReturn([&]() -> tsl::StatusOr<xla::XlaOp> {
    TF_ASSIGN_OR_RETURN(const xla::Shape shape, x.builder()->GetShape(x));
    for (int axis = 0; axis < shape.rank(); ++axis) {
      if (shape.is_dynamic_dimension(axis)) x = xla::RemoveDynamicDimension(x, axis);
    }
    return x;
  });
}

xla::XlaOp WithSizesOf(xla::XlaOp model, xla::XlaOp x) {
  return x.builder()->ReportErrorOrReturn([&]() -> tsl::StatusOr<xla::XlaOp> {
    TF_ASSIGN_OR_RETURN(const xla::Shape shape, x.builder()->GetShape(model));
    for (int axis = 0; axis < shape.rank(); ++axis) {
      if (shape.is_dynamic_dimension(axis)) x = xla::SetDimensionSize(x, xla::GetDimensionSize(model, axis), axis);
    }
    return x;
  });
}

xla::XlaOp SummedToSizes(xla::XlaOp x, absl::Span<const xla::XlaOp> sizes, absl::Span<const int64_t> bounds) {
  xla::XlaBuilder* builder = x.builder();
  return builder->ReportErrorOrReturn([&]() -> tsl::StatusOr<xla::XlaOp> {
    TF_ASSIGN_OR_RETURN(const xla::Shape shape, builder->GetShape(x));
    const xla::PrimitiveType type = shape.element_type();
    if (!xla::primitive_util::IsFloatingPointType(type) && !xla::primitive_util::IsComplexType(type)) return x;
    // Such a reshape only adds and drops axes with the bound 1.
    std::vector<xla::XlaOp> targets(shape.rank());
    xla::XlaOp count = xla::One(builder, xla::S32), target_count = count;
    size_t next = 0;
    for (int64_t axis = 0; axis < shape.rank(); ++axis) {
      if (shape.dimensions(axis) == 1) continue;
      while (next < bounds.size() && bounds[next] == 1) ++next;
      if (next == bounds.size() || bounds[next] != shape.dimensions(axis)) return x;
      targets[axis] = xla::ConvertElementType(sizes[next++], xla::S32);
      count = count * xla::GetDimensionSize(x, axis);
      target_count = target_count * targets[axis];
    }
    for (int64_t axis = 0; axis < shape.rank(); ++axis) {
      if (!shape.is_dynamic_dimension(axis) || !targets[axis].valid()) continue;
      std::vector<int64_t> others;
      for (int64_t other = 0; other < shape.rank(); ++other) {
        if (other != axis) others.push_back(other);
      }
      const xla::XlaOp sum = xla::Reduce(x, xla::Zero(builder, type), xla::CreateScalarAddComputation(type, builder), {axis});
      const xla::XlaOp was_broadcast = xla::And(xla::Ne(count, target_count), xla::Eq(targets[axis], xla::One(builder, xla::S32)));
      x = xla::Select(was_broadcast, xla::BroadcastInDim(sum, shape.dimensions(), others), x);
    }
    return x;
  });
}

}  // namespace tfconda
