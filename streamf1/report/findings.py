"""What a report finds, before any of it is worded."""

import math
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from streamf1._counting.cells import POS
from streamf1.confusion import Confusion
from streamf1.curve import Curve
from streamf1.evaluator import StreamF1
from streamf1.io.local import InputError
from streamf1.report.inputs import Inputs, read_inputs
from streamf1.report.request import Request
from streamf1.report.summary import Summary, summarise
from streamf1.report.tally import Tally


@dataclass(frozen=True)
class Money:
    caught: float
    missed: float
    wrongly_blocked: float


@dataclass(frozen=True)
class Findings:
    """All that was asked about one score column."""

    evaluator: StreamF1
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
    summary_of = partial(summarise, threshold=threshold, strict=request.strict)
    segments = sorted(tally.segments.items(), key=lambda item: (-item[1].n, item[0]))
    then = summary_of(reference.source, reference.tallies[index].overall) if reference else None
    miss_costs = tally.money[request.fn_cost] if isinstance(request.fn_cost, str) else None
    return Findings(
        evaluator=overall,
        summary=summary_of(tally.name, overall),
        deployed_threshold=threshold,
        is_assumed=given is None and overall._settings.is_threshold_assumed,
        listed=[overall.at(listed, request.strict) for listed in request.thresholds],
        choices=_choices(request, tally, miss_costs),
        segments=[summary_of(inputs.segment_names[code], group) for code, group in segments],
        periods=[
            summary_of(request.period.name(number), tally.periods[number])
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
