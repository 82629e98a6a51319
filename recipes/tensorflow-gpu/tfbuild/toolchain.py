"""Sets up the @toolchain repository: conda's compilers behind our compile script."""

from __future__ import annotations

import json
from pathlib import Path

from tfkit import ownership

from . import files, private_libraries
from .context import RECIPE, Context, identity

_COMPILERS = ["clang-*", "libclang-cpp*", "libllvm*", "sysroot_linux-64", "kernel-headers_linux-64"]
CLANG_PACKAGES = [*_COMPILERS, "libstdcxx-devel_linux-64", "libgcc-devel_linux-64"]


def prepare(context: Context, action_log: Path) -> None:
    folder = context.repositories / "toolchain"
    files.copy_tree(RECIPE / "toolchain", folder)
    for script in ("compile", "shell"):
        (folder / script).chmod(0o755)
    files.link(folder / "build", context.build_prefix)
    files.link(folder / "host", context.prefix)

    files.link(folder / "state/objects", ownership.reserve(context.home / "cache", "objects"))
    files.link(context.action_log, action_log)

    settings = {
        "cpu_level": context.variant.cpu_level,
        "precompiled_headers": context.release.precompiled_headers,
    }
    files.write(folder / "settings.json", json.dumps(settings, indent=1))
    sizes = list(context.release.group_sizes.items())
    files.write(folder / "group_sizes.bzl", f"GROUP_SIZES = {sizes}\n")
    files.write(folder / "clang.id", identity(context.build_prefix, CLANG_PACKAGES))

    private_libraries.prepare(context)
    names = [name for libraries in context.linked.values() for name in libraries]
    names += sorted(path.name for path in context.private_libraries.iterdir())
    files.write(folder / "libraries.rsp", "".join(f"-l:{name}\n" for name in names) + "-ldl\n-lrt\n-lm\n")
    files.write(
        folder / "libraries.id",
        identity(context.build_prefix, ["lld", *context.plan.libraries("private")])
        + identity(context.prefix, [*context.linked, "site-cuda"]),
    )
