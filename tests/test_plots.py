"""The plots draw the curve's own values, and few of them."""

import matplotlib.pyplot as plt
import numpy as np
import pytest
from streams import generate

from streamf1 import StreamF1, plot

CURVES = [plot.f1, plot.precision_recall, plot.roc, plot.ks, plot.gains, plot.scores]


@pytest.fixture(autouse=True)
def close_figures():
    yield
    plt.close("all")


def filled(labels, scores):
    m = StreamF1()
    m.update_many(labels, scores)
    return m


@pytest.fixture(scope="module")
def fraud():
    return filled(*generate("fraud", 50_000))


@pytest.mark.parametrize("rows", [([1, 0], [0.5, 0.5]), ([0, 0], [1, 2]), ([1], [-3])], ids=str)
@pytest.mark.parametrize("draw", CURVES)
def test_degenerate_rows_draw_on_the_axes_given(draw, rows):
    ax = plt.subplots()[1]
    assert draw(filled(*rows), ax) is ax
    ax.figure.canvas.draw()


@pytest.mark.parametrize("draw", CURVES)
def test_large_curves_are_thinned(draw, fraud):
    assert all(len(line.get_xdata()) < 1100 for line in draw(fraud.curve()).lines)
    with pytest.raises(ValueError, match="nothing to plot"):
        draw(StreamF1())


def test_f1_is_true_at_every_point_and_reaches_the_best(fraud):
    line, *_, mark = plot.f1(fraud).lines
    assert line.get_ydata().tolist() == [fraud.at(x).f1 for x in line.get_xdata()]
    assert mark.get_xydata().tolist() == [[fraud.best().threshold, line.get_ydata().max()]]


def test_the_thinned_roc_curve_keeps_its_area(fraud):
    x, y = plot.roc(fraud).lines[0].get_data()
    assert -np.trapezoid(y, x) == pytest.approx(fraud.curve().roc_auc(), abs=1e-3)


def test_score_histograms_equal_numpys(fraud):
    labels, scores = generate("fraud", 50_000)
    for patch, members in zip(plot.scores(fraud).patches, (~labels, labels), strict=True):
        shares, edges, _ = patch.get_data()
        assert shares == pytest.approx(np.histogram(scores[members], edges)[0] / members.sum())


def test_confusion_matrices():
    m = filled([0, 0, 0, 1], [0.1, 0.5, 0.6, 0.9])
    first, *others = plot.confusion_matrices(m, [0.5, 0.6, 0.7, 0.95])
    assert ([text.get_text() for text in first.texts], len(others)) == (["1", "2", "0", "1"], 3)
    assert first.get_title() == "threshold 0.5\nprecision 0.3333, recall 1.0000, F1 0.5000"
    (ax,) = plot.confusion_matrices(m, [0.5], plt.subplots()[1], normalize=True, strict=True)
    assert [text.get_text() for text in ax.texts] == ["0.6667", "0.3333", "0.0000", "1.0000"]
    assert ax.get_title().startswith("threshold > 0.5\n")
