"""Which CUDA toolkits, cuDNN releases and drivers go together, and with which GPUs."""

from dataclasses import dataclass
from functools import cache

from triage.darknet.gpu.architectures import TEGRA, capability_of, cubin_runs
from triage.engine.rules.shipped import read_table
from triage.model.version import Version

_TURING = Version((7, 5))
_FIRST_WITH_MINOR_COMPATIBILITY = 11


@dataclass(frozen=True, slots=True)
class Toolkit:
    version: Version
    targets: tuple[Version, ...]
    driver: tuple[str, str]  # Linux, Windows; as NVIDIA prints them.
    gcc: Version
    visual_studio: int
    unverified: tuple[str, ...]

    def target_for(self, gpu: Version) -> Version | None:
        """The best architecture that it can compile for the GPU."""
        if gpu in TEGRA:
            return gpu  # A Jetson's toolkit comes with the board.
        if gpu == _TURING and gpu not in self.targets:
            return None  # Turing runs Volta's cubins, but CUDA 9's libraries fail on it.
        return max((target for target in self.targets if cubin_runs(target, gpu)), default=None)

    def dropped(self, gpu: Version) -> bool:
        return gpu < self.targets[0]

    def predates(self, gpu: Version) -> bool:
        return gpu > self.targets[-1] and self.target_for(gpu) is None


@dataclass(frozen=True, slots=True)
class Cudnn:
    version: Version
    lowest: Version
    cuda: tuple[Version, ...]
    unverified: tuple[Version, ...]

    def built_for(self, cuda: Version) -> bool | None:
        if any(interchangeable(cuda, listed) for listed in self.cuda):
            return True
        return None if any(interchangeable(cuda, v) for v in self.unverified) else False

    def predates(self, gpu: Version) -> bool:
        """Even its newest build is for a toolkit from before the GPU."""
        newest = toolkit(max(self.cuda + self.unverified))
        return newest is not None and newest.predates(gpu)


def interchangeable(one: Version, other: Version) -> bool:
    """Whether what was built for one CUDA version runs with the other."""
    if one.major >= _FIRST_WITH_MINOR_COMPATIBILITY:
        return one.major == other.major
    return one.compare(Version(other.parts[:2])) == 0


@cache
def toolkits() -> list[Toolkit]:
    return [
        Toolkit(
            version=_version(name),
            targets=tuple(map(capability_of, row["targets"])),
            driver=tuple(row["driver"]),
            gcc=_version(row["gcc"]),
            visual_studio=row["visual_studio"],
            unverified=tuple(row.get("unverified", ())),
        )
        for name, row in read_table("reference/toolkits.toml").items()
    ]


def toolkits_called(version: Version) -> list[Toolkit]:
    """One for 11.4 or 11.4.2, the whole series for 11, and none for a version not in the table."""
    return [row for row in toolkits() if row.version.compare(version) == 0]


def toolkit(version: Version | None) -> Toolkit | None:
    found = toolkits_called(version) if version else []
    return found[0] if len(found) == 1 else None


def toolkits_for(gpu: Version) -> list[Toolkit]:
    """Those that name the GPU's own architecture."""
    return [row for row in toolkits() if gpu in row.targets]


def span_in_words(rows: list[Toolkit]) -> str | None:
    if not rows:
        return None
    first, last = rows[0], rows[-1]
    if last is toolkits()[-1]:
        return f"CUDA {first.version} or later"
    if first is toolkits()[0]:
        return f"CUDA {last.version} or older"
    return f"CUDA {first.version} to {last.version}"


def newest_cuda_for(driver: Version, windows: bool) -> Version | None:
    """The newest toolkit of the driver's branch or before; None if that rests on a guess."""
    fitting = [row for row in toolkits() if _version(row.driver[windows]).major <= driver.major]
    return fitting[-1].version if fitting and "driver" not in fitting[-1].unverified else None


@cache
def cudnn_lines() -> list[Cudnn]:
    return [
        Cudnn(
            version=_version(name),
            lowest=_version(row["lowest"]),
            cuda=tuple(map(_version, row["cuda"])),
            unverified=tuple(map(_version, row.get("unverified", ()))),
        )
        for name, row in read_table("reference/cudnn.toml").items()
    ]


def cudnn_lines_called(version: Version) -> list[Cudnn]:
    """One for 7.6.5, every line of the series for 7, and none for a series not in the table."""
    series = [line for line in cudnn_lines() if line.version.major == version.major]
    return series if len(version.parts) == 1 else [s for s in series if s.version <= version][-1:]


def best_cudnn(lines: list[Cudnn], cuda: Version) -> Cudnn:
    """The newest; but where one build serves a major version, the first tested with this minor."""
    if cuda.major < _FIRST_WITH_MINOR_COMPATIBILITY:
        return lines[-1]
    tested = (line for line in lines if any(v.major == cuda.major and v >= cuda for v in line.cuda))
    return next(tested, lines[-1])


def _version(text: str) -> Version:
    return Version(tuple(map(int, text.split("."))))
