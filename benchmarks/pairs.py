"""Pairs of stream and model, on which the tuned classifier must not lose."""

import random
from itertools import islice, product

from river import anomaly, datasets, forest, linear_model, naive_bayes, preprocessing, tree
from river.datasets import synth
from sklearn.datasets import load_breast_cancer, load_digits

ROWS = 5000


def thinned(rows, share):
    """Keep only a share of the positives."""
    rng = random.Random(0)
    return ((x, y) for x, y in rows if not y or rng.random() < share)


def noisy(rows, share):
    rng = random.Random(0)
    return ((x, bool(y) != (rng.random() < share)) for x, y in rows)


def one_class(rows, positive):
    return ((x, y == positive) for x, y in rows)


def shuffled(bunch):
    rows = [(dict(enumerate(x)), y) for x, y in zip(bunch.data.tolist(), bunch.target, strict=True)]
    random.Random(0).shuffle(rows)
    return rows


def drifting(before, after):
    return synth.ConceptDriftStream(before, after, position=ROWS // 2, width=500, seed=1)


def digits(*classes):
    return {f"Digits, {c}": lambda c=c: one_class(shuffled(load_digits()), c) for c in classes}


def segments(*classes):
    return {f"Segments, {c}": lambda c=c: one_class(datasets.ImageSegments(), c) for c in classes}


def yeast(*classes):
    return {
        f"Yeast, class {c}": lambda c=c: ((x, y[f"Class{c}"]) for x, y in datasets.Yeast())
        for c in classes
    }


def led(seed, noise, *classes):
    return {f"LED, {c}": lambda c=c: one_class(synth.LED(seed, noise), c) for c in classes}


def agrawal(seed, *functions):
    return {f"Agrawal {f}": lambda f=f: synth.Agrawal(f, seed=seed) for f in functions}


SEEN = {
    **digits(1, 3, 5, 8, 9),
    **segments("brickface", "cement", "foliage", "path", "sky", "window"),
    **yeast(1, 2, 4, 6, 8, 12),
    **led(2, 0.1, 3),
    **led(4, 0.15, 8),
    **led(5, 0.05, 5),
    **agrawal(1, 0),
    **agrawal(4, 5),
    **agrawal(5, 3),
    "Agrawal 2, thinned": lambda: thinned(synth.Agrawal(2, seed=1), 0.1),
    "Agrawal 7, noisy": lambda: noisy(synth.Agrawal(7, seed=4), 0.1),
    "Agrawal, drifting": lambda: drifting(synth.Agrawal(1, seed=5), synth.Agrawal(6, seed=5)),
    "Bananas": datasets.Bananas,
    "Breast cancer": lambda: one_class(shuffled(load_breast_cancer()), 0),
    "Hyperplane": lambda: synth.Hyperplane(seed=1, mag_change=0.01),
    "Hyperplane, thinned": lambda: thinned(synth.Hyperplane(seed=4), 0.1),
    "Hyperplane, turning": lambda: synth.Hyperplane(seed=5, n_drift_features=8, mag_change=0.1),
    "Mixed, noisy": lambda: noisy(synth.Mixed(seed=2), 0.05),
    "Mixed, thinned": lambda: thinned(synth.Mixed(seed=4), 0.2),
    "Phishing": datasets.Phishing,
    "Phishing, thinned": lambda: thinned(datasets.Phishing(), 0.13),
    "Random tree": lambda: synth.RandomTree(seed_tree=4, seed_sample=4, n_cat_features=0),
    "RBF": lambda: synth.RandomRBF(seed_model=5, seed_sample=5),
    "RBF, thinned": lambda: thinned(synth.RandomRBF(seed_model=2, seed_sample=2), 0.08),
    "SEA 1, thinned": lambda: thinned(synth.SEA(1, noise=0.02, seed=5), 0.05),
    "SEA, drifting": lambda: drifting(synth.SEA(2, seed=4), synth.SEA(3, seed=4)),
    "SEA, noisy": lambda: synth.SEA(noise=0.1, seed=1),
    "SEA, rare": lambda: thinned(synth.SEA(seed=1), 0.005),
    "Shuttle": datasets.Shuttle,
    "Sine 3, thinned": lambda: thinned(synth.Sine(3, seed=5), 0.15),
    "Sine anomalies": lambda: synth.AnomalySine(ROWS, ROWS // 20, seed=2),
    "Sine, drifting": lambda: drifting(synth.Sine(0, seed=1), synth.Sine(2, seed=1)),
    "STAGGER, drifting": lambda: drifting(synth.STAGGER(0, seed=2), synth.STAGGER(2, seed=2)),
    "STAGGER, noisy": lambda: noisy(synth.STAGGER(1, seed=5), 0.1),
    "Waveform, 0": lambda: one_class(synth.Waveform(seed=2), 0),
    "Waveform, 1": lambda: one_class(synth.Waveform(seed=5), 1),
    "Waveform, 2": lambda: one_class(synth.Waveform(seed=4, has_noise=True), 2),
    "Waveform, rare": lambda: thinned(one_class(synth.Waveform(seed=3), 1), 0.02),
}
UNSEEN = {
    **digits(0, 2, 4, 6, 7),
    **segments("grass"),
    **yeast(3, 5, 7, 10, 13),
    **led(6, 0.05, 0, 2, 6),
    **led(7, 0.1, 7, 9),
    **agrawal(6, 4, 6, 8, 9),
    "Hyperplane, noisy": lambda: synth.Hyperplane(seed=6, noise_percentage=0.2),
    "Mixed, drifting": lambda: drifting(synth.Mixed(0, seed=6), synth.Mixed(1, seed=6)),
    "Random tree, thinned": lambda: thinned(synth.RandomTree(6, 6, n_cat_features=0), 0.2),
    "RBF, noisy": lambda: noisy(synth.RandomRBF(seed_model=6, seed_sample=6), 0.1),
    "SEA 2, thinned": lambda: thinned(synth.SEA(2, noise=0.05, seed=6), 0.2),
    "Sine 1, noisy": lambda: noisy(synth.Sine(1, seed=6), 0.15),
    "Sine 2, thinned": lambda: thinned(synth.Sine(2, seed=6), 0.05),
    "STAGGER 2, noisy": lambda: noisy(synth.STAGGER(2, seed=6), 0.2),
    "Waveform, 0, thinned": lambda: thinned(one_class(synth.Waveform(seed=6), 0), 0.2),
    "Waveform, 2, noisy": lambda: noisy(one_class(synth.Waveform(seed=7), 2), 0.1),
}

LOGISTIC, BAYES, TREE = "logistic", "naive Bayes", "Hoeffding tree"
FOREST, DETECTOR = "random forest", "HalfSpaceTrees"
MODELS = {
    LOGISTIC: lambda: preprocessing.StandardScaler() | linear_model.LogisticRegression(),
    BAYES: naive_bayes.GaussianNB,
    TREE: tree.HoeffdingTreeClassifier,
    FOREST: lambda: forest.ARFClassifier(n_models=3, seed=1),
    DETECTOR: lambda: preprocessing.MinMaxScaler() | anomaly.HalfSpaceTrees(seed=1),
}
CLASSIFIERS = (LOGISTIC, BAYES, TREE, FOREST)

# The defaults were chosen on these pairs alone.
CHOSEN_ON = sorted(
    (stream, model)
    for models, streams in {
        CLASSIFIERS: (
            "Agrawal 3; Agrawal, drifting; Digits, 1; Digits, 5; Hyperplane, turning; LED, 5; "
            "RBF; SEA 1, thinned; STAGGER, noisy; Segments, brickface; Segments, path; Sine 3, "
            "thinned; Waveform, 1; Yeast, class 2; Yeast, class 6"
        ),
        (LOGISTIC, TREE): (
            "Digits, 8; Phishing; STAGGER, drifting; Yeast, class 12; Yeast, class 4; Yeast, "
            "class 8"
        ),
        (LOGISTIC, BAYES): (
            "Breast cancer; Digits, 3; Digits, 9; Phishing, thinned; Segments, cement"
        ),
        (BAYES,): ("Hyperplane; LED, 3; Segments, foliage; Waveform, 0; Waveform, rare"),
        (LOGISTIC,): ("SEA, noisy; SEA, rare; Sine, drifting; Yeast, class 1"),
        (TREE, DETECTOR): ("LED, 8; RBF, thinned; Segments, sky; Waveform, 2"),
        (FOREST,): ("Agrawal 0; Mixed, noisy; Segments, window"),
        (BAYES, TREE): ("Agrawal 5; Agrawal 7, noisy; Random tree"),
        (LOGISTIC, FOREST): ("Hyperplane, thinned; Mixed, thinned; SEA, drifting"),
        (TREE,): ("Agrawal 2, thinned; Bananas"),
        (BAYES, TREE, DETECTOR): ("Shuttle"),
        (DETECTOR,): ("Sine anomalies"),
    }.items()
    for stream, model in product(streams.split("; "), models)
)
HELD_OUT = sorted(product(UNSEEN, CLASSIFIERS))


def rows_of(stream):
    limit = 10_000 if stream.endswith(("Shuttle", "rare")) else ROWS
    return [(x, bool(y)) for x, y in islice((SEEN | UNSEEN)[stream](), limit)]
