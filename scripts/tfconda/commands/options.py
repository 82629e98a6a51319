"""The options by which commands choose variants."""

from pathlib import Path
from typing import Annotated

import typer

from tfkit import toolkit

_PANEL = "Choice of variant"

BuildName = Annotated[
    str | None,
    typer.Argument(metavar="[BUILD]", help="A name that `tfconda builds` lists. Default: the best that suits."),
]
WithoutXla = Annotated[bool, typer.Option("--no-xla", help="Choose among the builds without XLA.")]
OtherCpuLevel = Annotated[
    str | None, typer.Option(help="Choose for CPUs of this level, such as x86-64-v2, instead of this machine's.")
]
TensorFlow = Annotated[
    str | None, typer.Option(help="Release, such as 2.14. Default: the matrix's first.", rich_help_panel=_PANEL)
]
Python = Annotated[str | None, typer.Option(help="Python version, such as 3.10.", rich_help_panel=_PANEL)]
Cuda = Annotated[str | None, typer.Option(help="CUDA version, such as 12.9.", rich_help_panel=_PANEL)]
CudaHome = Annotated[
    Path | None,
    typer.Option(
        envvar=toolkit.VARIABLE,
        metavar="DIR",
        help="The site's CUDA toolkit, in place of conda's.",
        rich_help_panel=_PANEL,
    ),
]
Cudnn = Annotated[str | None, typer.Option(help="Full version of the cuDNN in CUDNN_SOURCE.", rich_help_panel=_PANEL)]
Capability = Annotated[
    list[str] | None,
    typer.Option(help="Capabilities, such as 8.6 or sm_75,sm_80. Default: this machine's.", rich_help_panel=_PANEL),
]
Gpu = Annotated[
    list[str] | None, typer.Option(help="The GPUs by name, such as A100. Repeatable.", rich_help_panel=_PANEL)
]
Driver = Annotated[
    str | None, typer.Option(help="The NVIDIA driver that it must run on, such as 550.", rich_help_panel=_PANEL)
]
CpuLevel = Annotated[
    str | None,
    typer.Option(help="The oldest CPUs that it must run on, such as x86-64-v2. Default: v3.", rich_help_panel=_PANEL),
]
NoXla = Annotated[
    bool, typer.Option("--no-xla", help="Leave XLA out, so that jit_compile=True does nothing.", rich_help_panel=_PANEL)
]
All = Annotated[
    bool,
    typer.Option("--all", help="Every variant of the matrix that fits the options above.", rich_help_panel=_PANEL),
]
MatrixFile = Annotated[
    Path | None,
    typer.Option("--matrix", "-m", help="Your own matrix file. Implies --all.", rich_help_panel=_PANEL),
]
