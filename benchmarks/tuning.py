"""The tuned classifier's F1 beside that of the model alone, and of always saying yes."""

from harness import Figure
from pairs import CHOSEN_ON, HELD_OUT, MODELS, rows_of
from river import evaluate, metrics

from streamf1.river import ThresholdF1, TunedThresholdClassifier

LATE = 200  # rows


def compare(stream, model, delay):
    rows = rows_of(stream)
    metric = ThresholdF1(0.5) if model == "HalfSpaceTrees" else metrics.F1()
    alone = evaluate.progressive_val_score(rows, MODELS[model](), metric, delay=delay)
    wrapped = TunedThresholdClassifier(MODELS[model]())
    tuned = evaluate.progressive_val_score(rows, wrapped, metrics.F1(), delay=delay)
    positives = sum(label for _, label in rows)
    return alone.get(), tuned.get(), 2 * positives / (positives + len(rows))


def figures():
    for stream, model in CHOSEN_ON + HELD_OUT:
        alone, tuned, always = compare(stream, model, None)
        late_alone, late_tuned, _ = compare(stream, model, LATE)
        is_met = tuned >= alone - 0.01 and late_tuned >= late_alone - 0.01
        target = "loses at most 0.01"
        if (stream, model) == ("Shuttle", "HalfSpaceTrees"):
            is_met, target = is_met and tuned > 0.53, f"{target}; above 0.53"
        yield Figure(
            f"{stream}; {model}" + " (held out)" * ((stream, model) in HELD_OUT),
            f"always yes {always:.3f}; alone {alone:.3f}, tuned {tuned:.3f}; "
            f"late: alone {late_alone:.3f}, tuned {late_tuned:.3f}",
            target,
            is_met,
        )
