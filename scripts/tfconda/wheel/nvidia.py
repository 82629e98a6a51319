"""What a wheel takes from NVIDIA's and OpenXLA's wheels, and where those put it."""

from tfconda import suite
from tfconda.plan.catalog import sources_of
from tfkit.variant import Variant
from tfkit.versions import Version
from tfkit.xla_paths import Paths

_PARTS = ("cublas", "cudart", "cufft", "cupti", "cusolver", "cusparse", "nvjitlink", "nvrtc")
# CUDA 13's wheels share one folder.
_CUDA_12_FOLDERS = ("cublas", "cuda_cupti", "cuda_nvrtc", "cuda_runtime", "cufft", "cusolver", "cusparse", "nvjitlink")


def requirements(variant: Variant, cudnn_range: str) -> list[str]:
    major = _major(variant)
    versions = f">={variant.cuda},<{major + 1}"
    always = [f"cuda-toolkit[{','.join(_PARTS)}]{versions}", f"nvidia-cudnn-cu{major}{cudnn_range}"]
    plugins = [source.origins[0].locator for source in sources_of(suite.RECIPES / "xla-pjrt", [variant])]
    for_xla = [f"cuda-toolkit[nvcc]{versions}", *plugins] if variant.xla else []
    return [*always, f"nvidia-nccl-cu{major}", *(f'{each}; extra == "xla"' for each in for_xla)]


def library_folders(variant: Variant) -> list[str]:
    """Under site-packages."""
    toolkit = _CUDA_12_FOLDERS if _major(variant) == 12 else (f"cu{_major(variant)}",)
    return [f"nvidia/{name}/lib" for name in (*toolkit, "cudnn", "nccl")]


def xla_paths(variant: Variant) -> Paths:
    major = _major(variant)
    return Paths(
        cpu_plugin="../xla_plugins/xla_cpu_pjrt/xla_cpu_pjrt.so",
        gpu_plugin=f"../jax_plugins/xla_cuda{major}/xla_cuda_plugin.so",
        toolkit="../nvidia/" + ("cuda_nvcc" if major == 12 else f"cu{major}"),
    )


def _major(variant: Variant) -> int:
    return Version.of(variant.cuda)[0]
