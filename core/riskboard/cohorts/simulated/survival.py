"""Teaching cohorts with follow-up. The effects are invented, and the mix of patients is loosely that of the papers."""

import numpy as np

from riskboard.cohorts.simulated.dice import Columns, Dice

_CENTRES = 23


def _effect(column: np.ndarray, **log_hazard_ratios: float) -> np.ndarray:
    return np.select([column == level for level in log_hazard_ratios], list(log_hazard_ratios.values()))


def _kidney(dice: Dice) -> tuple[Columns, np.ndarray]:
    size = dice.skewed(4.2, 0.55, 0.65).clip(0.8, 25).round(1)
    extent = dice.pick(("", "T3a", "T3b", "T4"), (0.75, 0.2, 0.04, 0.01), 0.7)
    confined = np.array(["T1a", "T1b", "T2a", "T2b"])[np.searchsorted((4, 7, 10), size)]
    c = {
        "age": dice.normal(61, 12, 0.1).clip(20, 90).round(),  # Within the ages that the shipped model accepts.
        "sex": dice.pick(("female", "male"), (0.31, 0.69)),
        "ecog": dice.pick("012", (0.75, 0.19, 0.06), 0.25),
        "symptoms": dice.yes(0.33, 0.45),
        "bmi": dice.skewed(26.5, 0.18, -0.1).clip(15, 60).round(1),
        "asa": dice.pick("1234", (0.28, 0.52, 0.18, 0.02), 0.1),
        "histology": dice.pick(("chromophobe", "papillary", "clear_cell"), (0.1, 0.19, 0.71), 0.2),
        "size_cm": size,
        "grade": dice.pick("1234", (0.06, 0.5, 0.33, 0.11), 0.6),
        "necrosis": dice.yes(0.27, 0.6),
        "sarcomatoid": dice.yes(0.04, 0.6),
        "microvascular_invasion": dice.yes(0.15, 0.6),
        "multifocal": dice.yes(0.07),
        "bilateral": dice.yes(0.04),
        "pt": np.where(extent == "", confined, extent),
        "pn": dice.pick(("NX", "N0", "N1"), (0.7, 0.27, 0.03), 0.6),
        "margins": dice.pick(("negative", "positive"), (0.94, 0.06), 0.1),
        "nephrectomy": dice.pick(("partial", "radical"), (0.6, 0.4), 0.65),
        "approach": dice.pick(("laparoscopic", "open"), (0.65, 0.35), 0.3),
        "haemoglobin": dice.normal(139, 16, -0.35).clip(60, 195).round(),
        "platelets": dice.skewed(250, 0.3, 0.3).round(),
        "leucocytes": dice.skewed(7.2, 0.28, 0.15).round(1),
        "nlr": dice.skewed(2.4, 0.5, 0.3).round(1),
        "creatinine": dice.skewed(82, 0.28).round(),
        "m": np.full(dice.patients, "M0"),
    }
    log_hazard = (
        np.log(0.0016)
        + 0.7 * np.log(size / 4)
        + 0.3 * (c["grade"].astype(int) - 2)
        + 0.3 * np.log(c["nlr"] / 2.4)
        + _effect(extent, T3a=0.5, T3b=0.8, T4=1.2)
        + _effect(c["histology"], papillary=-0.3, chromophobe=-1)
        + _effect(c["pn"], N1=0.8)
        + _effect(c["margins"], positive=0.5)
        + sum(_effect(c[name], yes=0.4) for name in ("necrosis", "sarcomatoid", "microvascular_invasion"))
    )
    return c, log_hazard


