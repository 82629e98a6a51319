import json

import pytest

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("gpu")]
APPLICATIONS = ["EfficientNetB0", "MobileNetV2", "VGG16", "Xception"]


@pytest.mark.parametrize("name", ["convnet", "transformer", "ResNet50", *APPLICATIONS])
def test_a_compiled_step_agrees_with_the_ordinary_executor(ours, name):
    measured = json.loads(ours.run("compiled_models.py", name))[name]
    for compiled, nudged in zip(measured["compiled"], measured["nudged"], strict=True):
        assert compiled <= max(1e-3, 5 * nudged)
