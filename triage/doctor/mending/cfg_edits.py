"""Slips in the cfg. Each edit comes from the finding of the check that doctor reports."""

import re
from collections.abc import Callable, Iterable, Iterator

from triage.darknet.findings import in_cfg
from triage.darknet.findings.found import Found
from triage.darknet.network.cfgs import Cfg
from triage.darknet.network.checks import heads, joins, mistyped_numbers, net, words
from triage.darknet.network.options import integer, integers, word
from triage.doctor.mending.set_up import SetUp
from triage.edits.edit import Edit
from triage.edits.text_lines import Lines
from triage.model.report import Finding, Section

Said = tuple[str, str] | None  # What was changed in the lines, and the doubt about it.
Change = Callable[[Finding, Lines, Cfg], Said]
_NET = re.compile(r"\s*[#;]*\s*\[?\s*net(work)?\s*\]?\s*", re.IGNORECASE)
_SETTING_SLIP = re.compile(r"\s*([a-z_]+)(?:\s*:\s*|\s+)([-\d., ]+|[a-z_]+)\s*")
_KEYS_WITH_WORDS = ("activation", "policy")


def cfg_edit(set_up: SetUp, lines: Lines, what: str, doubt: str = "") -> Iterator[Edit]:
    if lines.changed:
        yield Edit(what, {set_up.given("cfg") or "": lines.content()}, doubt=doubt)


def set_option(lines: Lines, section: Section, key: str, value: object, after: str = "") -> None:
    """A key that the section lacks is added, after the line of `after` or the header."""
    if key in section.options:
        lines.set_value(section.options[key].evidence.line or 1, value)
    else:
        place = section.options.get(after) or section
        lines.add_after(place.evidence.line or 1, f"{key}={value}")


def _line(finding: Finding, which: int = 0) -> int:
    return finding.evidence[which].line or 1


def _section(finding: Finding, cfg: Cfg) -> Section:
    sections = filter(None, (cfg.net, *cfg.sections))
    return [section for section in sections if (section.evidence.line or 0) <= _line(finding)][-1]


def _number(finding: Finding, lines: Lines, cfg: Cfg) -> Said:
    key, number, meant = (finding.values[name] for name in ("key", "number", "meant"))
    lines.set_value(_line(finding), meant)
    return f"Write {key}={meant} for {number}, on line {_line(finding)}.", ""


def _spelling(finding: Finding, lines: Lines, cfg: Cfg) -> Said:
    number, typed, meant = _line(finding), str(finding.values["word"]), str(finding.values["meant"])
    line = lines[number]
    before, mark, comment = line.partition("#")
    if meant.startswith("["):
        new = meant
    elif typed.startswith(f"{meant}#") or typed not in line.partition("=")[0].replace(" ", ""):
        new = re.sub(r"(=\s*).*", lambda found: found[1] + meant, before)
    else:
        new, mark = re.sub(r"^(\s*)[^=]*?(?=\s*=)", lambda found: found[1] + meant, line), ""
    # Only hank-ai's fork lets a comment follow a header or a word.
    lines.replace(number, *([mark + comment] if mark else []), new)
    return f"Write {meant} for {typed}, on line {number}.", ""


def _lacking_option(finding: Finding, lines: Lines, cfg: Cfg) -> Said:
    if not str(finding.values["word"]).endswith("="):
        return None
    lines.replace(_line(finding), f"#{lines[_line(finding)]}")
    doubt = "The network will then be different from the one that the cfg's author trained."
    return f"Turn off line {_line(finding)}: this darknet has no {finding.values['word']}.", doubt


