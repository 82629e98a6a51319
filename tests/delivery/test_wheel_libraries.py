"""A wheel's libraries, on a small one that needs a newer libstdc++ than manylinux has."""

import json
import subprocess
import sys

from tfconda.conda_tools import tools
from tfconda.home import Home
from tfconda.wheel import elf, libraries

SOURCE = """#include <sstream>
#include <stdexcept>
extern "C" int answer() {
  try { throw std::runtime_error("42"); } catch (const std::exception& error) {
    int number; std::istringstream(error.what()) >> number; return number; } }"""
PROGRAM = """import ctypes, os, sys
system = ctypes.CDLL("libstdc++.so.6", os.RTLD_GLOBAL)
print(ctypes.CDLL(sys.argv[1]).answer())"""


def test_a_library_binds_to_the_bundled_libstdcxx_alone(tmp_path):
    compilers = tools.environment(Home.locate(), "wheel-tests", ("gxx_impl_linux-64 13.*", "patchelf <0.18"))
    prefix, library = tmp_path / "prefix", tmp_path / "site/tensorflow/python/module.so"
    for folder in (prefix / "conda-meta", library.parent):
        folder.mkdir(parents=True)
    record = {"files": ["lib/libstdc++.so.6"], "extracted_package_dir": str(compilers)}
    (prefix / "conda-meta/libstdcxx.json").write_text(json.dumps(record))
    compiler = [compilers / "bin/x86_64-conda-linux-gnu-g++", "-shared", "-fPIC", "-xc++", "-", "-o", library]
    subprocess.run(compiler, input=SOURCE, text=True, check=True)

    libraries.bundle(prefix, tmp_path / "site", tmp_path / "licences", [], compilers / "bin/patchelf")
    assert "libtensorflow_bundled_stdc++.so.6" in elf.needed(library)
    run = subprocess.run([sys.executable, "-c", PROGRAM, library], env={"LD_DEBUG": "bindings"}, capture_output=True)
    assert run.stdout == b"42\n"
    bindings = [line for line in run.stderr.splitlines() if b"binding file " + bytes(library) in line]
    assert any(b"bundled_stdc++" in line for line in bindings)
    # A template that the library instantiates itself has no version, and any copy of it will do.
    assert not any(b"/libstdc++.so.6" in line and line.endswith(b"]") for line in bindings)
