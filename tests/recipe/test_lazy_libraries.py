"""The loader of NVIDIA's libraries, on small ones that are laid out and linked as cuDNN is."""

import subprocess

from tfconda import suite

[LAZY] = suite.RECIPES.glob("tensorflow-gpu/*/repositories/local_config_cuda/lazy")
CUDNN = """#include <dlfcn.h>
int cudnnGetVersion(void) { return ((int (*)(void))dlsym(dlopen("libcudnn_adv.so.9", RTLD_NOW), "adv"))(); }
"""


def test_no_part_of_cudnn_comes_from_ld_library_path(tmp_path, compilers):
    def compile_to(output, source, *options):
        gcc = compilers / "bin/x86_64-conda-linux-gnu-gcc"
        subprocess.run([gcc, "-xc", "-", "-xnone", *options, "-ldl", "-o", output], input=source.encode(), check=True)

    for folder, number in ((tmp_path / "ours", 1), (tmp_path / "theirs", 2)):
        folder.mkdir()
        graph = folder / "libcudnn_graph.so.9"
        for name, source, *linked in (
            (graph.name, f"int graph(void) {{ return {number}; }}"),
            ("libcudnn_adv.so.9", f"int graph(void); int adv(void) {{ return {number}0 + graph(); }}", graph),
            ("libcudnn.so.9", CUDNN),
        ):
            options = ["-shared", "-fPIC", f"-Wl,-soname,{name},--enable-new-dtags,-rpath,$ORIGIN"]
            compile_to(folder / name, source, *options, *linked)
    (tmp_path / "cudnn.S").write_text('#include "trampoline.h"\nlibrary "libcudnn.so.9"\ntrampoline cudnnGetVersion\n')
    main = "int cudnnGetVersion(void); int main(void) { return cudnnGetVersion(); }"
    sources = [tmp_path / "cudnn.S", LAZY / "bind.S", LAZY / "resolve.c"]
    compile_to(tmp_path / "main", main, *sources, f"-I{LAZY}", "-Wl,--disable-new-dtags,-rpath,$ORIGIN/ours")
    assert subprocess.call(tmp_path / "main", env={"LD_LIBRARY_PATH": str(tmp_path / "theirs")}) == 11
