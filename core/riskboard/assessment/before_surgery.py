"""Relapse timing and fertility-sparing for one woman: first what is published, then what a model adds."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from riskboard.assessment.batch import TEACHING, cohort_of_one
from riskboard.assessment.explanation import Waterfall, stated
from riskboard.cancers import ENDOMETRIAL
from riskboard.cohorts.cohort import Cohort
from riskboard.guidelines.endometrial import ESGO_2021, fertility, helsinki
from riskboard.guidelines.knowledge import Knowledge, infer
from riskboard.models.classifier import ClassModel, as_modelled
from riskboard.models.population import Values
from riskboard.models.shapley import shapley
from riskboard.models.variable import Known, encode
from riskboard.wording import in_sentence, listed


@dataclass(frozen=True, eq=False)
class Preoperative:
    model: ClassModel
    cohort: Cohort
    demonstration: bool = False

    @classmethod
    def of(cls, model: ClassModel, findings: Mapping[str, object], *, demonstration: bool = False) -> "Preoperative":
        return cls(model, cohort_of_one(ENDOMETRIAL, findings, model.extras), demonstration)

    @property
    def knowledge(self) -> Knowledge:
        return self.cohort.knowledge[0]

    @property
    def problems(self) -> list[str]:
        return [
            *map(str, self.cohort.entries[0].problems),
            *ENDOMETRIAL.contradictions(self.cohort.patients[0], self.knowledge),
        ]

    @cached_property
    def relapse_counts(self) -> dict[str, helsinki.Relapses]:
        """The Helsinki women who share each ESGO group that she could be in, and each of her findings."""
        patient, possible = self.cohort.patients[0], self.knowledge.possible
        groups = set(map(helsinki.study_group, ESGO_2021.results(self.knowledge)))
        rows = {
            f"ESGO 2021: {in_sentence(ESGO_2021.label(name))}": each
            for name, each in helsinki.BY_GROUP.items()
            if name in groups
        }
        if "histology" in patient and (possible["grade"] == {"3"} or "3" not in possible["grade"]):
            place = 2 if patient["histology"] != "endometrioid" else int("3" in possible["grade"])
            rows.update([list(helsinki.BY_TYPE.items())[place]])
        for name, levels in helsinki.BY_LEVEL.items():
            finding = ENDOMETRIAL.findings[name]
            states = possible.get(name) or (
                finding.possible(patient[name]) if name in patient else frozenset(finding.states)
            )
            for level, counts in levels.items():
                if states <= set(level):
                    said = [in_sentence(finding.show(state)) for state in level]
                    words = listed(said, "or") if len(said) < 3 else f"{said[0]} to {said[-1]}"
                    rows[f"{finding.label}: {words}"] = counts
        for name, bands in helsinki.BY_BAND.items():
            if name in patient:
                band = max(each for each in bands if each[0] <= float(patient[name]))
                rows[f"{ENDOMETRIAL.findings[name].label}: {band[1]}"] = bands[band]
        return rows

    @cached_property
    def fertility_group(self) -> int | None:
        """Of KGOG 2015S. Findings that contradict each other give none."""
        return None if self.knowledge.contradictions else fertility.group_before_surgery(self.knowledge.possible)

    @cached_property
    def _with_lynch(self) -> Knowledge:
        """An entered stage I is imaging that shows no spread, so it also answers for slight spread that nobody has entered."""
        findings = {**ENDOMETRIAL.rule_findings, "lynch": ENDOMETRIAL.findings["lynch"]}
        patient = ENDOMETRIAL.tidy(self.cohort.patients[0])
        entered = {name: frozenset(findings[name].states) - {state} for name, state in fertility.SLIGHT_SPREAD.items()}
        entered |= {name: finding.possible(patient[name]) for name, finding in findings.items() if name in patient}
        return infer(findings, ENDOMETRIAL.links, entered)

    def meets(self, criteria: fertility.Criteria) -> tuple[str, list[str]]:
        """Whether the criteria are met, as a whole and point by point. An unknown point is never taken as met."""
        places = [
            sorted(map(fertility.ORDER.index, point.rule.results(self._with_lynch.worlds))) for point in criteria.points
        ]

        def said(best: int, worst: int) -> str:
            return fertility.ORDER[best] if best == worst else "Not yet known"

        return said(max(each[0] for each in places), max(each[-1] for each in places)), [
            said(each[0], each[-1]) for each in places
        ]

    @cached_property
    def _modelled(self) -> Cohort:
        return as_modelled(self.cohort, presumed=self.model.presumed_group)

    @cached_property
    def _known(self) -> Known:
        return encode(self.model.classifier.variables, self._modelled)

    @cached_property
    def obstacle(self) -> str | None:
        """Why the model gives no probabilities, if it gives none."""
        variables = self.model.classifier.variables
        if self.model.is_teaching and not self.demonstration:
            return TEACHING.message
        if self.problems:
            return "No probability is given until the findings are corrected."
        if self.model.study == "fertility" and self.fertility_group is None:
            return "The model is for endometrioid grade 1 or 2 on biopsy, with no deep invasion or spread on MRI."
        if unseen := [
            in_sentence(self.model.findings[v.name].label)
            for v, never in zip(variables, self._known.unseen[0], strict=True)
            if never
        ]:
            return f"The model never saw this {listed(unseen)}."
        needed = min(2 if self.model.study == "fertility" else 4, len(variables))
        return None if self._known.informed.sum() >= needed else f"The model needs at least {needed} of its findings."

    @cached_property
    def _draws(self) -> Values:
        return self.model.classifier.draw(self._known)

    @cached_property
    def chances(self) -> np.ndarray | None:
        """Three rows: each class's probability, and the limits of 95% of what the unknown findings allow."""
        if self.obstacle:
            return None
        drawn = self.model.classifier.chances(self._draws)[0]
        return np.vstack([drawn.mean(0), np.quantile(drawn, [0.025, 0.975], axis=0)])

    @cached_property
    def waterfalls(self) -> list[Waterfall]:
        """One for each class."""
        classifier = self.model.classifier
        variables = classifier.variables
        average, changes = shapley(
            classifier.chances, self._draws, classifier.population.sample(variables, classifier.draws), orders=2
        )
        labels, said = (
            [self.model.findings[variable.name].label for variable in variables],
            stated(variables, self._modelled, self._known),
        )
        return [Waterfall.of(start, own, labels, said) for start, own in zip(average, changes.T, strict=True)]
