"""Writes the commands that build darknet. Steps say why to run one; only this says how."""

from dataclasses import dataclass, replace

from triage.engine.rules.shells import quote

_SWITCH_ORDER = ("GPU", "CUDNN", "CUDNN_HALF", "OPENCV", "LIBSO")
_CMAKE_TARGETS = {"hank": " --target package", "alexeyab": " --target install"}


@dataclass(frozen=True, slots=True)
class Build:
    fork: str | None
    system: str  # make, cmake, msvc or vcpkg. The last two get no command here.
    shell: str
    switches: dict[str, int]
    arch: str = ""  # In place of the Makefile's ARCH.

    def switched(self, **switches: int) -> "Build":
        return replace(self, switches=self.switches | switches)

    def spelt_switches(self) -> str:
        names = (name for name in _SWITCH_ORDER if name in self.switches)
        return " ".join(f"{name}={self.switches[name]}" for name in names)

    def make(self) -> str:
        arch = self.arch and f"ARCH={quote(self.arch, self.shell)}"
        return " ".join(filter(None, ["make", self.spelt_switches(), arch]))

    def make_clean(self) -> str:
        return "make clean"

    def make_from_clean(self) -> str:
        return f"{self.make_clean()} && {self.make()}"

    def again(self) -> str:
        if self.system == "make":
            return self.make_from_clean()
        target = _CMAKE_TARGETS.get(self.fork or "", "")
        return f"cmake ..\ncmake --build . --config Release{target}"

    def with_opencv(self) -> str:
        if self.system == "make":
            return self.switched(OPENCV=1).make_from_clean()
        return "cmake -DENABLE_OPENCV=ON ..\ncmake --build . --config Release --target install"

    def cmake_for_gpu(self, architectures: str, cudnn: bool) -> str:
        """In a new folder, as CMake remembers what it found in the old one."""
        listed = quote(architectures, self.shell)
        if self.fork == "hank":
            options, ending = f"-DDARKNET_CUDA_ARCHITECTURES={listed}", "package --parallel 4"
        else:
            enabled = ("CUDA", "CUDNN", "OPENCV") if cudnn else ("CUDA", "OPENCV")
            options = f"-DCMAKE_CUDA_ARCHITECTURES={listed}"
            options += "".join(f" -DENABLE_{name}=ON" for name in enabled)
            ending = "install --parallel 8"
        return (
            f"cmake -S . -B build_gpu -DCMAKE_BUILD_TYPE=Release {options}\n"
            f"cmake --build build_gpu --config Release --target {ending}"
        )
