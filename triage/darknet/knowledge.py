"""What the engine needs in order to diagnose darknet. Importing this registers every signal."""

import triage.darknet.signals  # noqa: F401
from triage.darknet.network.checks import check_report
from triage.engine.case import SIGNALS
from triage.engine.domain import Domain

__all__ = ["DARKNET", "SIGNALS"]

DARKNET = Domain(
    check=check_report,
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
