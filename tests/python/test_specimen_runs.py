"""Runs on the specimens."""

import numpy as np
import pytest
from scipy.spatial import KDTree
from specimen_samples import PULL, ROCK, STRONG, WEAK, areas, make, sample

import cleave
from cleave.specimens import Rectangle, bedding


def run(mesh, end, **tables):
    case = cleave.Case({"material": [ROCK], "time": {"end": end}, "output": {"frames": 0}} | tables)
    case.mesh = mesh
    case["mesh.order"] = 1
    return cleave.run(case, device="cpu", threads=1)


def share_of_cracks_on(mesh, group, result):
    middles = KDTree(mesh.points[mesh.groups[group]].mean(axis=1))
    return np.mean(middles.query(np.column_stack([result.cracks["x"], result.cracks["y"]]))[0] < 1e-6)


@pytest.mark.filterwarnings("ignore::cleave.CaseWarning")
class TestRuns:
    def test_weak_grain_boundaries_crack_and_the_grains_do_not(self):
        mesh = sample("grains", 0)
        laws = [STRONG, WEAK | {"between": ["grain=*", "grain=*"]}]
        result = run(mesh, 1e-4, cohesive=laws, boundary=PULL)
        assert result.summary["fragments"] >= 2
        assert share_of_cracks_on(mesh, "grain_boundaries", result) == 1

    def test_concrete_is_as_stiff_as_its_phases_allow(self):
        materials = [ROCK | {"on": "mortar", "young": 20e3}, ROCK | {"on": "aggregate", "young": 80e3}]
        supports = [
            {"on": "bottom", "displacement_y": 0},
            {"at": [0, 0], "displacement_x": 0},
            {"on": "top", "displacement_y": 24e-4},
        ]
        case = cleave.Case({"material": materials, "boundary": supports, "model": {"plane": "stress"}, "static": {}})
        case.mesh = sample("round aggregates", 0)
        young = cleave.run(case, device="cpu", threads=1).history["top.fy"][-1] / 30 / 1e-4
        reuss, voigt = 1 / (0.5 / 20e3 + 0.5 / 80e3), 0.5 * 20e3 + 0.5 * 80e3
        assert reuss < young < (reuss + voigt) / 2  # stiff grains in a soft matrix lie nearer the lower bound

    def test_a_crack_leaves_a_notch_and_goes_around_strong_aggregates(self):
        mesh = make("round aggregates", embed={"notch": [(0, 12), (8, 12)]})
        laws = [STRONG, WEAK | {"on": "mortar"}, WEAK | {"on": "interface", "strength": 1.5}]
        result = run(mesh, 1e-4, cohesive=laws, notch=[{"on": "notch"}], boundary=PULL)
        assert result.summary["fragments"] >= 2
        assert result.summary["crack_extent"][1] > 29
        assert share_of_cracks_on(mesh, "interface", result) > 0.4

    def test_layers_part_at_the_strength_of_their_bedding(self):
        mesh = bedding(Rectangle(8, 12), element_size=1, dip=0, spacing=4, through=(0, 2))
        slow_pull = [{"on": "top", "velocity_y": 10, "amplitude": [[0, 0], [3e-5, 1]]}, PULL[1] | {"velocity_y": 0}]
        result = run(mesh, 2e-4, cohesive=[STRONG, WEAK | {"on": "bedding"}], boundary=slow_pull)
        assert result.history["top.fy"].max() / 8 == pytest.approx(3, rel=0.05)  # waves add a little

    def test_open_joints_leave_the_blocks_as_fragments(self):
        mesh = sample("joints", 0)
        result = run(mesh, 1e-6, cohesive=[STRONG], notch=[{"on": "joints"}], boundary=PULL)
        blocks = np.bincount(mesh.cell_data["block"], areas(mesh))[1:]
        np.testing.assert_allclose(np.sort(result.fragments["area"]), np.sort(blocks), rtol=1e-5)

    @pytest.mark.parametrize("kind", ["round packing", "angular packing"])
    def test_a_packing_carries_a_piston_after_a_short_stroke(self, kind):
        walls = [
            {"name": "piston", "point": [0, 24], "normal": [0, -1], "velocity": [0, -1000]},
            {"name": "floor", "point": [0, 0], "normal": [0, 1]},
            {"point": [0, 0], "normal": [1, 0]},
            {"point": [30, 0], "normal": [-1, 0]},
        ]
        obstacles = [wall | {"shape": "wall"} for wall in walls]
        result = run(sample(kind, 0), 1.2e-4, cohesive=[], contact=[{"friction": 0.5}], obstacle=obstacles)
        # A stroke of 0.5% would put 150 MPa on a solid block, and nothing on the floor under loose grains.
        assert 8 < result.history["floor.fy"][-100:].mean() / 30 < 150
        assert result.summary["overlap"]["depth"] < 0.05
