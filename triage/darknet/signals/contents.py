"""What a report holds and what it is about: these decide the checklist."""

from triage.darknet.signals.build_errors import BUILD_TOOLS
from triage.engine.case import Case, signal
from triage.engine.symptom_signals import prose_text, report_text
from triage.prose import circumstances


@signal("report.has_log", bool)
def has_log(case: Case) -> bool:
    """It holds console output, beyond the shell's word that the program crashed."""
    return any(
        run.networks
        or run.weights
        or run.training.iterations
        or run.training.regions
        or any(message.source not in ("", "signal") for message in run.messages)
        or sum(message.kind == "output" for message in run.messages) > 1
        for run in case.report.runs
    )


@signal("report.has_command", bool)
def has_command(case: Case) -> bool:
    """It shows the command that was run."""
    shown = any(run.command for run in case.report.runs)
    return shown or circumstances.OTHER_COMMAND.search(report_text(case)) is not None


@signal("report.has_cfg", bool)
def has_cfg(case: Case) -> bool:
    """It holds a cfg, or part of one."""
    cfg_keys = {"batch", "subdivisions", "width", "filters", "max_batches"}
    return any(s.name or cfg_keys & s.options.keys() for s in case.report.sections)


@signal("report.has_data_file", bool)
def has_data_file(case: Case) -> bool:
    """It holds a .data file."""
    return any({"train", "names"} & section.options.keys() for section in case.report.sections)


@signal("report.has_progress", bool)
def has_progress(case: Case) -> bool:
    """It holds training progress lines."""
    return any(run.training.iterations for run in case.report.runs)


@signal("report.names_gpu", bool)
def names_gpu(case: Case) -> bool:
    """It names a GPU, even one that the log contradicts."""
    return case.find("gpu") is not None


@signal("report.names_compiler", bool)
def names_compiler(case: Case) -> bool:
    """It names the C++ compiler."""
    return case.find("compiler") is not None


@signal("report.names_architectures", bool)
def names_architectures(case: Case) -> bool:
    """It shows the GPU architectures that were built."""
    return case.find("architectures") is not None


@signal("report.unread_screenshot", bool)
def unread_screenshot(case: Case) -> bool:
    """It has a screenshot that was not read."""
    return any(unread.kind == "screenshot" for unread in case.report.unread)


@signal("report.unread_attachment", bool)
def unread_attachment(case: Case) -> bool:
    """It has an attachment that was not read."""
    return any(unread.kind == "attachment" for unread in case.report.unread)


@signal("report.about_building", bool)
def about_building(case: Case) -> bool:
    """The first error is a build tool's; with no error, the title speaks of building."""
    if errors := case.run.errors:
        return errors[0].source in BUILD_TOOLS
    return circumstances.BUILDING.search(case.report.title) is not None


@signal("report.about_results", bool)
def about_results(case: Case) -> bool:
    """Nothing crashes, but the reporter says that nothing is detected."""
    return not case.run.errors and circumstances.POOR_RESULTS.search(prose_text(case)) is not None


@signal("report.about_gpu", bool)
def about_gpu(case: Case) -> bool:
    """The GPU may matter: the report speaks of it or of a crash, or shows too little to tell."""
    if case.fact("built_with_gpu") == "0" or case.fact("os") == "macos" or about_results(case):
        return False
    return not has_log(case) or circumstances.GPU_OR_CRASH.search(report_text(case)) is not None