def _endometrial(dice: Dice) -> tuple[Columns, np.ndarray]:
    histology = dice.pick(("endometrioid", "clear_cell", "serous", "carcinosarcoma"), (0.89, 0.03, 0.05, 0.03), 0.5)
    endometrioid = histology == "endometrioid"
    grade = dice.pick("123", (0.52, 0.29, 0.19), 0.55)
    invasion = dice.pick(("none", "under_half", "half_or_more"), (0.14, 0.5, 0.36), 0.6)
    spread = dice.pick(("", "II", "IIIA", "IIIC1", "IVB"), (0.76, 0.07, 0.05, 0.09, 0.03), 0.7)
    classes = ("POLEmut", "NSMP", "MMRd", "p53abn")
    c = {
        "age": dice.normal(67, 10.5, 0.15).clip(31, 90).round(),  # Within the ages that the shipped model accepts.
        "bmi": dice.skewed(28, 0.21).clip(15, 65).round(1),
        "asa": dice.pick("1234", (0.05, 0.4, 0.47, 0.08), 0.1),
        "diabetes": dice.yes(0.19),
        "histology": histology,
        "grade": np.where(endometrioid, grade, ""),
        "invasion": invasion,
        "size_cm": dice.skewed(3, 0.55, 0.5).clip(0.3, 18).round(1),
        "lvsi": dice.pick(("none", "focal", "substantial"), (0.76, 0.12, 0.12), 0.65),
        "stage": np.where(spread == "", np.where(invasion == "half_or_more", "IB", "IA"), spread),
        "cytology": dice.pick(("negative", "positive"), (0.93, 0.07), 0.6),
        "molecular_class": np.where(
            endometrioid,
            dice.pick(classes, (0.07, 0.5, 0.35, 0.08), 0.25),
            dice.pick(classes, (0.02, 0.12, 0.08, 0.78)),
        ),
        "er_pct": (dice.normal(75, 40, -0.4).clip(0, 100) / 5).round() * 5,
        "ca125": dice.skewed(22, 1, 0.55).clip(1, 9000).round(),
        "haemoglobin": dice.normal(133, 15, -0.25).clip(60, 180).round(),
        "platelets": dice.skewed(253, 0.28, 0.2).round(),
        "leucocytes": dice.skewed(6.8, 0.29, 0.2).round(1),
    }
    log_hazard = (
        np.log(0.0013)
        + np.where(endometrioid, 0.25 * (grade.astype(int) - 1), 0.8)
        + 0.2 * np.log(c["ca125"] / 22)
        + _effect(invasion, half_or_more=0.4)
        + _effect(spread, II=0.4, IIIA=0.7, IIIC1=0.9, IVB=1.6)
        + _effect(c["lvsi"], focal=0.2, substantial=0.7)
        + _effect(c["molecular_class"], POLEmut=-1.5, MMRd=0.15, p53abn=0.7)
    )
    return c, log_hazard


def _followed(dice: Dice, findings: Columns, log_hazard: np.ndarray, missing: float) -> Columns:
    random = dice.random
    centre = random.choice(_CENTRES, dice.patients, p=(sizes := 1 / np.arange(3, _CENTRES + 3)) / sizes.sum())
    year = random.integers(2005, 2021, dice.patients)
    times = np.array([
        np.minimum(random.exponential(75, dice.patients) + 3, 12 * (2024 - year)),
        60 * (random.exponential(size=dice.patients) / (60 * np.exp(log_hazard + random.normal(0, 0.1, _CENTRES)[centre]))) ** 1.25,
        random.exponential(1 / (0.0006 * np.exp(0.07 * (findings["age"] - 61) + 0.3 * (findings["asa"].astype(int) - 2)))),
    ])  # fmt: skip

    return {
        "centre": np.char.add("Centre ", (centre + 1).astype(str)),
        "year": year,
        **{name: dice.with_gaps(values, missing * (name != "m")) for name, values in findings.items()},
        "months": times.min(0).clip(0.1).round(2),
        "outcome": np.array(["none", "recurrence", "death"])[times.argmin(0)],
    }


def kidney(dice: Dice, missing: float = 0.1) -> Columns:
    return _followed(dice, *_kidney(dice), missing)


def endometrial(dice: Dice, missing: float = 0.1) -> Columns:
    return _followed(dice, *_endometrial(dice), missing)
