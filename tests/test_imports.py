from importlinter.cli import lint_imports

from tfconda import suite


def test_imports_point_one_way():
    """By the contracts in pyproject.toml."""
    assert lint_imports(str(suite.ROOT / "pyproject.toml"), no_cache=True) == 0
