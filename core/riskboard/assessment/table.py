"""A batch as a table, a row a patient."""

from collections.abc import Iterator

from riskboard.assessment.batch import Batch
from riskboard.evaluation.groups import groups_of


def score_rows(batch: Batch) -> Iterator[dict[str, str | float | None]]:
    model, cohort, risks = batch.model, batch.cohort, batch.risks
    guidelines = {
        knowledge: {guideline.key: "|".join(guideline.results(knowledge)) for guideline in cohort.cancer.guidelines}
        for knowledge in set(cohort.knowledge)
    }
    numbers = {
        "risk_5y": risks.risk,
        "risk_5y_low": risks.low,
        "risk_5y_high": risks.high,
        "recurrence_5y": risks.recurrence,
    }
    # No model is certain, so rounding stops short of 0 and 1.
    rounded = zip(*(values.round(6).clip(1e-6, 1 - 1e-6).tolist() for values in numbers.values()), strict=True)
    groups = groups_of(risks.risk, model.thresholds)
    title = model.title
    presumed = [cohort.cancer.before_surgery.note] if cohort.cancer.before_surgery and batch.before_surgery else []
    for row, (entry, obstacle, values) in enumerate(zip(cohort.entries, batch.obstacles, rounded, strict=True)):
        yield {
            "patient_id": entry.id,
            **(dict.fromkeys(numbers) if obstacle else dict(zip(numbers, values, strict=True))),
            "risk_group": None if obstacle else cohort.cancer.group_names[groups[row]],
            "model": title,
            "problem": " ".join([*batch.problems(row), *([obstacle.message] if obstacle else [])]),
            **guidelines[cohort.knowledge[row]],
            "note": " ".join([*presumed, *batch.remarks(row)]),
        }
