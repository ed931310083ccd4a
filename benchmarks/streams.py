"""Seeded streams of (label, score) rows, shared by the tests and the benchmarks."""

import numpy as np


def _sigmoid(logits):
    return 1 / (1 + np.exp(-logits))


def fraud(rng, n):
    """1% positive, with probabilities piled up near 0."""
    labels = rng.random(n) < 0.01
    return labels, _sigmoid(rng.normal(-5 + 4.5 * labels, 1.5))


def balanced(rng, n):
    labels = rng.random(n) < 0.5
    return labels, _sigmoid(rng.normal(1.5 * labels - 0.75, 1))


def ties(rng, n):
    """Scores with three decimals."""
    labels, scores = balanced(rng, n)
    return labels, scores.round(3)


def noise(rng, n):
    """Scores that say nothing about the labels."""
    return rng.random(n) < 0.3, rng.random(n)


def drift(rng, n):
    """The level of the scores wanders."""
    labels = rng.random(n) < 0.2
    level = np.cumsum(rng.normal(0, 3 / np.sqrt(max(n, 1)), n))
    return labels, _sigmoid(rng.normal(2 * labels - 1.5 + level, 1))


def rising(rng, n):
    """Scores arrive sorted."""
    scores = np.sort(rng.random(n))
    return rng.random(n) < scores, scores


def plateau(rng, n):
    """F1 is 1/2, give or take noise, at every threshold from 0.3 to 0.9."""
    scores = rng.random(n)
    # F1 stays flat wherever the chance of a positive is F1 / 2.
    chance = np.select([scores >= 0.9, scores >= 0.3], [0.9, 0.25], 1 / 15)
    return rng.random(n) < chance, scores


def saturated(rng, n):
    """Most scores lie within 1e-6 of 0 or 1, as those of naive Bayes do."""
    labels = rng.random(n) < 0.3
    return labels, _sigmoid(rng.normal(np.where(labels, 22, -18), 14))


def bursts(rng, n):
    """Long calms, and attacks in which half the rows are positive, each at a level of its own."""
    spell = np.cumsum(rng.random(n) < 1 / 200)
    spells = spell.max(initial=0) + 1
    is_attack, level = rng.random(spells)[spell] < 0.1, rng.normal(0, 1.5, spells)[spell]
    labels = rng.random(n) < np.where(is_attack, 0.5, 0.002)
    return labels, _sigmoid(rng.normal(np.where(labels, level, -3), np.where(labels, 0.2, 1)))


def margins(rng, n):
    """Raw margins of either sign with heavy tails, in 32 bits, and a fifth of them exactly 0."""
    labels = rng.random(n) < 0.1
    scores = (rng.standard_t(2, n) + 4 * labels - 2) * (rng.random(n) >= 0.2)
    return labels, scores.astype(np.float32).astype(float) + 0.0


STREAMS = {
    stream.__name__: stream
    for stream in (fraud, balanced, ties, noise, drift, rising, plateau, saturated, bursts, margins)
}


def generate(name, n, seed=0):
    """Return `n` labels and scores as NumPy arrays."""
    return STREAMS[name](np.random.default_rng(seed), n)
