"""Links TensorFlow as layers in which each object file stands exactly once.

Upstream's shared libraries hold private copies of common code. With one shared protobuf
a second copy registers its descriptors twice, and every copy costs size and link time.
"""

load(":groups.bzl", "compilations", "grouped")

LayerInfo = provider(
    doc = "A shared library and all the layers beneath it.",
    fields = {
        "libraries": "depset of the shared libraries",
        "objects": "dict whose keys are the object files in them",
    },
)

def _objects(targets):
    inputs = depset(transitive = [t[CcInfo].linking_context.linker_inputs for t in targets])
    return [
        file
        for linker_input in inputs.to_list()
        for library in linker_input.libraries
        for file in library.pic_objects or []
    ]

def _link(ctx, output, flags, extra_inputs = [], in_groups = False):
    linked = ctx.attr.beneath[LayerInfo].objects if ctx.attr.beneath else {}
    libraries = ctx.attr.beneath[LayerInfo].libraries if ctx.attr.beneath else depset()
    own = [file for file in _objects(ctx.attr.deps) if file not in linked]

    # The linker keeps the first copy of an inline function, and nvcc's host code is not
    # tuned for the CPU level.
    own = sorted(own, key = lambda file: (".cu." in file.basename, file.path))
    archives, alone = grouped(ctx, own, ctx.files._clang) if in_groups and len(own) > 1 else ([], own)
    private = _objects([ctx.attr._lazy_cuda])
    arguments = ctx.actions.args().use_param_file("@%s", use_always = True)
    arguments.set_param_file_format("multiline")
    arguments.add("-o", output).add_all(flags)
    arguments.add("-Wl,--whole-archive").add_all(archives).add("-Wl,--no-whole-archive")
    arguments.add_all(alone).add_all(private).add_all(libraries)
    ctx.actions.run(
        executable = ctx.file._compile,
        arguments = [arguments],
        inputs = depset(archives + alone + private + extra_inputs + ctx.files._linker, transitive = [libraries]),
        outputs = [output],
        mnemonic = "CppLink",
        # Linking takes seconds, and each variant would add its libraries to the cache.
        execution_requirements = {"no-cache": ""} if in_groups else {},
        progress_message = "Linking %{output}",
    )
    return own, linked, libraries

def _shared_library(ctx):
    output = ctx.actions.declare_file(ctx.label.name)
    flags = ["-shared", "-Wl,-soname," + output.basename, "-Wl,--version-script," + ctx.file.exports.path]
    own, linked, libraries = _link(ctx, output, flags + ctx.attr.linkopts, [ctx.file.exports], in_groups = True)
    objects = {file: None for file in own}
    objects.update(linked)
    return [
        DefaultInfo(files = depset([output])),
        LayerInfo(libraries = depset([output], transitive = [libraries]), objects = objects),
    ]

def _generator(ctx):
    output = ctx.actions.declare_file(ctx.label.name)
    libraries = ctx.attr.beneath[LayerInfo].libraries if ctx.attr.beneath else depset()

    # Generators run in the execution root, so relative run paths find their libraries.
    folders = [library.dirname for library in libraries.to_list()] + ["external/toolchain/private", "external/toolchain/host/lib"]
    _link(ctx, output, ["-Wl,-rpath," + folder for folder in folders])
    return [DefaultInfo(files = depset([output]))]

_ATTRIBUTES = {
    "beneath": attr.label(providers = [LayerInfo], doc = "The next layer down."),
    "deps": attr.label_list(providers = [CcInfo], aspects = [compilations]),
    "_clang": attr.label(default = "//:clang"),
    "_compile": attr.label(default = "//:compile", allow_single_file = True),
    "_lazy_cuda": attr.label(default = "@local_config_cuda//lazy"),
    "_linker": attr.label(default = "//:linker"),
}

shared_library = rule(
    implementation = _shared_library,
    attrs = dict(
        _ATTRIBUTES,
        exports = attr.label(allow_single_file = True, mandatory = True),
        linkopts = attr.string_list(),
    ),
)

generator = rule(
    doc = "A build-time program, in the target configuration so that nothing compiles twice.",
    implementation = _generator,
    attrs = _ATTRIBUTES,
)

def _header_list(ctx):
    headers = depset(transitive = [t[CcInfo].compilation_context.headers for t in ctx.attr.deps])
    output = ctx.actions.declare_file(ctx.label.name)
    ctx.actions.write(output, ctx.actions.args().set_param_file_format("multiline").add_all(headers))
    return [DefaultInfo(files = depset([output], transitive = [headers]))]

header_list = rule(
    doc = "Builds the headers that `deps` expose and lists their paths.",
    implementation = _header_list,
    attrs = {"deps": attr.label_list(providers = [CcInfo])},
)
