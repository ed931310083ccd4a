"""What a report finds, before any of it is worded."""

import math
from dataclasses import dataclass, replace

import numpy as np

from streamf1._counting.cells import POS
from streamf1.confusion import Confusion
from streamf1.curve import Curve
from streamf1.evaluator import StreamF1
from streamf1.io.local import InputError
from streamf1.report.inputs import Inputs, read_inputs
from streamf1.report.request import Request
from streamf1.report.tally import Tally

# With fewer positive rows, one of them more or less moves recall by over 0.03.
MIN_POSITIVES = 30


@dataclass(frozen=True)
class Summary:
    """The figures of one set of rows."""

    name: str
    evaluator: StreamF1
    best: Confusion
    deployed: Confusion
    roc_auc: float
    average_precision: float
    ks: Confusion
    has_few_positives: bool

    @property
    def positives(self) -> float:
        return self.best.tp + self.best.fn

    @property
    def positive_share(self) -> float:
        total = self.positives + self.best.fp + self.best.tn
        return self.positives / total if total else math.nan


@dataclass(frozen=True)
class Money:
    caught: float
    missed: float
    wrongly_blocked: float


@dataclass(frozen=True)
class Findings:
    """All that was asked about one score column."""

    summary: Summary
    deployed_threshold: float
    is_assumed: bool
    listed: list[Confusion]  # at the request's thresholds
    choices: dict[str, Confusion]  # by the request's limits, and "cheapest"
    segments: list[Summary]
    periods: list[Summary]
    reference: Summary | None
    at_reference_threshold: Confusion | None
    amounts: StreamF1 | None
    miss_costs: StreamF1 | None

    def money(self, outcome: Confusion) -> Money | None:
        if self.amounts is None:
            return None
        amounts = self.amounts.at(outcome.threshold)
        return Money(amounts.tp, amounts.fn, amounts.fp)


@dataclass(frozen=True)
class Report:
    request: Request
    inputs: Inputs
    reference_left_out: dict[str, int]
    scores: list[Findings]

    def cost(self, findings: Findings, outcome: Confusion) -> float | None:
        fp_cost, fn_cost = self.request.fp_cost, self.request.fn_cost
        if fp_cost is None:
            return None
        if findings.miss_costs is not None:
            return fp_cost * outcome.fp + findings.miss_costs.at(outcome.threshold).fn
        return fp_cost * outcome.fp + float(fn_cost or 0) * outcome.fn


def investigate(request: Request) -> Report:
    inputs = read_inputs(request)
    reference = None if request.reference is None else read_inputs(_for_reference(request))
    if reference and reference.not_measurable:
        raise InputError(f"{reference.source} is not measurable: {reference.not_measurable}")
    scores = [_findings(request, inputs, reference, index) for index in range(len(inputs.tallies))]
    reference_left_out = reference.left_out if reference else {}
    return Report(request, inputs, reference_left_out, scores)


def _for_reference(request: Request) -> Request:
    layout = replace(
        request.layout, amounts=[], segment=None, time=None, id=None, blocked=None, mature=None
    )
    rate = request.reference_negative_rate
    return replace(
        request, files=[str(request.reference)], layout=layout, negative_rate=rate, labels_file=None
    )


def _findings(request: Request, inputs: Inputs, reference: Inputs | None, index: int) -> Findings:
    tally, given = inputs.tallies[index], request.deployed_for(index)
    overall = tally.overall
    threshold = overall.threshold if given is None else given

    def summarise(name: str, evaluator: StreamF1) -> Summary:
        histogram = evaluator._mode.histogram
        sweep = histogram.sweep()
        return Summary(
            name,
            evaluator,
            evaluator.best(),
            evaluator.at(threshold, request.strict),
            sweep.roc_auc(),
            sweep.average_precision(),
            evaluator.at(sweep.ks_threshold()),
            histogram.rows(POS) < MIN_POSITIVES,
        )

    segments = sorted(tally.segments.items(), key=lambda item: (-item[1].n, item[0]))
    then = summarise(reference.source, reference.tallies[index].overall) if reference else None
    miss_costs = tally.money[request.fn_cost] if isinstance(request.fn_cost, str) else None
    return Findings(
        summary=summarise(tally.name, overall),
        deployed_threshold=threshold,
        is_assumed=given is None and overall._settings.is_threshold_assumed,
        listed=[overall.at(listed, request.strict) for listed in request.thresholds],
        choices=_choices(request, tally, miss_costs),
        segments=[summarise(inputs.segment_names[code], group) for code, group in segments],
        periods=[
            summarise(request.period.name(number), tally.periods[number])
            for number in sorted(tally.periods)
            if request.period
        ],
        reference=then,
        at_reference_threshold=overall.at(then.best.threshold) if then else None,
        amounts=None if request.amount is None else tally.money[request.amount],
        miss_costs=miss_costs,
    )


def _choices(request: Request, tally: Tally, miss_costs: StreamF1 | None) -> dict[str, Confusion]:
    if not request.limits and request.fp_cost is None:
        return {}
    curve = tally.overall.curve()
    choices = {name: getattr(curve, name)(limit) for name, limit in request.limits.items()}
    if request.fp_cost is None:
        return choices
    if miss_costs is None:
        return choices | {"cheapest": curve.cheapest(request.fp_cost, float(request.fn_cost or 0))}
    return choices | {"cheapest": _cheapest_by_amount(curve, request.fp_cost, miss_costs.curve())}


def _cheapest_by_amount(curve: Curve, fp_cost: float, money: Curve) -> Confusion:
    missed = np.append(money.fn, money._total(POS))
    lines = money.threshold.searchsorted(np.append(curve.threshold, math.inf))
    return curve._cheapest(fp_cost, missed[lines])
