"""What an ELF or PE file asks of the loader."""

import stat
import struct
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import BinaryIO, Literal

import pefile  # type: ignore[import-untyped]
from elftools.common.exceptions import ELFError
from elftools.construct import ConstructError
from elftools.elf.dynamic import DynamicSegment
from elftools.elf.elffile import ELFFile
from elftools.elf.gnuversions import GNUVerDefSection, GNUVerNeedSection

from triage.errors import InputError

_ELF_PROCESSORS = {"EM_X86_64": "x86_64", "EM_386": "x86", "EM_AARCH64": "aarch64", "EM_ARM": "arm"}
_PE_PROCESSORS = {0x8664: "x86_64", 0x14C: "x86", 0xAA64: "aarch64"}
_WEAK = 2
_MAX_VERSIONS = 500  # A damaged file may claim billions.
_MACH_O = (b"\xcf\xfa\xed\xfe", b"\xca\xfe\xba\xbe")
_DAMAGE = (
    *(ELFError, ConstructError, pefile.PEFormatError, struct.error),
    *(ValueError, OverflowError, LookupError, AssertionError, TypeError, MemoryError),
)


@dataclass(frozen=True, slots=True)
class Linkage:
    system: Literal["linux", "windows", "macos"]
    processor: str | None = None
    needed: tuple[str, ...] = ()
    rpath: tuple[Path, ...] = ()  # Searched before LD_LIBRARY_PATH, also for indirect needs.
    runpath: tuple[Path, ...] = ()  # Searched after it, for direct needs only.
    versions_needed: tuple[tuple[str, str], ...] = ()  # Such as libc.so.6 and GLIBC_2.38.
    versions_offered: frozenset[str] = frozenset()


def read_linkage(path: Path) -> Linkage:
    try:
        if not stat.S_ISREG(path.stat().st_mode):  # Opening a pipe would wait for ever.
            raise InputError(f"{path}: not a file")
        with path.open("rb") as file:
            magic = file.read(4)
            if magic == b"\x7fELF":
                return _read_elf(file, path.resolve().parent)
        if magic.startswith(b"MZ"):
            return _read_pe(path)
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from None
    except _DAMAGE:
        raise InputError(f"{path}: the program is damaged or incomplete") from None
    if magic in _MACH_O:
        return Linkage("macos")
    raise InputError(f"{path}: not a compiled program (ELF, PE or Mach-O)")


def _read_elf(file: BinaryIO, origin: Path) -> Linkage:
    elf = ELFFile(file)
    tags: dict[str, list[str]] = {"needed": [], "rpath": [], "runpath": []}
    for segment in elf.iter_segments():
        if isinstance(segment, DynamicSegment):
            for tag in segment.iter_tags():
                for name, values in tags.items():
                    values += [getattr(tag, name)] if hasattr(tag, name) else []

    def folders(lists: list[str]) -> tuple[Path, ...]:
        named = (folder for text in lists for folder in text.split(":"))
        spelt = (folder.replace("${ORIGIN}", "$ORIGIN") for folder in named)
        return tuple(Path(folder.replace("$ORIGIN", str(origin))) for folder in spelt)

    return Linkage(
        system="linux",
        processor=_ELF_PROCESSORS.get(elf["e_machine"]),
        needed=tuple(tags["needed"]),
        rpath=() if tags["runpath"] else folders(tags["rpath"]),
        runpath=folders(tags["runpath"]),
        versions_needed=tuple(_versions_needed(elf)),
        versions_offered=frozenset(_versions_offered(elf)),
    )


def _versions_needed(elf: ELFFile) -> Iterator[tuple[str, str]]:
    for section in elf.iter_sections("SHT_GNU_verneed"):
        if isinstance(section, GNUVerNeedSection):
            for library, versions in islice(section.iter_versions(), _MAX_VERSIONS):
                firm = (v for v in islice(versions, _MAX_VERSIONS) if not v["vna_flags"] & _WEAK)
                yield from ((library.name or "", version.name) for version in firm)


def _versions_offered(elf: ELFFile) -> Iterator[str]:
    for section in elf.iter_sections("SHT_GNU_verdef"):
        if isinstance(section, GNUVerDefSection):
            for _, names in islice(section.iter_versions(), _MAX_VERSIONS):
                yield from (version.name for version in islice(names, 1))


def _read_pe(path: Path) -> Linkage:
    with pefile.PE(str(path), fast_load=True) as pe:
        imports = pefile.DIRECTORY_ENTRY["IMAGE_DIRECTORY_ENTRY_IMPORT"]
        pe.parse_data_directories([imports], import_dllnames_only=True)
        names = [entry.dll for entry in getattr(pe, "DIRECTORY_ENTRY_IMPORT", ())]
        needed = tuple(name.decode(errors="replace") for name in names)
        return Linkage("windows", _PE_PROCESSORS.get(pe.FILE_HEADER.Machine), needed)
