import numpy as np
import pytest

import cleave
from cleave import specimens


def small_cube(**keys):
    case = cleave.Case("expanding_cube")
    case["mesh.cells"] = [4, 4, 4]
    case["time.step"] = "auto"
    for key, value in keys.items():
        case[key.replace("__", ".")] = value
    return case


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize(("order", "nodes"), [(1, 4), (2, 10)])
def test_a_solid_is_stepped_and_read_back_with_three_components(tmp_path, order, nodes):
    case = small_cube(mesh__order=order, output__frames=1)
    simulation = cleave.Simulation(case, device="cpu")
    frame = simulation.frame()
    assert frame.cells.shape == (384, nodes)
    assert frame.stress.shape == (len(frame.points), 6)
    np.testing.assert_allclose(frame.velocity, 1.5e5 * (frame.points - 0.55e-3), atol=1e-9)

    result = simulation.finish()
    written = cleave.run(case, output=tmp_path / "cube", device="cpu")
    loaded = cleave.load(tmp_path / "cube")
    assert result.summary["state_hash"] == written.summary["state_hash"] == loaded.summary["state_hash"]
    assert loaded.summary["crack_area"] == pytest.approx(loaded.cracks["area"].sum())
    assert loaded.fragments["volume"].sum() == pytest.approx(1.1e-3**3)
    assert len(loaded.fragments["volume"]) == loaded.history["fragments"][-1] > 1


@pytest.mark.filterwarnings("ignore")
def test_a_sweep_of_solids_has_the_bits_of_single_runs():
    swept = cleave.sweep(small_cube(), {"seed": [1, 2]}, device="cpu")
    alone = cleave.run(small_cube(seed=2), device="cpu")
    assert swept[1].summary["state_hash"] == alone.summary["state_hash"] != swept[0].summary["state_hash"]


@pytest.mark.filterwarnings("ignore")
def test_voronoi_grains_part_along_their_boundaries():
    case = small_cube(cohesive__between=["grain=*", "grain=*"], time__end=1.5e-6)
    case["mesh"] = {"order": 1}
    case.mesh = specimens.voronoi_grains((1.1e-3, 1.1e-3, 1.1e-3), grain_size=0.8e-3, element_size=0.25e-3, seed=1)
    assert cleave.run(case, device="cpu").summary["fragments"] == len(np.unique(case.mesh.cell_data["grain"]))
