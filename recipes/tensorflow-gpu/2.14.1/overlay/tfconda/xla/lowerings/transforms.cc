// Projective transforms of images, which Keras's layers for augmentation use. Upstream has no lowering for them.

#include "tensorflow/compiler/xla/client/lib/slicing.h"
#include "tfconda/xla/lowerings/lowering.h"

namespace tfconda {

namespace tf = tensorflow;

namespace {

xla::XlaOp Truncated(xla::XlaOp number) {
  return xla::Select(xla::Lt(number, xla::ZerosLike(number)), xla::Ceil(number), xla::Floor(number));
}

// Brings a position into an axis of this length, as the ordinary kernel's fill modes do.
xla::XlaOp Mapped(xla::XlaOp position, int64_t length, absl::string_view mode) {
  if (mode == "CONSTANT") return position;
  const xla::XlaOp zero = xla::ZerosLike(position), one = xla::FullLike(position, 1);
  const xla::XlaOp size = xla::FullLike(position, length), last = size - one;
  if (length == 1) return zero;
  const xla::XlaOp is_before = xla::Lt(position, zero), is_after = xla::Gt(position, last);
  if (mode == "REFLECT") {
    const xla::XlaOp period = size + size, rest = position - period * Truncated(position / period);
    const xla::XlaOp before = xla::Select(xla::Lt(rest, -size), rest + period, -rest - one);
    position = xla::Select(is_before, before, xla::Select(xla::Ge(rest, size), period - rest - one, rest));
  } else if (mode == "WRAP") {
    const xla::XlaOp rest = position - size * Truncated(position / last);
    position = xla::Select(is_before, rest + size, xla::Select(is_after, rest, position));
  }
  return xla::Clamp(zero, position, last);
}

// Reads pixels of a batch of images at whole positions, which have the shape [batch, count].
class Pixels {
 public:
  Pixels(xla::XlaOp images, const tf::TensorShape& shape, int64_t count, xla::XlaOp fill)
      : height_(shape.dim_size(1)), width_(shape.dim_size(2)), sizes_{shape.dim_size(0), count, shape.dim_size(3)},
        rows_(xla::Reshape(images, {sizes_[0], height_ * width_, sizes_[2]})), fill_(xla::Broadcast(fill, sizes_)) {}

  xla::XlaOp ForEachChannel(xla::XlaOp value) const { return xla::BroadcastInDim(value, sizes_, {0, 1}); }

  xla::XlaOp FilledUnless(xla::XlaOp is_known, xla::XlaOp pixels) const {
    return xla::Select(ForEachChannel(is_known), pixels, fill_);
  }

  xla::XlaOp At(xla::XlaOp y, xla::XlaOp x) const {
    if (height_ * width_ == 0) return fill_;
    const auto is_within = [](xla::XlaOp position, int64_t length) {
      return xla::And(xla::Ge(position, xla::ZerosLike(position)), xla::Lt(position, xla::FullLike(position, length)));
    };
    const xla::XlaOp row = xla::ConvertElementType(y, xla::S32), is_inside = xla::And(is_within(y, height_), is_within(x, width_));
    const xla::XlaOp index = row * xla::FullLike(row, width_) + xla::ConvertElementType(x, xla::S32);
    const xla::XlaOp safe_index = xla::Select(is_inside, index, xla::ZerosLike(index));
    return FilledUnless(is_inside, xla::TorchIndexSelect(rows_, safe_index, /*dim=*/1, /*batch_dims=*/1));
  }

  // The ordinary kernel interpolates in float32, whatever the images' type.
  xla::XlaOp Between(xla::XlaOp y, xla::XlaOp x) const {
    const xla::XlaOp top = xla::Floor(y), left = xla::Floor(x), one = xla::FullLike(x, 1);
    const auto weighted = [&](xla::XlaOp weight, xla::XlaOp pixels) {
      return ForEachChannel(weight) * xla::ConvertElementType(pixels, xla::F32);
    };
    const auto along = [&](xla::XlaOp row) {
      return weighted(left + one - x, At(row, left)) + weighted(x - left, At(row, left + one));
    };
    return weighted(top + one - y, along(top)) + weighted(y - top, along(top + one));
  }

