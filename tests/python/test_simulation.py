import os

import numpy as np
import pytest

import cleave


@pytest.fixture
def pushed(square):
    """A free square of unit mass, pushed by a unit force."""
    return cleave.Case(
        {
            "mesh": square,
            "model": {"kinematics": "small", "thickness": 1},
            "material": {"young": 100.0, "poisson": 0, "density": 1},
            "cohesive": [],
            "boundary": {"on": "top", "traction": [0, 1]},
            "time": {"end": 1, "step": 0.002},
        }
    )


@pytest.mark.parametrize("seed", range(4))
def test_no_bit_depends_on_looks_or_on_how_steps_are_grouped(bar, seed, tmp_path):
    if seed % 2:
        bar.update({"model.kinematics": "finite", "material.law": "neo_hookean"})
    whole = cleave.run(bar, tmp_path / "whole")
    random = np.random.default_rng(seed)
    simulation = cleave.Simulation(bar, tmp_path / "parts")
    while not simulation.at_end:
        for look in random.choice(["energy", "reading", "history", "frame"], random.integers(3)):
            simulation.frame() if look == "frame" else getattr(simulation, look)
        simulation.advance(random.integers(8))
    assert simulation.frame().time == simulation.time == whole.summary["time"]
    parts = simulation.finish()
    assert parts.summary["state_hash"] == whole.summary["state_hash"]
    for name in ["history.csv", "cracks.csv", "frames.pvd", *(f"frames/bulk_0000{k}.vtu" for k in range(5))]:
        assert (tmp_path / "parts" / name).read_bytes() == (tmp_path / "whole" / name).read_bytes(), name


def test_a_look_shows_the_present_step(bar):
    simulation = cleave.Simulation(bar)
    simulation.advance(100)
    assert (simulation.step, simulation.time) == (100, 100 * simulation.time_step)
    bar["time"] = {"end": simulation.time, "step": simulation.time_step}
    shorter = cleave.run(bar)
    assert simulation.energy == shorter.summary["energy"]
    assert simulation.reading["cohesive_inserted"] == shorter.summary["cohesive_inserted"] > 0
    simulation.frame().velocity[:] = 0
    np.testing.assert_array_equal(simulation.frame().velocity, shorter.frame().velocity)
    assert simulation.step == 100


@pytest.mark.parametrize("looks", [False, True])
def test_an_amplitude_acts_from_the_next_step(pushed, looks):
    simulation = cleave.Simulation(pushed, frames=False)
    simulation.advance(100)
    if looks:
        assert simulation.reading["top.fy"] == pytest.approx(1)
    simulation.set_amplitude("top", -0.5)
    simulation.advance(1)
    assert simulation.reading["top.fy"] == pytest.approx(-0.5)
    result = simulation.finish()
    impulse = 0.002 * (100.5 * 1 - 399.5 * 0.5)
    assert result.fragments["velocity_y"] == pytest.approx([impulse], rel=1e-12)
    assert abs(result.summary["energy"]["error"]) < 1e-10
    assert "script" in result.summary["notes"][-1]


def test_an_obstacle_can_be_steered(pushed):
    pushed["obstacle"] = {"name": "ram", "shape": "wall", "point": [0, -5], "normal": [0, 1], "velocity": [0, 1]}
    simulation = cleave.Simulation(pushed)
    simulation.advance(249)
    simulation.set_amplitude("ram", 3)
    assert simulation.finish().history["ram.uy"][-1] == pytest.approx(0.5 * 1 + 0.5 * 3)


def test_steering_that_would_mislead_is_refused_or_warned_of(pushed):
    pushed["boundary"] = [
        {"name": "upper", "on": "top", "velocity_x": 1},
        {"name": "right", "where": "x > 0.99", "velocity_x": 1},
        {"on": "bottom", "velocity_y": 0},
    ]
    simulation = cleave.Simulation(pushed)
    with pytest.raises(cleave.BadInput, match='"upper" drives too'):
        simulation.set_amplitude("right", 2)
    with pytest.warns(cleave.CaseWarning, match="no effect"):
        simulation.set_amplitude("bottom", 2)


def test_a_bad_call_changes_nothing(pushed):
    simulation = cleave.Simulation(pushed, frames=False)
    for call, message in [
        (lambda: simulation.advance(-1), "whole number"),
        (lambda: simulation.advance(0.5), "whole number"),
        (lambda: simulation.advance(np.nan), "whole number"),
        (lambda: simulation.advance("3"), "whole number"),
        (lambda: simulation.set_amplitude("tpo", 1), 'Did you mean "top"'),
        (lambda: simulation.set_amplitude(0, 1), "not a name"),
        (lambda: simulation.set_amplitude("top", np.nan), "finite"),
        (lambda: simulation.set_amplitude("top", [1, 2]), "one number"),
        (simulation.frame, "frames=False"),
    ]:
        with pytest.raises(cleave.BadInput, match=message):
            call()
    simulation.advance(10**12)
    with pytest.raises(cleave.BadInput, match=r"reached time\.end"):
        simulation.advance()
    assert simulation.finish().summary["state_hash"] == cleave.run(pushed).summary["state_hash"]


