"""The endometrial guidelines, in the order shown."""

from riskboard.guidelines.endometrial import figo_2009, molecular, terms
from riskboard.guidelines.endometrial.esgo_2021 import ESGO_2021, ESGO_2021_CLASSIC
from riskboard.guidelines.endometrial.esgo_2025 import ESGO_2025
from riskboard.guidelines.endometrial.figo_2023 import FIGO_2023, FIGO_2023_MOLECULAR
from riskboard.guidelines.endometrial.node_criteria import KGOG, MAYO

LINKS = (*terms.LINKS, molecular.LINK, figo_2009.LINK)
GUIDELINES = (
    molecular.MOLECULAR_CLASS,
    figo_2009.FIGO_2009,
    FIGO_2023,
    FIGO_2023_MOLECULAR,
    ESGO_2021_CLASSIC,
    ESGO_2021,
    ESGO_2025,
    MAYO,
    KGOG,
)
