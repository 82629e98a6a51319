# Our port: what the recipes can build. The limits of upstream's TensorFlow in the other tables do not bind it.
# The combinations that are built by default stand in conda_build_config.yaml.
tensorflow: 2.14.1
python: 3.9-3.14
cuda: 12-13
cudnn: 9
runs_with: NumPy 1.26 or 2.x and Keras 3 or 2, and pins no protobuf, gRPC or Abseil
