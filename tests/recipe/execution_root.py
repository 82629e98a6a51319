"""A folder in which the recipe's compile script runs as it does under Bazel."""

import json
import shutil
import subprocess

from tfconda import suite

SOURCE = '#include "tensorflow/common.h"\n#include <library.h>\nconst char* text() { return "<" COMMON LIBRARY ">"; }\n'


class Root:
    """Laid out as Bazel's execution root."""

    def __init__(self, folder, objects, compilers):
        self.folder = folder
        self.toolchain = folder / "external/toolchain"
        shutil.copytree(suite.RECIPES / "tensorflow-gpu/toolchain", self.toolchain)
        (self.toolchain / "build").symlink_to(compilers)
        (self.toolchain / "state").mkdir()
        objects.mkdir(exist_ok=True)
        (self.toolchain / "state/objects").symlink_to(objects)
        self.configure("x86-64-v3")
        self.write("external/toolchain/clang.id", "clang 18.1.8")
        self.write("tensorflow/common.h", '#pragma once\n#ifndef COMMON\n#define COMMON "c1"\n#endif\n')
        self.write("include/library.h", '#define LIBRARY "l1"\n')
        self.write("tensorflow/a.cc", SOURCE)

    def configure(self, cpu_level):
        settings = {"cpu_level": cpu_level, "precompiled_headers": [["tensorflow/common.h"]]}
        self.write("external/toolchain/settings.json", json.dumps(settings))

    def write(self, name, text):
        (self.folder / name).parent.mkdir(exist_ok=True)
        (self.folder / name).write_text(text)

    def compile(self, *flags):
        """Returns the text in the object file, and whether that came from the cache."""
        arguments = ["-iquote", ".", "-isystem", "include", *flags, "-MD", "-MF", "a.d"]
        command = ["/bin/sh", "external/toolchain/compile", *arguments, "-c", "tensorflow/a.cc", "-o", "a.o"]
        subprocess.run(command, cwd=self.folder, env={"PWD": "/proc/self/cwd"}, check=True)
        action = json.loads((self.toolchain / "state/actions.jsonl").read_text().splitlines()[-1])
        text = (self.folder / "a.o").read_bytes().partition(b"<c")[2].partition(b">")[0]
        return "c" + text.decode(), "first_cost" in action