def _size(finding: Finding, lines: Lines, cfg: Cfg) -> Said:
    stride, first = int(str(finding.values["stride"])), _section(finding, cfg)
    for key in ("width", "height"):
        if (size := integer(first, key)) % stride:
            set_option(lines, first, key, max((size + stride // 2) // stride, 1) * stride)
    return f"Round the width and height to the nearest multiple of {stride}.", ""


def _no_input(finding: Finding, lines: Lines, cfg: Cfg) -> Said:
    key, first = str(finding.values["key"]), _section(finding, cfg)
    other = integer(first, "height" if key == "width" else "width")
    value = 3 if key == "channels" else other if other > 0 else 416
    set_option(lines, first, key, value)
    return f"Set {key}={value}.", "This is the usual value, but you may want another."


def _anchors(finding: Finding, lines: Lines, cfg: Cfg) -> Said:
    pairs, head = finding.values.get("pairs"), _section(finding, cfg)
    masks = [at for other in cfg.heads for at in integers(other, "mask")]
    if not pairs or max(masks, default=0) >= int(str(pairs)):
        return None
    set_option(lines, head, "num", pairs, after="anchors")
    doubt = (
        "" if masks and max(masks) + 1 == pairs else "Or some anchors are missing from the line."
    )
    return (
        f"Set num={pairs}, the number of anchors on line {head.options['anchors'].evidence.line}.",
        doubt,
    )


def _join(finding: Finding, lines: Lines, cfg: Cfg) -> Said:
    partner, sources = finding.values.get("partner"), word(_section(finding, cfg), "layers")
    if partner is None or sources.count(",") != 1:
        return None
    lines.set_value(_line(finding), f"{sources.partition(',')[0]},{partner}")
    return (
        f"Join layer {partner} on line {_line(finding)}.",
        "This value fits, but other values may fit too.",
    )


def _unpaired_steps(finding: Finding, lines: Lines, cfg: Cfg) -> Said:
    first, usual = _section(finding, cfg), finding.values.get("steps")
    steps = word(first, "steps") or usual
    if not steps:
        return None
    scales = [scale for scale in word(first, "scales").split(",") if scale]
    wanted = str(steps).rstrip(",").count(",") + 1
    if "steps" not in first.options or str(steps).endswith(","):
        set_option(lines, first, "steps", str(steps).rstrip(","), after="policy")
    if len(scales) < wanted:
        padded = ",".join(scales + [".1"] * (wanted - len(scales)))
        set_option(
            lines, first, "scales", padded, "steps" if "steps" in first.options else "policy"
        )
    return "Give steps= and scales= one value each for every step.", ""


_CHANGES: dict[type[Found], Change] = {
    in_cfg.CfgNumberMisread: _number,
    in_cfg.WordMisspelt: _spelling,
    in_cfg.ForkLacks: _lacking_option,
    in_cfg.SizeNotMultiple: _size,
    in_cfg.CfgNoInput: _no_input,
    in_cfg.AnchorsCount: _anchors,
    in_cfg.MaskRange: _anchors,
    in_cfg.JoinMismatch: _join,
    in_cfg.StepsUnpaired: _unpaired_steps,
}
_CHECKS: tuple[Callable[[Cfg], Iterable[Finding]], ...] = (
    mistyped_numbers.check_numbers, words.check_layer_names, words.check_activations,
    words.check_options, net.check_input, joins.check_size, heads.check_anchors, joins.check_joins,
    net.check_schedule,
)  # fmt: skip


def _by_findings(set_up: SetUp) -> Iterator[Edit]:
    changes = {kind.check(): change for kind, change in _CHANGES.items()}
    for check in _CHECKS:
        tried: set[tuple[str, int, str]] = set()
        while (cfg := set_up.cfg()) and cfg.net and (lines := set_up.lines(set_up.given("cfg"))):
            # An edit may move the lines below it, so the cfg is read anew after each.
            fresh = (f for f in check(cfg) if f.check in changes and _place(f) not in tried)
            if not (finding := next(fresh, None)):
                break
            tried.add(_place(finding))
            if said := changes[finding.check](finding, lines, cfg):
                yield from cfg_edit(set_up, lines, *said)


def _place(finding: Finding) -> tuple[str, int, str]:
    return finding.check, _line(finding), finding.evidence[0].text


def _net_header(set_up: SetUp) -> Iterator[Edit]:
    findings, lines = set_up.read_settings("cfg").findings, set_up.lines(set_up.given("cfg"))
    if not lines or all(finding.check != in_cfg.CfgNoNet.check() for finding in findings):
        return
    for number, line in lines.numbered():
        if _NET.fullmatch(line):
            lines.replace(number, "[net]")
            break
        if re.match(r"\s*\w+\s*=", line):
            lines.replace(number, "[net]", line)
            break
        if line.lstrip().startswith("["):
            return
    yield from cfg_edit(set_up, lines, "Start the cfg with [net].")


def _equal_signs(set_up: SetUp) -> Iterator[Edit]:
    if lines := set_up.lines(set_up.given("cfg")):
        for number, line in lines.numbered():
            slip = _SETTING_SLIP.fullmatch(line)
            if slip and (slip[1] in _KEYS_WITH_WORDS or re.search(r"\d", slip[2])):
                lines.replace(number, f"{slip[1]}={slip[2].strip()}")
        yield from cfg_edit(set_up, lines, "Put = between each key and its value.")


def _repeated_keys(set_up: SetUp) -> Iterator[Edit]:
    """The other forks take the first of two, and run."""
    findings = set_up.read_settings("cfg").findings if set_up.fork == "hank" else []
    for finding in (each for each in findings if each.check == in_cfg.CfgDuplicateKey.check()):
        if lines := set_up.lines(set_up.given("cfg")):
            first, second = (lines[_line(finding, at)].replace(" ", "") for at in (0, 1))
            unwanted = _line(finding, 0 if first in ("batch=1", "subdivisions=1") else 1)
            lines.replace(unwanted, f"#{lines[unwanted]}")
            doubt = (
                ""
                if first == second
                else "The two lines are different, and you may want to keep the other one."
            )
            what = f"Turn off line {unwanted}: its section sets {finding.values['key']}= twice."
            yield from cfg_edit(set_up, lines, what, doubt)


MENDERS = (_net_header, _equal_signs, _repeated_keys, _by_findings)
