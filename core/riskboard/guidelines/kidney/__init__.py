"""The kidney guidelines, in the order shown."""

from riskboard.guidelines.kidney.grant import GRANT
from riskboard.guidelines.kidney.keynote_564 import KEYNOTE_564
from riskboard.guidelines.kidney.leibovich_2003 import LEIBOVICH_2003
from riskboard.guidelines.kidney.leibovich_2018 import LEIBOVICH_2018
from riskboard.guidelines.kidney.ssign import SSIGN
from riskboard.guidelines.kidney.tnm import LINKS, PT, STAGE
from riskboard.guidelines.kidney.uiss import UISS

GUIDELINES = (PT, STAGE, UISS, SSIGN, GRANT, LEIBOVICH_2003, LEIBOVICH_2018, KEYNOTE_564)

__all__ = ["GUIDELINES", "LINKS"]
