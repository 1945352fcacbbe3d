"""How fast a crack runs against the energy that the strip has stored, with its spread over seeds.

python crack_speed.py [--seeds N] [--cells NX NY]
"""

import argparse

import matplotlib.pyplot as plt
import numpy as np

import cleave

LENGTH, THICKNESS = 16e-3, 1e-3  # of the built-in bar
FRACTURE_ENERGY = 352
STRAINS = (0.015, 0.018, 0.021, 0.024)


def stretched_by(strain: float) -> list[str]:
    """With the contraction that leaves the ends free of stress."""
    return [f"-0.35 / 0.65 * {strain} * (x - 8e-3)", f"{strain} * (y - 2e-3)"]


def speed(result: cleave.Result) -> float:
    """The slope of the tip's place against time, away from the notch and the far end."""
    time, tip = result.history["time"], result.history["crack_xmax"]
    running = (tip > 4e-3) & (tip < 12e-3)
    return float(np.polyfit(time[running], tip[running], 1)[0]) if running.sum() > 1 else 0.0


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, default=8)
    parser.add_argument("--cells", type=int, nargs=2, default=[192, 48])
    arguments = parser.parse_args()

    case = cleave.Case("notched_bar")
    case.update({"mesh.cells": arguments.cells, "cohesive.scatter": 0.1, "time": {"end": 16e-6}})
    varied = {"initial.displacement": [stretched_by(strain) for strain in STRAINS], "seed": range(arguments.seeds)}
    results = cleave.sweep(case, varied)

    speeds = np.reshape([speed(result) for result in results], (len(STRAINS), -1))
    stored = np.array([result.history["strain"][0] for result in results[:: arguments.seeds]])
    stored /= LENGTH * THICKNESS * FRACTURE_ENERGY
    mean, spread = speeds.mean(axis=1), speeds.std(axis=1, ddof=1)
    print("stored energy / fracture energy, speed in m/s, its standard deviation")
    for row in zip(stored, mean, spread, strict=True):
        print("{:.2f} {:.0f} {:.1f}".format(*row))

    plt.errorbar(stored, mean, spread, fmt="o-", capsize=4, label="mean and standard deviation")
    plt.axhline(cleave.check(case)["wave_speeds"][0]["rayleigh"], linestyle="--", label="Rayleigh speed")
    plt.xlabel("stored energy / fracture energy")
    plt.ylabel("crack speed, m/s")
    plt.legend()
    plt.savefig("crack_speed.png")


if __name__ == "__main__":
    main()
