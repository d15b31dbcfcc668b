"""What parsing learns from a reporter's text. Its size is bounded, however long the text.

Reports are stored as JSON, so a new field needs a default and no field is ever renamed.
"""

from dataclasses import dataclass, field
from typing import Literal

from triage.model.passage import Unread

Origin = Literal["log", "tool", "prose", "image", "probe", "inferred"]
MessageKind = Literal["error", "warning", "output", "sentence"]
Intent = Literal["failure", "question", "solved", "unstated"]
FindingValue = str | int | bool | list[str]
Shape = tuple[int, int, int]  # Width, height, channels.

FactName = Literal[
    "program",  # darknet-pjreddie, darknet-alexeyab, darknet-hank, darknet or caffe-yolov3
    "checkout_after",  # The log's format shows that the source is at least this new (ISO date),
    "checkout_before",  # or older than this.
    "os",  # linux, windows or macos
    "platform",  # colab, jetson, raspberry-pi, wsl or docker
    "shell",  # bash, cmd, powershell or colab
    "gpu",
    "gpu_count",
    "gpu_memory",  # MiB
    "gpu_memory_free",  # MiB
    "compute_capability",  # 7.5
    "cuda_runtime",  # What the binary uses, or what the reporter says they installed.
    "cuda_toolkit",  # What nvcc reports.
    "cuda_driver",  # The newest CUDA that the driver supports.
    "driver",
    "cudnn",
    "cudnn_half",  # 0 or 1
    "opencv",
    "compiler",  # gcc 12.2, clang 15.0, msvc 2019
    "cmake",
    "build_system",  # make, cmake, msvc or vcpkg
    "built_with_gpu",  # 0 or 1
    "built_with_opencv",  # 0 or 1
    "architectures",  # The code that the build holds: "sm_50 compute_50 sm_61".
    "doctor",  # The version of `triage doctor` that looked at the machine: what it omits is absent.
    "mini_batch",
    "batch",
]


@dataclass(frozen=True, slots=True)
class Evidence:
    source: str
    line: int | None
    text: str
    origin: Origin


@dataclass(frozen=True, slots=True)
class Fact:
    value: str
    evidence: Evidence


Facts = dict[FactName, Fact]


@dataclass(frozen=True, slots=True)
class Location:
    file: str
    line: int | None = None
    function: str | None = None


@dataclass(frozen=True, slots=True)
class Parsed:
    """What a grammar made of a line."""

    statement: str
    said: str  # What it is about, else its message, else all of it.
    fields: dict[str, str]


@dataclass(slots=True)
class Message:
    """A line worth keeping: an error, a warning, other output, or a sentence of the reporter's."""

    kind: MessageKind
    text: str
    evidence: Evidence
    order: int  # Its place among all of the report's messages.
    source: str = ""  # What printed an error or warning: cuda, cudnn, darknet, compiler, linker...
    detail: str = ""  # The message proper, without its prefix or a stale errno.
    subject: str | None = None  # The file, library or symbol that it is about.
    locations: list[Location] = field(default_factory=list)
    count: int = 1
    asserted: bool = True  # False when the words around it make it hypothetical or solved.
    asides: list[tuple[int, int]] = field(default_factory=list)  # Such stretches of a sentence.
    # Its statement, then any inside that. Never stored: today's grammars read the text again.
    parsed: list[Parsed] = field(default_factory=list)

    def is_aside(self, position: int) -> bool:
        return any(start <= position < end for start, end in self.asides)


@dataclass(slots=True)
class Layer:
    index: int
    kind: str
    evidence: Evidence
    input: Shape | None = None
    output: Shape | None = None
    filters: int | None = None
    groups: int | None = None
    size: int | None = None
    stride: int | None = None
    bflops: float | None = None
    sources: list[int] = field(default_factory=list)  # The layers that a route or shortcut reads.


@dataclass(slots=True)
class Network:
    layers: list[Layer] = field(default_factory=list)
    total_bflops: float | None = None


@dataclass(slots=True)
class Weights:
    path: str
    evidence: Evidence
    seen_thousands: int | None = None  # Thousands of images trained on, from the file's header.
    layers_loaded: int | None = None
    loaded_evidence: Evidence | None = None


@dataclass(frozen=True, slots=True)
class Iteration:
    number: int
    loss: float | None  # None for NaN or infinity, here and in `average`.
    average: float | None
    rate: float | None
    images: int | None
    evidence: Evidence
    seconds: float | None = None


@dataclass(slots=True)
class Training:
    iterations: int = 0  # Progress lines seen.
    first: Iteration | None = None
    last: Iteration | None = None
    diverged: Iteration | None = None  # Where the average stopped being finite.
    curve: list[tuple[int, float]] = field(default_factory=list)  # Thinned (iteration, average).
    best_map: float | None = None  # Percent.
    last_map: Fact | None = None
    # The per-layer lines ("Region 82 Avg IOU: ...").
    regions: int = 0
    regions_with_objects: int = 0  # At least: a long log is skimmed.
    last_region: Evidence | None = None
    empty_region_nan: Evidence | None = None  # NaN beside "count: 0", which is harmless.
    real_region_nan: Evidence | None = None  # NaN in "No Obj", or with objects present.


@dataclass(slots=True)
class Run:
    """One program start, with the text around it."""

    part: int = 0
    command: Fact | None = None
    facts: Facts = field(default_factory=dict)
    networks: list[Network] = field(default_factory=list)
    weights: Weights | None = None
    training: Training = field(default_factory=Training)
    messages: list[Message] = field(default_factory=list)
    detections: int = 0

    @property
    def errors(self) -> list[Message]:
        return [message for message in self.messages if message.kind == "error"]


@dataclass(slots=True)
class Section:
    """A cfg section. Settings outside one (.data lines, Makefile switches) have the name ""."""

    name: str
    evidence: Evidence
    options: dict[str, Fact] = field(default_factory=dict)
    whole_file: bool = False  # Read from a whole file, so what it lacks is really absent.
    after_gap: bool = False  # Other text stands between the previous section's header and its own.


@dataclass(slots=True)
class Finding:
    """What a check of a cfg, a file or the machine saw. Its type is in `darknet/findings/`."""

    check: str
    evidence: list[Evidence]
    values: dict[str, FindingValue] = field(default_factory=dict)
    count: int = 1


@dataclass(slots=True)
class Report:
    runs: list[Run] = field(default_factory=list)
    facts: Facts = field(default_factory=dict)  # From tools, probes and prose: true of every run.
    title: str = ""
    intent: Intent = "unstated"
    sections: list[Section] = field(default_factory=list)
    findings: list[Finding] = field(default_factory=list)
    unread: list[Unread] = field(default_factory=list)
    images_read: list[str] = field(default_factory=list)
    capped: list[str] = field(default_factory=list)  # What hit a cap: runs, messages, layers...
