"""The commands for a CMake build: hank-ai's, AlexeyAB's and caffe-yolov3's."""

from dataclasses import dataclass, field

from triage.darknet.build.plan import HANK, NEW_FOLDER, STUBS, Build, Targets
from triage.darknet.command.splitting import ASK_DRIVER
from triage.darknet.gpu import architectures
from triage.engine.domain import Written
from triage.engine.rules.shells import WINDOWS_SHELLS, Typed, quote

# Each Makefile switch under its name in that fork's CMake files.
_SWITCHES = {
    "hank": {"GPU": "DARKNET_TRY_CUDA", "AVX": "ENABLE_SSE_AND_AVX"},
    "alexeyab": {
        "GPU": "ENABLE_CUDA",
        "CUDNN": "ENABLE_CUDNN",
        "OPENCV": "ENABLE_OPENCV",
        "AVX": "ENABLE_SSE_AND_AVX_FLAGS",
        "ZED_CAMERA": "ENABLE_ZED_CAMERA",
    },
    "caffe": {},
}
_FOLDERS = {"hank": "build", "alexeyab": "build_release", "caffe": "."}  # As their READMEs have it.
_VCPKG_OF_HANK = "C:/src/vcpkg/scripts/buildsystems/vcpkg.cmake"
_TAKES_VALUE = ("-G", "-A", "-T")


@dataclass(slots=True)
class Configuring:
    """A `cmake` line, in its words as typed."""

    source: str | None = None
    folder: str | None = None  # None is the current one.
    options: dict[str, str] = field(default_factory=dict)  # Each `-D` word, by its name.
    others: list[str] = field(default_factory=list)

    def line(self) -> str:
        rest = [*self.others, *self.options.values()]
        if self.folder:
            return " ".join(["cmake", "-S", self.source or ".", "-B", self.folder, *rest])
        return " ".join(["cmake", *rest, self.source or ".."])


def write(build: Build) -> Written:
    fork = build.fork if build.fork in _SWITCHES else "alexeyab"
    configuring = _configuring(build, fork)
    for name, value in _options(build, fork, configuring).items():
        configuring.options[name] = _option(name, value, build.shell)
    folder = configuring.folder or "."
    # hank-ai's files ask git for the version in the current folder, not in the source's.
    lines = [f"git clone {HANK} {NEW_FOLDER}", f"cd {NEW_FOLDER}"] * build.wants("clone")
    lines += ["git pull"] * build.wants("update")
    if build.wants("fresh"):  # CMake remembers the tools that it found, and those that it did not.
        lines.append(f"cmake -E remove -f {f'{folder}/'.removeprefix('./')}CMakeCache.txt")
    lines += [configuring.line(), *_building(build, fork, folder)]
    how = _where(build, configuring)
    if fork == "hank" and build.wants("install") and build.shell in WINDOWS_SHELLS:
        how += " Then run the installer that this creates in the build folder."
    return Written(how, "\n".join(lines))


def _where(build: Build, configuring: Configuring) -> str:
    if build.wants("clone"):
        return ""
    if not configuring.folder:
        return "Run this in your build folder."
    return "" if build.typed else "Run this in the darknet folder."


def _configuring(build: Build, fork: str) -> Configuring:
    folder = build.folder or _FOLDERS[fork]
    if build.typed:
        configuring = _read(list(build.typed.words[1:]), build.shell)
    else:
        configuring = Configuring(folder=None if folder == "." else folder)
        if fork != "caffe":
            configuring.options["CMAKE_BUILD_TYPE"] = "-DCMAKE_BUILD_TYPE=Release"
    if build.wants("clone"):
        configuring.source, configuring.folder = ".", _FOLDERS[fork]
    elif configuring.source == "." and configuring.folder in (None, ".") and fork == "hank":
        configuring.folder = _FOLDERS[fork]  # It refuses to be built beside its source.
    return configuring


