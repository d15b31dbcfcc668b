"""What doctor finds of the program, its build and the machine."""

from triage.darknet.findings.found import Found


class ProgramNotBuilt(Found):
    """The folder contains no darknet program."""


class ProgramNotExecutable(Found):
    """The program may not be executed."""

    path: str


class ProgramOtherProcessor(Found):
    """The program is built for another processor."""

    built_for: str | None
    host: str


class ProgramOtherSystem(Found):
    """The program is built for another operating system."""

    built_for: str | None
    host: str


class LibraryMissing(Found):
    """Libraries are not found. A copy of `name` is in `folder`, or `other` is another version."""

    names: str
    name: str
    folder: str | None = None
    other: str | None = None


class LibraryTooOld(Found):
    """A library lacks a symbol version that the program needs."""

    name: str
    version: str


class DisplayAbsent(Found):
    """The program can open windows, and there is no display."""


class ProgramOnGpu(Found):
    """There is a GPU, and the program is built for one. Signals say whether they fit."""


class ProgramIgnoresGpu(Found):
    """There is a GPU, and the program is built for the CPU."""


class ProgramMixedCode(Found):
    """Part of the program holds no code for the GPU."""

    held: str


class OtherGpuNotCovered(Found):
    """The program holds no code for a further GPU."""

    name: str | None
    held: str


class ToolkitForNextBuild(Found):
    """There is a GPU and a CUDA toolkit, and no GPU program yet."""

    gcc: str | None


class BuildListRejected(Found):
    """The build lists an architecture that nvcc refuses. If `pending`, make will use it."""

    file: str
    listed: str
    pending: bool
    rejected: str


class BuildListMissesGpu(Found):
    """The build lists no architecture that runs on the GPU."""

    file: str
    listed: str
    pending: bool


class GpuAbsent(Found):
    """No driver offers an NVIDIA GPU."""


class GpusHidden(Found):
    """`CUDA_VISIBLE_DEVICES` hides every GPU."""

    setting: str | None


class DriverOutOfStep(Found):
    """NVIDIA's libraries do not match the loaded kernel module."""


class OutputBreaksOff(Found):
    """What `parse --tee` read ends before darknet's usual last line."""
