"""Our package beside the rest of conda-forge."""

import pytest

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def python(ours):
    return "python=" + ours.package("python")["version"].rpartition(".")[0]


def test_it_holds_no_neighbour_back(solve, our_build, python, neighbour):
    """A channel can lack these for a neighbour's newest Abseil, which holds back every TensorFlow alike."""
    needs = (python, neighbour, "grpcio", "protobuf")
    alone, beside = solve(*needs), solve(*needs, our_build)
    assert beside[neighbour]["version"] == alone[neighbour]["version"]


def test_it_takes_the_newest_of_its_python_packages(solve, our_build, python):
    names = ["grpcio", "h5py", "ml_dtypes", "numpy", "protobuf", "setuptools", "typing_extensions", "wrapt"]
    alone, beside = solve(python, "tensorboard", *names), solve(python, our_build, "tensorboard", *names)
    assert [beside[name]["version"] for name in names] == [alone[name]["version"] for name in names]


@pytest.mark.parametrize("order", ["first", "last"])
def test_all_work_in_one_process(ours_with_neighbours, order):
    assert ours_with_neighbours.run("neighbours.py", order).split() == ["6"] * 8


def test_it_solves_beside_two_generations_of_abseil(solve, our_build):
    newest = solve(our_build)["libabseil"]["version"]
    older = solve(our_build, f"libabseil<{newest[:8]}")["libabseil"]["version"]
    assert older[:8] < newest[:8]


@pytest.mark.parametrize("name", ["tensorflow", "tensorflow-base"])
def test_whoever_asks_for_tensorflow_gets_ours(solve, python, name):
    packages = solve(python, f"{name}>=2.12", "pyarrow")
    assert "_sm" in packages[name]["build_string"] and packages["tensorflow-gpu"]["version"] == "2.14.1"


@pytest.mark.parametrize(("specs", "version"), [([], "3."), (["keras=2"], "2.14.0.2")])
def test_keras_3_is_the_default_and_keras_2_is_ours(solve, our_build, specs, version):
    assert solve(our_build, *specs)["keras"]["version"].startswith(version)
