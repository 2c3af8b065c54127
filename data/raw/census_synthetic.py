"""Draw census_synthetic.csv, a synthetic stand-in for the 2019 National Health Interview Survey.

No row describes a person. The columns and codes are the survey's, and their shares come from extracts of
its 2019 and 2020 adult files. Two pairs are dependent: race with Hispanic origin, and income with the
poverty ratio. The extracts' figures give no other joint distribution, so all else is independent.

To write the file again: python data/raw/census_synthetic.py
"""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pandas as pd
from numpy.typing import NDArray

ROWS = 6000

# Respondents by code in 2019, among 31,891.
SEX = [14689, 17202]
REGION = [5387, 7086, 11631, 7787]
EDUCATION = [93, 2373, 471, 774, 7401, 5199, 1256, 2906, 6932, 3224, 438, 654]
HEALTH = [7252, 10746, 8868, 3758, 1257]
RACE = {1: 24169, 2: 3576, 3: 1668, 4: 270, 5: 285, 6: 373, 8: 1550}
# HISPALLP_A is 1 for anyone Hispanic, and otherwise the race code plus one.
NOT_HISPANIC = {1: 21838, 2: 3468, 3: 1644, 4: 212, 5: 247, 6: 339, 8: 0}

# From 2020.
AGE_DECILES = [18, 28, 35, 41, 48, 55, 60, 65, 71, 77, 85]
INCOME = [0.259, 0.128, 0.181, 0.129, 0.303]
MEDIAN_POVERTY_RATIO = np.array([1.30, 2.63, 3.75, 4.85, 7.69])

# Assumed.
MOBILE = [0.93, 0.07]
LANDLINE = [0.37, 0.63]
LOG_POVERTY_RATIO_SD = np.array([0.55, 0.30, 0.30, 0.30, 0.35])
POVERTY_BAND_EDGES = [0.5, 0.75, 1, 1.25, 1.5, 1.75, 2, 2.5, 3, 3.5, 4, 4.5, 5]


def synthetic_census() -> pd.DataFrame:
    # NumPy promises that this generator's stream, unlike the default one's, will never change.
    random = np.random.RandomState(2019)

    def draw(weights: Sequence[float], first_code: int = 1) -> NDArray[np.int64]:
        return first_code + random.choice(len(weights), ROWS, p=np.divide(weights, sum(weights)))

    race = np.array(list(RACE))[draw(list(RACE.values()), first_code=0)]
    hispanic = random.uniform(size=ROWS) >= [NOT_HISPANIC[code] / RACE[code] for code in race]
    income = draw(INCOME)
    poverty_ratio = MEDIAN_POVERTY_RATIO[income - 1] * random.lognormal(
        sigma=LOG_POVERTY_RATIO_SD[income - 1]
    )
    age = np.interp(random.uniform(size=ROWS), np.linspace(0, 1, 11), AGE_DECILES)
    return pd.DataFrame(
        {
            "SEX_A": draw(SEX),
            "AGEP_A": age.round().astype(int),
            "EDUC_A": draw(EDUCATION, first_code=0),
            "REGION": draw(REGION),
            "TELCEL_A": draw(MOBILE),
            "TELCURWRK_A": draw(LANDLINE),
            "INCGRP_A": income,
            "PHSTAT_A": draw(HEALTH),
            "RACEALLP_A": race,
            "RATCAT_A": 1 + np.digitize(poverty_ratio, POVERTY_BAND_EDGES),
            "HISPALLP_A": np.where(hispanic, 1, race + 1),
        }
    )


if __name__ == "__main__":
    synthetic_census().to_csv(Path(__file__).with_suffix(".csv"), index=False, lineterminator="\n")