def _read(words: list[Typed], shell: str) -> Configuring:
    read = Configuring()
    while words:
        word = words.pop(0)
        if word in ("-D", "-S", "-B") and words:
            value = words.pop(0)
            word = Typed(word + value, word + value.typed)
        if word.startswith("-D"):
            read.options[word[2:].partition("=")[0].partition(":")[0]] = word.typed
        elif word.startswith(("-S", "-B")):
            path = word.typed[2:] if word.typed[0] == "-" else quote(word[2:], shell)
            read.source, read.folder = (
                (path, read.folder) if word[1] == "S" else (read.source, path)
            )
        elif word.startswith("-"):
            read.others += (
                [word.typed, words.pop(0).typed] if word in _TAKES_VALUE and words else [word.typed]
            )
        elif read.source is None and word:
            read.source = word.typed
    if read.folder and not read.source:
        read.source = "."
    return read


def _options(build: Build, fork: str, configuring: Configuring) -> dict[str, str]:
    changes, given = build.changes, configuring.options
    # AlexeyAB's are off unless they are asked for, and hank-ai's on.
    shown = {name: 1 for name, on in build.switches.items() if on and fork == "alexeyab"}
    names = _SWITCHES[fork]
    options = {names[name]: "ON" for name in shown if name in names and names[name] not in given}
    for name, on in changes.switches.items():
        if name in names and (fork != "hank" or not on or names[name] in given):
            options[names[name]] = "ON" if on else "OFF"
    if build.targets and fork != "caffe":
        prefix = "DARKNET" if fork == "hank" else "CMAKE"
        options[f"{prefix}_CUDA_ARCHITECTURES"] = listed(build.targets)
    tools, prefix = changes.tools, "" if fork == "caffe" else "CMAKE_"
    if nvcc := tools.get("nvcc"):
        root = {"CUDA_TOOLKIT_ROOT_DIR": nvcc.removesuffix("/bin/nvcc")}
        options |= root if fork == "caffe" else {"CMAKE_CUDA_COMPILER": nvcc}
    if gcc := tools.get("gcc"):
        options |= {"CMAKE_C_COMPILER": f"gcc-{gcc}", "CMAKE_CXX_COMPILER": f"g++-{gcc}"}
    if gcc := tools.get("nvcc-gcc", gcc):
        options[f"{prefix}CUDA_HOST_COMPILER"] = f"/usr/bin/g++-{gcc}"
    forgets = build.wants("fresh") or build.wants("clone")
    if (
        fork == "hank"
        and build.shell in WINDOWS_SHELLS
        and forgets
        and "CMAKE_TOOLCHAIN_FILE" not in given
    ):
        options["CMAKE_TOOLCHAIN_FILE"] = _VCPKG_OF_HANK
    return options | changes.options


def listed(targets: Targets) -> str:
    if targets.kind == "listed":
        return architectures.cmake_list(targets.capabilities)
    return {"asked": ASK_DRIVER, "all": "all-major"}.get(targets.kind, "native")


def _option(name: str, value: str, shell: str) -> str:
    if shell == "powershell" and "." in value:  # It would split a bare word at the dot.
        return "'" + f"-D{name}={value}".replace("'", "''") + "'"
    return f"-D{name}={value if value == ASK_DRIVER else quote(value, shell)}"


def _building(build: Build, fork: str, folder: str) -> list[str]:
    windows = build.shell in WINDOWS_SHELLS
    words = [STUBS] * build.wants("stubs") + ["cmake", "--build", folder]
    words += ["--config", "Release"] * windows + ["--parallel", "4"] * (fork != "caffe")
    if fork == "alexeyab":  # This only copies darknet to the top of its checkout.
        return [" ".join([*words, "--target", "install"])]
    if fork == "caffe" or not build.wants("install"):
        return [" ".join(words)]
    newest = f"$(ls -t {folder}/darknet-*.deb | head -1)"
    return [" ".join([*words, "--target", "package"]), *[f"sudo dpkg -i {newest}"] * (not windows)]
