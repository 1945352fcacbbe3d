"""A tension test whose grip is steered so that the crack opens at a steady rate.

python opening_control.py

The bar is so long that it gives back more elongation after the peak than the crack takes up. A grip that only moved
on would snap it at once. Here the grip backs away, and the test follows the whole softening curve.
"""

import matplotlib.pyplot as plt
import numpy as np

import cleave

LENGTH, SIDE, YOUNG, DENSITY = 0.6, 0.05, 30e9, 2400
STRENGTH, FRACTURE_ENERGY = 3e6, 75
GAUGE_LENGTH = 0.04
OPENING_RATE = 5e-4  # m/s
STEPS_BETWEEN_READINGS = 5

CASE = {
    "mesh": {"generate": "rectangle", "size": [LENGTH, SIDE], "cells": [24, 2]},
    "model": {"plane": "stress", "thickness": SIDE, "kinematics": "small", "damping": 4e4},
    "material": {"young": YOUNG, "poisson": 0, "density": DENSITY},
    "cohesive": {"where": f"abs(x - {LENGTH - SIDE}) < 1e-9", "strength": STRENGTH, "fracture_energy": FRACTURE_ENERGY},
    "boundary": [
        {"on": "left", "fixed": True},
        {"name": "grip", "on": "right", "velocity_x": 1e-3, "velocity_y": 0},
    ],
    "gauge": {
        "name": "clip",
        "from": [LENGTH - SIDE - GAUGE_LENGTH / 2, SIDE / 2],
        "to": [LENGTH - SIDE + GAUGE_LENGTH / 2, SIDE / 2],
    },
    "probe": {"name": "end", "at": [LENGTH, SIDE / 2]},
    "time": {"end": 0.11},
}


def main() -> None:
    simulation = cleave.Simulation(CASE, frames=False)
    gain = 1 / (8 * STEPS_BETWEEN_READINGS * simulation.time_step)  # the grip's speed for each unit of lag
    while not simulation.at_end:
        lag = OPENING_RATE * simulation.time - simulation.reading["clip.opening"]
        simulation.set_amplitude("grip", gain * lag / 1e-3)
        simulation.advance(STEPS_BETWEEN_READINGS)
    result = simulation.finish()

    history = result.history
    travel, load = history["end.ux"], history["grip.fx"]
    print(f"peak {load.max():.4g} N")
    print(f"the grip went back by {(np.maximum.accumulate(travel) - travel).max():.3g} m")
    print(f"fracture energy {result.summary['energy']['fracture'] / SIDE**2:.4g} J/m2")

    plt.plot(1e6 * travel, load, label="the grip's travel")
    plt.plot(1e6 * history["clip.opening"], load, label="the gauge's opening")
    plt.xlabel("µm")
    plt.ylabel("load, N")
    plt.legend()
    plt.savefig("opening_control.png")


if __name__ == "__main__":
    main()
