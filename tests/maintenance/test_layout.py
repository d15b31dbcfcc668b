"""`make lint` holds the packages to their layers. These look at single modules."""

from collections import Counter
from graphlib import TopologicalSorter
from pathlib import Path

import grimp

SOURCE = Path(__file__).parents[2] / "triage"


def test_no_modules_import_each_other_even_for_types():
    graph = grimp.build_graph("triage", cache_dir=None)
    imports = {module: graph.find_modules_directly_imported_by(module) for module in graph.modules}
    assert len([*TopologicalSorter(imports).static_order()]) == len(imports)  # Raises on a circle.


def test_no_two_modules_share_a_name():
    """But for the commands, each of which is named as it is typed."""
    names = Counter(path.name for path in SOURCE.rglob("[!_]*.py") if path.parent.name != "cli")
    assert [name for name, count in names.items() if count > 1] == []
