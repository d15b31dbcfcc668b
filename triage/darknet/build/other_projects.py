"""What to change in a project that builds darknet its own way. We give no command for those."""

from triage.darknet.build.plan import Build
from triage.darknet.gpu import architectures
from triage.engine.domain import Written

_LIBRARIES = {"GPU": "CUDA", "CUDNN": "cuDNN", "OPENCV": "OpenCV", "OPENMP": "OpenMP"}
_TOOLS = {
    "nvcc": "use `{}`",
    "nvcc-gcc": "give nvcc `-ccbin g++-{}`",
    "gcc": "compile with `g++-{}`",
}
_PLACES = {
    "ros": "darknet_ros does not use darknet's Makefile: in `darknet_ros/CMakeLists.txt`,",
    "dotnet": "Your package includes its own darknet DLL, so that must be built again:",
    "other": "Your project has its own way to build: in its build files,",
}


def write(build: Build) -> Written:
    changes = build.changes
    said = [
        f"turn {_LIBRARIES.get(name, name)} {'on' if on else 'off'}"
        for name, on in changes.switches.items()
        if name != "LIBSO" and not (name == "GPU" and on and build.targets)
    ]
    said += [_TOOLS[name].format(value) for name, value in changes.tools.items()]
    said += [f"set `{name}` to `{value}`" for name, value in changes.options.items()]
    said += ["put the `stubs` folder of CUDA on the library path"] * build.wants("stubs")
    said += ["use a current darknet"] * (build.wants("update") or build.wants("clone"))
    flags = architectures.cubin_flags(build.targets.capabilities) if build.targets else ""
    if flags:
        holder = " in `CUDA_NVCC_FLAGS`" * (build.tool == "ros")
        said.append(f"replace all the `-gencode` entries{holder} with the text below")
    if not said:
        return Written("Use your project's own build command.")
    again = "Then delete the old build, and build it the way you did before."
    return Written(f"{_PLACES[build.tool]} {', and '.join(said)}. {again}", snippet=flags)