 private:
  const int64_t height_, width_;
  const std::vector<int64_t> sizes_;
  const xla::XlaOp rows_, fill_;
};

tsl::StatusOr<xla::XlaOp> Transformed(tf::XlaOpKernelContext* op) {
  const tf::TensorShape shape = op->InputShape(0), transforms = op->InputShape(1);
  if (shape.dims() != 4) return tsl::errors::InvalidArgument("Input images must have rank 4");
  const int64_t batch = shape.dim_size(0);
  if (transforms != tf::TensorShape({batch, 8}) && transforms != tf::TensorShape({1, 8})) {
    return tsl::errors::InvalidArgument("Input transform should be num_images x 8 or 1 x 8");
  }
  std::vector<int64_t> sides;
  TF_RETURN_IF_ERROR(op->ConstantInputAsIntVector(2, &sides));
  if (sides.size() != 2 || std::min(sides[0], sides[1]) <= 0) {
    return tsl::errors::InvalidArgument("output shape must have two positive elements");
  }
  const bool has_fill = op->num_inputs() > 3;
  if (has_fill && op->InputShape(3).dims() != 0) return tsl::errors::InvalidArgument("fill_value must be a scalar");
  const std::string &interpolation = Attribute(op, "interpolation").s(), &mode = Attribute(op, "fill_mode").s();
  if ((interpolation != "NEAREST" && interpolation != "BILINEAR") ||
      (mode != "CONSTANT" && mode != "NEAREST" && mode != "REFLECT" && mode != "WRAP")) {
    return tsl::errors::InvalidArgument("Invalid interpolation ", interpolation, " or fill mode ", mode);
  }
  const int64_t count = sides[0] * sides[1];
  if (shape.dim_size(1) * shape.dim_size(2) > std::numeric_limits<int32_t>::max()) {
    return tsl::errors::Unimplemented("An image has more than 2^31 pixels.");
  }

  // The compiler may compute a position once for its pixels and once for their weights, with and without fused
  // multiply-adds. In float64 these products are exact, so both ways give one result.
  xla::XlaBuilder* builder = op->builder();
  const xla::Shape grid = xla::ShapeUtil::MakeShape(xla::F64, {batch, sides[0], sides[1]});
  const xla::XlaOp row = xla::Reshape(xla::Iota(builder, grid, 1), {batch, count});
  const xla::XlaOp column = xla::Reshape(xla::Iota(builder, grid, 2), {batch, count});
  const auto factor = [&](int64_t i) {
    const xla::XlaOp narrow = xla::SliceInDim(op->Input(1), i, i + 1, /*stride=*/1, /*dimno=*/1);
    return xla::BroadcastInDim(xla::ConvertElementType(narrow, xla::F64), {batch, count}, {0, 1});
  };
  const xla::XlaOp projection = factor(6) * column + factor(7) * row + xla::FullLike(row, 1);
  const auto position = [&](int64_t first, int64_t length) {
    const xla::XlaOp exact = (factor(first) * column + factor(first + 1) * row + factor(first + 2)) / projection;
    return xla::ConvertElementType(Mapped(xla::ReducePrecision(exact, 8, 23), length, mode), xla::F32);
  };
  const xla::XlaOp x = position(0, shape.dim_size(2)), y = position(3, shape.dim_size(1));

  const xla::PrimitiveType type = op->output_xla_type(0);
  const Pixels pixels(op->Input(0), shape, count, has_fill ? xla::ConvertElementType(op->Input(3), type) : xla::Zero(builder, type));
  const xla::XlaOp read = interpolation == "NEAREST" ? pixels.At(xla::Round(y), xla::Round(x))
                                                     : xla::ConvertElementType(pixels.Between(y, x), type);
  return xla::Reshape(pixels.FilledUnless(xla::Ne(projection, xla::ZerosLike(projection)), read),
                      {batch, sides[0], sides[1], shape.dim_size(3)});
}

}  // namespace

LOWERING(ImageProjectiveTransformV2) { return Transformed(op); }
LOWERING(ImageProjectiveTransformV3) { return Transformed(op); }

}  // namespace tfconda

namespace tensorflow {

REGISTER_XLA_OP(Name("ImageProjectiveTransformV2").CompileTimeConstantInput("output_shape"), tfconda::LoweredOp);
REGISTER_XLA_OP(Name("ImageProjectiveTransformV3").CompileTimeConstantInput("output_shape"), tfconda::LoweredOp);

}  // namespace tensorflow
