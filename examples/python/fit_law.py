"""Fits a cohesive law's strength and fracture energy to the curve of a tension test, with SciPy.

python fit_law.py [CURVE.csv]

The file has a heading, and then rows of elongation in m and load in N. Without one, the curve is made up: that of
exponential softening with a strength of 3 MPa and an energy of 80 J/m2, with 2% of noise.
"""

import sys
import warnings

import matplotlib.pyplot as plt
import numpy as np
from numpy.typing import NDArray
from scipy.optimize import least_squares

import cleave

Values = NDArray[np.float64]

WIDTH, HEIGHT, THICKNESS, YOUNG = 0.05, 0.1, 0.05, 30e9  # of the concrete prism
DURATION = 20e-3  # slow enough for inertia not to matter


def made_up_curve(strength: float = 3e6, energy: float = 80) -> tuple[Values, Values]:
    opening = np.linspace(0, 3 * energy / strength, 60)
    stress = np.concatenate(
        [np.linspace(0, strength, 8, endpoint=False), strength * np.exp(-opening * strength / energy)]
    )
    elongation = stress * HEIGHT / YOUNG + np.pad(opening, (8, 0))
    noise = np.random.default_rng(1).normal(1, 0.02, stress.size)
    return elongation, noise * stress * WIDTH * THICKNESS


def simulated_load(strength: float, energy: float, elongation: Values) -> Values:
    pull = elongation.max()
    result = cleave.run(
        {
            "mesh": {"generate": "rectangle", "size": [WIDTH, HEIGHT], "cells": [1, 2]},
            "model": {"plane": "stress", "thickness": THICKNESS, "kinematics": "small"},
            "material": {"young": YOUNG, "poisson": 0, "density": 2400},
            "cohesive": {
                "where": f"abs(y - {HEIGHT / 2}) < 1e-9",
                "law": "exponential",
                "strength": strength,
                "fracture_energy": energy,
            },
            "boundary": [
                {"on": "bottom", "fixed": True},
                {"on": "top", "displacement_x": 0, "displacement_y": pull, "amplitude": f"(t / {DURATION})^2"},
            ],
            "time": {"end": DURATION},
        },
        progress=False,
    )
    history = result.history
    return np.interp(elongation, pull * (history["time"] / DURATION) ** 2, history["top.fy"])


def main() -> None:
    warnings.filterwarnings("ignore", ".*the cohesive zone")  # the crack opens evenly, so it has no tip to resolve
    elongation, load = np.loadtxt(sys.argv[1], delimiter=",", skiprows=1).T if len(sys.argv) > 1 else made_up_curve()
    guess = np.array([2e6, 150])

    def misfit(factors: Values) -> Values:
        strength, energy = factors * guess
        return (simulated_load(strength, energy, elongation) - load) / float(load.max())

    # Cracks start at whole steps, so the differences must be far wider than SciPy's default.
    fit = least_squares(misfit, [1, 1], bounds=(0.1, 10), diff_step=0.01, xtol=1e-3)
    strength, energy = fit.x * guess
    print(f"strength {strength:.4g} Pa, fracture energy {energy:.4g} J/m2")

    plt.plot(1e6 * elongation, load, ".", label="measured")
    plt.plot(1e6 * elongation, simulated_load(strength, energy, elongation), label="fitted")
    plt.xlabel("elongation, µm")
    plt.ylabel("load, N")
    plt.legend()
    plt.savefig("fit_law.png")


if __name__ == "__main__":
    main()
