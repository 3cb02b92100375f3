"""Renal cell carcinoma after nephrectomy, in the order of a pathology report."""

from riskboard.findings import common
from riskboard.findings.common import NO, YES, cell_count, graded, yes_no
from riskboard.findings.finding import Choice, Finding, Level, Number


def _pt(code: str, *covers: str) -> Level:
    return Level(code, f"p{code}", f"p?t?{code[1:]}", covers)


FINDINGS: tuple[Finding, ...] = (
    common.AGE,
    Choice(
        name="sex", label="Sex", section="Patient", headers=r"gender",
        levels=(Level("female", "Female", r"f|woman"), Level("male", "Male", r"m|man")),
    ),
    Choice(
        name="ecog", label="ECOG status", section="Patient", levels=graded(range(5), "ECOG {}", "ecog|ps"), worse=1,
        assumable=True, headers=r"ecog(score|ps|performancestatus)|performancestatus",
    ),
    yes_no(
        "constitutional_symptoms", "Constitutional symptoms", "Patient", assumable=True,
        help="Such as weight loss, fever or night sweats.",
    ),
    yes_no("symptoms", "Any symptom at diagnosis", "Patient", headers=r"symptomatic|symptomsatdiagnosis"),
    common.BMI,
    common.ASA,
    Choice(
        name="ckd_stage", label="Chronic kidney disease", section="Patient", worse=1, filler="stage ckd",
        headers=r"ckd(score)?",
        levels=(
            Level("0", "None", NO),
            *graded(range(1, 3), "Stage {}", "g"),
            Level("3", "Stage 3", r"g?(3|iii)[ab]?"),
            Level("4", "Stage 4", r"g?(4|iv)"),
            Level("5", "Stage 5", r"g?(5|v)"),
        ),
    ),
    Choice(
        name="histology", label="Histological type", section="Tumour",
        headers=r"histo(type|logic(al)?(sub)?type|logicdiagnosis)|subtype",
        filler="kidney renal cell carcinoma rcc cancer",
        levels=(
            Level("clear_cell", "Clear cell", r"clear|cc(rcc)?|conventional|kirc"),
            Level("papillary", "Papillary", r"prcc|pap|papillarytype(1|2|i|ii)|kirp"),
            Level("chromophobe", "Chromophobe", r"chrcc|kich"),
            Level("other", "Another type", r"unclassified|collectingduct|medullary|translocation"),
        ),
    ),
    common.SIZE,
    Choice(
        name="grade", label="Grade", section="Tumour", levels=graded(range(1, 5), "Grade {}", "g"), worse=1,
        filler="grade fuhrman isup who", help="Fuhrman or WHO/ISUP.",
        headers=r"(fuhrman|(who)?isup|nuclear|tumou?r|histologic(al)?)grade|fuhrman|isup|grading",
    ),
    yes_no("necrosis", "Necrosis", "Tumour", assumable=True, headers=r"(tumou?r|coagulative)necrosis"),
    yes_no(
        "sarcomatoid", "Sarcomatoid change", "Tumour", assumable=True,
        headers=r"sarcomatoid(features|differentiation|component)",
    ),
    yes_no("microvascular_invasion", "Microvascular invasion", "Tumour", headers=r"mvi|lvi|vascularemboli"),
    yes_no("multifocal", "Multifocal", "Tumour"),
    yes_no("bilateral", "Bilateral", "Tumour"),
    Number(
        name="imaging_size_cm", label="Size on imaging", section="Tumour", unit="cm", low=0.1, high=40, step=0.1,
        other_units={"mm": 0.1}, worse=1, skewed=True, headers=r"(ct|radiological|imaging)size",
    ),
    Choice(
        name="pt", label="pT category", section="Spread", worse=1, filler="stage",
        headers=r"p?t(stage|category)?|pathologic(al)?t(stage)?|ajcctumorpathologicpt",
        help="TNM 8. Enter it, or let it follow from the size and the sites of spread.",
        levels=(
            *map(_pt, ("T1a", "T1b", "T2a", "T2b", "T3a", "T3b", "T3c", "T4")),
            _pt("T1", "T1a", "T1b"),
            _pt("T2", "T2a", "T2b"),
            _pt("T3", "T3a", "T3b", "T3c"),
        ),
    ),
    Choice(
        name="pn", label="Lymph nodes", section="Spread", worse=1, assumable=True,
        headers=r"p?n(stage|category)?|pathologic(al)?n(stage)?|ajccnodespathologicpn|nodes|nodalstatus",
        levels=(
            Level("N0", "pN0", r"p?n0|0|neg(ative)?"),
            Level("NX", "pNX (none removed)", r"p?n?x|notsampled"),
            Level("N1", "pN1", r"p?n(1|\+)|1|pos(itive)?"),
            Level("N2", "pN2 (before 2010)", r"p?n?2"),
        ),
    ),
    Choice(
        name="m", label="Distant metastasis", section="Spread", worse=1, assumable=True,
        headers=r"[cp]?m(stage|category)?|pathologic(al)?m|ajccmetastasispathologicpm|metastas[ie]s(atdiagnosis)?",
        levels=(Level("M0", "M0", NO + r"|[cp]m0"), Level("M1", "M1", YES + r"|[cp]m1")),
    ),
    Choice(
        name="fat_invasion", label="Fat or collecting system", section="Spread", place="detail", worse=1,
        assumable=True, headers=r"(perinephric|perirenal|sinus)fat(invasion)?",
        levels=(
            Level("no", "Not invaded", NO),
            Level("collecting_system", "Collecting system only"),
            Level("yes", "Perinephric or sinus fat", YES),
        ),
    ),
    Choice(
        name="thrombus", label="Tumour thrombus", section="Spread", place="detail", worse=1, assumable=True,
        headers=r"(venous|tumor)thrombus|thrombuslevel",
        levels=(
            Level("none", "None", r"no?|false|absent"),
            Level("level_0", "Renal vein (level 0)", r"renalvein"),
            Level("level_1_3", "Vena cava below diaphragm (I–III)", r"level([123]|i{1,3})|i{1,3}"),
            Level("level_4", "Vena cava above diaphragm (IV)", r"(level)?iv"),
            Level("level_1_4", "Vena cava, level unknown", r"leveliiv|ivc|venacava", covers=("level_1_3", "level_4")),
            Level("yes", "Present, level unknown", r"y|true|present", covers=("level_0", "level_1_3", "level_4")),
        ),
    ),
    yes_no(
        "beyond_kidney", "Beyond Gerota's fascia", "Spread", place="detail", assumable=True,
        help="Or direct growth into the adrenal gland of the same side.",
    ),
    Number(
        name="positive_nodes", label="Number of positive nodes", section="Spread", low=0, high=100, whole=True,
        cuts=(0, 1), worse=1, place="detail", assumable=True, headers=r"(lymph)?nodes(examined)?positive",
    ),
    Choice(
        name="stage", label="TNM stage", section="Spread", worse=1, place="file", filler="stage",
        headers=r"(ajcc|uicc|pathologic(al)?)(pathologictumor)?stage",
        levels=tuple(Level(numeral.upper(), numeral.upper(), str(n)) for n, numeral in enumerate(common.ROMAN) if n),
    ),
    Choice(
        name="margins", label="Surgical margins", section="Surgery", worse=1, headers=r"(surgical)?margins?(status)?",
        levels=(Level("negative", "Negative", NO + r"|r0|clear"), Level("positive", "Positive", YES + r"|r[12]")),
    ),
    Choice(
        name="nephrectomy", label="Nephrectomy", section="Surgery", filler="nephrectomy",
        headers=r"(nephrectomy|surgery)type|typeof(surgery|nephrectomy)",
        levels=(Level("partial", "Partial", r"pn|nss|nephronsparing"), Level("radical", "Radical", r"rn|total")),
    ),
    Choice(
        name="approach", label="Surgical approach", section="Surgery",
        levels=(
            Level("laparoscopic", "Laparoscopic or robotic", r"lap(aroscopy)?|robot(ic|assisted)?"),
            Level("open", "Open"),
        ),
    ),
    yes_no("node_dissection", "Node dissection", "Surgery", worse=0, headers=r"lnd|lymphnodedissection"),
    yes_no("adrenalectomy", "Adrenalectomy", "Surgery", worse=0),
    yes_no("intraoperative_complication", "Complication during surgery", "Surgery", worse=0),
    yes_no("postoperative_complication", "Complication after surgery", "Surgery", worse=0),
    Number(
        name="days_to_surgery", label="Diagnosis to surgery", section="Surgery", unit="days", low=0, high=7300,
        other_units={"weeks": 7, "months": 30.4375}, skewed=True,
    ),
    Number(
        name="surgery_minutes", label="Length of surgery", section="Surgery", unit="minutes", low=10, high=1440,
        other_units={"min": 1, "hours": 60}, skewed=True, headers=r"operativetime",
    ),
    Number(name="blood_loss_ml", label="Blood loss", section="Surgery", unit="mL", low=0, high=20_000, skewed=True),
    yes_no("anaemia", "Anaemia", "Blood", no=NO + r"|normal", headers=r"anemia"),
    yes_no("thrombocytosis", "Raised platelets", "Blood", no=NO + r"|normal"),
    common.HAEMOGLOBIN,
    common.PLATELETS,
    common.LEUCOCYTES,
    cell_count("neutrophils", "Neutrophils", 0.1, 150, worse=1, headers=r"pmn|anc"),
    cell_count("lymphocytes", "Lymphocytes", 0.05, 150, worse=-1),
    Number(
        name="nlr", label="Neutrophil-to-lymphocyte ratio", section="Blood", low=0.1, high=100, step=0.1, worse=1,
        skewed=True,
    ),
    Number(
        name="creatinine", label="Creatinine", section="Blood", unit="µmol/L", low=15, high=2000, skewed=True,
        other_units={"mg/dL": 88.42}, headers=r"serumcreatinine",
    ),
)  # fmt: skip
