"""Subtractive clustering (Chiu, 1994)."""

import numpy as np

from simulator import Floats

ACCEPT, REJECT = 0.5, 0.15
BLOCK = 64  # rows of the distance matrix held at once


def cluster_centres(points: Floats, radius: float, squash: float, most: int) -> list[int]:
    """The positions of up to `most` centres among `points[point, coordinate]`, densest first.

    Each centre c takes its own density times exp(−|x − c|² / (squash·r/2)²) from every point's. With q the density
    relative to the first centre's, the next is the densest point with q > 0.5, or with q > 0.15 and
    q + (distance to the nearest centre) / r ≥ 1. Both terms only fall, so a point passed over never qualifies later.
    """
    density = densities(points, radius)
    density /= density.max()
    nearest = np.full(len(points), np.inf)
    centres: list[int] = []
    while len(centres) < most:
        qualifies = (density > ACCEPT) | ((density > REJECT) & (density + nearest / radius >= 1))
        if not qualifies.any():
            break
        centre = int(np.argmax(density * qualifies))
        centres.append(centre)
        distance = np.linalg.norm(points - points[centre], axis=1)
        density -= density[centre] * np.exp(-((2 * distance / (squash * radius)) ** 2))
        nearest = np.minimum(nearest, distance)
    return centres


def densities(points: Floats, radius: float) -> Floats:
    """Σ_j exp(−|x_i − x_j|² / (r/2)²) for each point i."""
    scaled = (points - points.mean(axis=0)) * (2 / radius)
    square, one = (scaled**2).sum(axis=1), np.ones(len(points))
    # −|a − b|² = (2a, −|a|², −1) · (b, 1, |b|²)
    left, right = np.column_stack([2 * scaled, -square, -one]), np.column_stack([scaled, one, square])
    density = np.zeros(len(points))
    for start in range(0, len(points), BLOCK):
        stop = start + BLOCK
        # Only the upper triangle, and exp in single precision, which is several times faster.
        near = np.exp(np.maximum((left[start:stop] @ right[start:].T).astype(np.float32), -80))
        density[start:stop] += near.sum(axis=1)
        density[stop:] += near[:, BLOCK:].sum(axis=0)
    return density
