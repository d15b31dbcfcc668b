"""The command for pjreddie's and AlexeyAB's Makefiles."""

from triage.darknet.build.plan import (
    ALEXEYAB,
    NEW_FOLDER,
    STUBS,
    SWITCHES,
    Build,
    Targets,
)
from triage.darknet.command.splitting import ASK_DRIVER
from triage.darknet.gpu import architectures
from triage.engine.domain import Written
from triage.engine.rules.shells import quote

_ARCH = {"native": "-arch=native", "all": "-arch=all-major", "default": ""}
_DEFAULT_ARCH = (
    "An empty `ARCH` removes the Makefile's old GPU list, which newer CUDA versions do not accept."
)


def write(build: Build) -> Written:
    how = "This `ARCH` replaces the Makefile's." if build.wants("for-gpu") else ""
    how = _DEFAULT_ARCH if build.targets == Targets("default") else how
    if build.wants("clone"):
        return Written(how, f"git clone {ALEXEYAB} {NEW_FOLDER}\n{make_line(build)}")
    return Written(how, "\n".join([*build.patches, f"{_clean(build)} && {make_line(build)}"]))


def make_line(build: Build) -> str:
    before = [word.typed for word in build.typed.before if "=" in word] if build.typed else []
    before += [STUBS] if build.wants("stubs") and STUBS not in before else []
    settings = (f"{name}={value}" for name, value in _settings(build).items())
    return " ".join([*before, "make", *_options(build), *settings])


def spelt_switches(build: Build) -> str:
    return " ".join(f"{name}={build.switches[name]}" for name in SWITCHES if name in build.switches)


def _clean(build: Build) -> str:
    """AlexeyAB's Makefile lists the CUDA objects, and so removes them, only with GPU=1."""
    folder = [word for word in _options(build) if not word.startswith("-j") and not word.isdigit()]
    kernels = build.switches.get("GPU") and build.fork != "pjreddie"
    return " ".join(["make", *folder, "clean", *["GPU=1"] * bool(kernels)])


def _options(build: Build) -> list[str]:
    """Such as `-j8` and `-C darknet`."""
    words = [word for word in build.typed.words[1:] if "=" not in word] if build.typed else []
    kept = [
        word.typed
        for before, word in zip(["", *words], words, strict=False)
        if word.startswith(("-j", "-C")) or before == "-C" or (before == "-j" and word.isdigit())
    ]
    if build.wants("clone"):
        return ["-C", NEW_FOLDER, *(word for word in kept if word.startswith("-j") and word[2:])]
    return kept


def _settings(build: Build) -> dict[str, str]:
    """The switches in the Makefile's order, then whatever else was typed or must be."""
    settings = {name: str(build.switches[name]) for name in SWITCHES if name in build.switches}
    for word in build.typed.words[1:] if build.typed else ():
        name, has_value, _ = word.partition("=")
        if has_value and name.isidentifier() and name not in SWITCHES:
            as_typed = word.typed.startswith(f"{name}=")
            value = word.typed if as_typed else f"={quote(word.partition('=')[2], 'bash')}"
            settings[name] = value.partition("=")[2]
    if build.targets:
        settings["ARCH"] = _arch(build.targets)
    if not build.switches.get("GPU", 1):
        settings.pop("ARCH", None)
    tools = build.changes.tools
    if "gcc" in tools:
        settings["CC"] = quote(f"gcc-{tools['gcc']}", "bash")
        settings["CPP"] = quote(f"g++-{tools['gcc']} -std=c++11", "bash")
    if "nvcc" in tools or "nvcc-gcc" in tools:
        nvcc = tools.get("nvcc") or settings.get("NVCC", "nvcc").strip("'\"").partition(" ")[0]
        host = f" -ccbin g++-{tools['nvcc-gcc']}" if "nvcc-gcc" in tools else ""
        settings["NVCC"] = quote(nvcc + host, "bash")
    return settings


def _arch(targets: Targets) -> str:
    if targets.kind == "listed":
        return quote(architectures.gencode(targets.capabilities), "bash")
    return f"-arch=sm_{ASK_DRIVER}" if targets.kind == "asked" else _ARCH[targets.kind]
