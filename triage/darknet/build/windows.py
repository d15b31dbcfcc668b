"""AlexeyAB's two ways to build on Windows: `build.ps1`, and the Visual Studio solutions."""

from triage.darknet.build import cmake
from triage.darknet.build.plan import ALEXEYAB, NEW_FOLDER, Build
from triage.darknet.gpu import architectures
from triage.engine.domain import Written

_OPTIONS = {"OPENCV": "-EnableOPENCV", "GPU": "-EnableCUDA", "CUDNN": "-EnableCUDNN"}
_SCRIPT = r".\CCM\build.ps1"
_DEFINED = ("CUDNN", "CUDNN_HALF", "OPENCV")


def by_script(build: Build) -> Written:
    typed = build.typed.words if build.typed else ()
    options = [word.typed for word in typed[1:]] or ["-UseVCPKG"]
    for name, option in _OPTIONS.items():
        on = build.changes.switches.get(name, None if typed else build.switches.get(name))
        if on is not None:
            options = [word for word in options if word.lower() != option.lower()] + [option] * on
    if build.targets and "-AdditionalBuildSetup" not in options:
        setup = f"-DCMAKE_CUDA_ARCHITECTURES={cmake.listed(build.targets)}"
        options += ["-AdditionalBuildSetup", f'"{setup}"']
    cloned = build.wants("clone")
    script = typed[0].typed if typed and not cloned else _SCRIPT
    lines = [f"git clone --recurse-submodules {ALEXEYAB} {NEW_FOLDER}", f"cd {NEW_FOLDER}"] * cloned
    lines.append(" ".join(["powershell -ExecutionPolicy Bypass -File", script, *options]))
    older = "In a checkout from before December 2025, `build.ps1` is in the top folder."
    return Written("" if typed or cloned else older, "\n".join(lines))


def by_visual_studio(build: Build) -> Written:
    switches, said = build.changes.switches, []
    if "GPU" in switches or "LIBSO" in switches:
        name = "yolo_cpp_dll" if switches.get("LIBSO") else "darknet"
        said.append(f"open `{name}{'_no_gpu' * (switches.get('GPU') == 0)}.sln`")
    for verb, on in (("add", 1), ("remove", 0)):
        names = [f"`{name}`" for name in _DEFINED if switches.get(name) == on]
        if names and switches.get("GPU") != 0:
            said.append(f"{verb} {' and '.join(names)} under Properties > C/C++ > Preprocessor")
    if switches.get("AVX") == 0:
        place = "Properties > C/C++ > Code Generation"
        said.append(f"set Enable Enhanced Instruction Set to Not Set under {place}")
    codes = architectures.code_generation(build.targets.capabilities) if build.targets else ""
    if codes:
        said.append("put the text below in Properties > CUDA C/C++ > Device > Code Generation")
    said.append("choose Release and x64, then Build > Rebuild Solution")
    return Written(f"In Visual Studio, {', '.join(said)}.", snippet=codes)
