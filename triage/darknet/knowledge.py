"""What the engine needs in order to diagnose darknet. Importing this registers every signal."""

import triage.darknet.released_signals
import triage.darknet.signals  # noqa: F401
from triage.darknet.network.checks import check_report
from triage.darknet.released import released_values, typed_values
from triage.darknet.signals.project import step_shell
from triage.darknet.writers import WRITERS
from triage.engine.case import SIGNALS
from triage.engine.domain import Domain

__all__ = ["DARKNET", "SIGNALS"]

DARKNET = Domain(
    check=check_report,
    typed_values=typed_values,
    text_values=released_values,
    writers=WRITERS,
    step_shell=step_shell,
    environment={
        "program": "program.name",
        "os": "system.os",
        "gpu": "gpu.name",
        "compute_capability": "gpu.capability",
        "cuda_runtime": "cuda.version",
        "cudnn": "cudnn.version",
        "opencv": "opencv.version",
        "driver": "driver.version",
    },
)
