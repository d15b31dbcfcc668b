"""Whose project the failure is in. Many projects hold a copy of darknet, and build it their way."""

from triage.darknet.signals.build_errors import build_failed
from triage.darknet.signals.setup import build_likely, program_fork, system_shell
from triage.engine.case import Case, signal
from triage.engine.symptom_signals import report_text
from triage.patterns.keywords import Guarded

_OWN_TARGETS = r"dark|darknet\w*|uselib\w*|kmeansiou|cmtc_\w+|demo|eval|detectnet\w*|yolo-plugin"
# Patterns are for lower case. The first that is found decides.
_PROJECTS = {
    "ros": Guarded(r"darknet_ros|catkin|colcon|roslaunch"),
    "dotnet": Guarded(
        r"alturos|dllnotfound|unable to load dll|badimageformat|\bc#|nuget|yolowrapper|\.csproj"
        r"|\bunity\b"
    ),
    "caffe-fork": Guarded(
        r"mobilenet.?yolo|caffe.?ssd|ssd_detect|caffe-yolo(?!v3)|\.build_release/|faster.?rcnn"
        r"|openpose|segnet"
    ),
    "other": Guarded(
        r"yolo34py|pydarknet|lightnet|darknetpy|building wheel for|node-gyp|node_modules|deepstream"
        r"|nvdsinfer|opendatacam|darkhelp|darkmark|zed-yolo|darknet_zed|unsatisfiedlinkerror"
        rf"|cmakefiles/(?!(?:{_OWN_TARGETS})\.dir)[\w.-]+\.dir"
    ),
}
# Darknet's own Makefile at work, or its own program: any other project is then only mentioned.
_DARKNET_ITSELF = Guarded(r"-o obj/|[\[ ']obj/\w+\.o\b|darknet(\.exe)? detect")
_IN_DOCKER_BUILD = Guarded(
    r"(^step \d+/\d+ : |\[.{0,30}\d+/\d+\] )run |^run (cd |c?make\b|git |sed )"
    r"|returned a non-zero code|failed to solve|docker build\b"
)


def _lowered(case: Case) -> str:
    return report_text(case).lower()


@signal("project.kind", str, internal=True)
def project_kind(case: Case) -> str:
    """`ros`, `dotnet`, `caffe-fork` or `other`; empty for a darknet fork or caffe-yolov3 itself."""
    text, caffe = case.once(_lowered), program_fork(case) == "caffe"
    kinds = (kind for kind, sign in _PROJECTS.items() if sign.search(text))
    kind = next((kind for kind in kinds if caffe or kind != "caffe-fork"), "")
    if caffe:
        return "caffe-fork" if kind and "caffe-yolov3" not in text else ""
    return "" if kind != "dotnet" and _DARKNET_ITSELF.search(text) else kind


@signal("project.in_dockerfile", bool, internal=True)
def project_in_dockerfile(case: Case) -> bool:
    """The failure came while a Docker image was being built."""
    return build_failed(case) and _IN_DOCKER_BUILD.search(case.once(_lowered)) is not None


@signal("build.tool", str, internal=True)
def build_tool(case: Case) -> str:
    """`build.likely`; or `ros`, `dotnet` or `other` where darknet is a part of another project."""
    kind = project_kind(case)
    return "other" if kind == "caffe-fork" else kind or build_likely(case)


def step_shell(case: Case) -> str:
    return "dockerfile" if project_in_dockerfile(case) else system_shell(case)