def test_use_after_finish_is_refused(pushed):
    simulation = cleave.Simulation(pushed)
    simulation.finish()
    for call in (simulation.advance, simulation.frame, simulation.finish, simulation.stop, lambda: simulation.energy):
        with pytest.raises(cleave.BadInput, match="has finished"):
            call()


def test_it_goes_on_after_ctrl_c_and_refuses_a_call_within_a_call(bar):
    def interrupt(fraction):
        with pytest.raises(cleave.BadInput, match="busy"):
            simulation.frame()
        if not interrupted:
            interrupted.append(fraction)
            raise KeyboardInterrupt

    interrupted = []
    simulation = cleave.Simulation(bar, progress=interrupt)
    with pytest.raises(KeyboardInterrupt):
        simulation.finish()
    assert 0 < simulation.step < simulation.steps
    assert simulation.finish().summary["state_hash"] == cleave.run(bar).summary["state_hash"]


def test_a_block_leaves_a_whole_folder_that_cannot_be_resumed(pushed, tmp_path):
    with cleave.Simulation(pushed, tmp_path) as simulation:
        simulation.advance(50)
    assert [cleave.load(tmp_path).summary[key] for key in ("status", "steps")] == ["interrupted", 50]
    assert simulation.result.summary["steps"] == 50
    with pytest.raises(cleave.BadInput, match="no checkpoint"):
        cleave.run(pushed, tmp_path, resume=True)


def test_an_instability_ends_it(pushed):
    pushed["model.kinematics"] = "finite"
    simulation = cleave.Simulation(pushed)
    simulation.set_amplitude("top", 1e6)
    with pytest.raises(cleave.RunFailed, match="unstable"):
        simulation.advance(400)
    with pytest.raises(cleave.BadInput, match="failed"):
        simulation.frame()
    assert simulation.result.summary["status"] == "unstable"
    assert simulation.result.history["time"][-1] > 0


def test_a_case_without_time_has_no_steps(pulled, square):
    pulled.mesh = square
    for case in (pulled, "cable_net"):
        with pytest.raises(cleave.BadInput, match="no steps"):
            cleave.Simulation(case)


def test_a_group_is_no_boundary_unless_it_has_its_own(pushed, bar):
    with pytest.warns(cleave.CaseWarning, match="no effect"):
        cleave.Simulation(bar).set_amplitude("top", 0.5)
    bar["boundary.velocity_y"] = 1
    with pytest.raises(cleave.BadInput, match='a group of "boundary_0"'):
        cleave.Simulation(bar).set_amplitude("top", 0.5)
    pushed["boundary.during"] = [0, 0.1]
    simulation = cleave.Simulation(pushed)
    simulation.advance(60)
    with pytest.warns(cleave.CaseWarning, match="no effect"):
        simulation.set_amplitude("top", 0.5)


def test_ctrl_c_at_the_very_end_loses_nothing(pushed):
    def interrupt(fraction):
        if fraction == 1:
            raise KeyboardInterrupt

    simulation = cleave.Simulation(pushed, progress=interrupt)
    with pytest.raises(KeyboardInterrupt):
        simulation.finish()
    assert simulation.finish().summary["state_hash"] == cleave.run(pushed).summary["state_hash"]


def test_a_folder_is_freed_by_overwriting_or_dropping_its_simulation(pushed, tmp_path):
    first = cleave.Simulation(pushed, tmp_path)
    with pytest.raises(cleave.BadInput, match="a Simulation is writing there"):
        cleave.run(pushed, tmp_path)
    second = cleave.Simulation(pushed, tmp_path, overwrite=True)
    assert first.result.summary["steps"] == 0
    second.advance(7)
    del second
    assert cleave.load(tmp_path).summary["steps"] == 7


def test_a_forked_child_cannot_use_it(pushed, tmp_path):
    simulation = cleave.Simulation(pushed, tmp_path)
    if (child := os.fork()) == 0:
        try:
            simulation.advance(60)
        except cleave.BadInput:
            del simulation
            os._exit(0)
        finally:
            os._exit(1)
    assert os.waitpid(child, 0)[1] == 0
    assert simulation.finish().summary["status"] == "finished"
