"""One recipe per data set: from the file's table to predictors and an outcome.

A change here that alters a data set needs a higher `recipe_version` in its catalogue entry.
The entry's `preparation` gives the reason for each step, and says whether the thesis states it.
"""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from trueprob.data.source import Dataset
from trueprob.errors import InputError
from trueprob.paths import project_path

CENSUS_FACTORS = [
    *["EDUC_A", "REGION", "TELCEL_A", "TELCURWRK_A", "INCGRP_A"],
    *["PHSTAT_A", "RACEALLP_A", "RATCAT_A", "HISPALLP_A"],
]
IOWA_PREDICTORS = [
    *["Recidivism Reporting Year", "Main Supervising District", "Release Type", "Race - Ethnicity"],
    *["Age At Release", "Sex", "Offense Classification", "Offense Subtype", "Target Population"],
]
IOWA_MERGES = {
    "Race - Ethnicity": {
        "N/A -": "Unknown",
        "White -": "White - Non-Hispanic",
        "Black -": "Black - Non-Hispanic",
        "Asian or Pacific Islander - Hispanic": "Asian or Pacific Islander",
        "Asian or Pacific Islander - Non-Hispanic": "Asian or Pacific Islander",
    },
    "Offense Classification": {
        "A Felony": "Other Felony",
        "Other Felony (Old Code)": "Other Felony",
        "Felony - Mandatory Minimum": "Other Felony",
        "Simple Misdemeanor": "Serious Misdemeanor",
        "Other Misdemeanor": "Serious Misdemeanor",
        "Sexual Predator Community Supervision": "Special Sentence 2005",
    },
}


def census(table: pd.DataFrame) -> Dataset:
    """Levels keep the survey's codes. Education codes 0 to 2 (no diploma) become 2, and 99 joins 97."""
    education = table["EDUC_A"].clip(lower=2, upper=97)
    factors = table[CENSUS_FACTORS].assign(EDUC_A=education).astype("category")
    numbers = pd.DataFrame({"SEX_A": table["SEX_A"] == 2, "AGEP_A": table["AGEP_A"]}, dtype=float)
    return Dataset(numbers.join(factors).reset_index(drop=True), None)


def census_nhis(table: pd.DataFrame) -> Dataset:
    columns = ["SEX_A", "AGEP_A", *CENSUS_FACTORS]
    if absent := [name for name in columns if name not in table]:
        raise InputError(
            f"The file for data set 'census_nhis' lacks {', '.join(absent)}; replace it with adult19.csv, "
            "the 2019 sample adult file from https://www.cdc.gov/nchs/nhis/2019nhis.htm."
        )
    table = table[columns].dropna().astype(int)
    # Codes 7 to 9, and ages above 85, stand for answers that were not given.
    answered = (table[["SEX_A", "TELCEL_A", "TELCURWRK_A", "PHSTAT_A"]] < 7).all(axis="columns")
    table = table[answered & (table["AGEP_A"] <= 85)]
    return census(table.sample(min(6000, len(table)), random_state=200))


def iowa(table: pd.DataFrame) -> Dataset:
    table = table[
        (table["Release Type"] != "Interstate Compact Parole")
        & ~table["Offense Subtype"].isin(["Stolen Property", "Animals"])
        & table["Age At Release"].notna()
    ]
    blanks = {
        "Main Supervising District": "Missing",
        "Release Type": "Missing",
        "Race - Ethnicity": "Unknown",
    }
    predictors = table[IOWA_PREDICTORS].fillna(blanks).replace(IOWA_MERGES)
    return _as_in_thesis(predictors, table["Return to Prison"] == "Yes")


def hmeq(table: pd.DataFrame) -> Dataset:
    # The bracket sorts this level first, where R puts a blank.
    predictors = table.drop(columns="BAD").fillna({"REASON": "(blank)", "JOB": "(blank)"})
    return _as_in_thesis(_mean_imputed(predictors), table["BAD"] == 0)


def german(table: pd.DataFrame) -> Dataset:
    return _as_in_thesis(table.drop(columns="V21").replace({"V4": {"A48": "A410"}}), table["V21"] == 2)


def marketing(table: pd.DataFrame) -> Dataset:
    return marketing_in_full(_listed_rows(table, "marketing_rows.txt"))


def marketing_in_full(table: pd.DataFrame) -> Dataset:
    predictors = table.drop(columns="conversion").assign(offer=table["offer"] != "No Offer")
    return _as_in_thesis(predictors, table["conversion"] == 1)


def bank(table: pd.DataFrame) -> Dataset:
    table = table[table["default"] != "yes"].replace({"education": {"illiterate": "unknown"}})
    return _as_in_thesis(table.drop(columns="y"), table["y"] == "yes")


def churn(table: pd.DataFrame) -> Dataset:
    predictors = table.drop(columns=["RowNumber", "CustomerId", "Surname", "Exited"])
    return _as_in_thesis(predictors, table["Exited"] == 1)


def internet(table: pd.DataFrame) -> Dataset:
    sample = _listed_rows(table, "internet_rows.txt")
    return _internet_rows(sample, sample)


def internet_in_full(table: pd.DataFrame) -> Dataset:
    """Gaps get the sample's mean and not the file's, since the tree truth has a split between the two."""
    return _internet_rows(table, _listed_rows(table, "internet_rows.txt"))


def _internet_rows(table: pd.DataFrame, sample: pd.DataFrame) -> Dataset:
    table, sample = (rows.dropna(subset="upload_avg") for rows in (table, sample))
    predictors = table.drop(columns=["id", "download_avg", "churn"])
    return _as_in_thesis(_mean_imputed(predictors, sample), table["churn"] == 1)


def loan(table: pd.DataFrame) -> Dataset:
    return _as_in_thesis(table.drop(columns="not.fully.paid"), table["not.fully.paid"] == 1)


def with_class_column(
    table: pd.DataFrame, *, positive: str, categorical: Sequence[str] | str = ()
) -> Dataset:
    """A table with a column `class`. `categorical` lists columns, or is "all". Gaps stay missing."""
    predictors = table.drop(columns="class")
    factors = predictors.columns if categorical == "all" else categorical
    columns = {
        name: _factor(values.convert_dtypes().astype(str)) if name in factors else values.astype(float)
        for name, values in predictors.items()
    }
    return Dataset(pd.DataFrame(columns), (table["class"].astype(str) == positive).to_numpy(np.int64))


def _listed_rows(table: pd.DataFrame, file: str) -> pd.DataFrame:
    """The rows that R's `sample` drew, in its order. R counts from 1."""
    return table.iloc[np.loadtxt(project_path("data", "raw", file), dtype=int) - 1]


def _mean_imputed(table: pd.DataFrame, means_from: pd.DataFrame | None = None) -> pd.DataFrame:
    """Fill gaps with the column's mean, and add a `MISS_` indicator for each column that had any."""
    incomplete = table.loc[:, table.isna().any()]
    means = (table if means_from is None else means_from)[incomplete.columns].mean()
    return table.fillna(means).join(incomplete.isna().add_prefix("MISS_"))


def _factor(values: pd.Series) -> pd.Series:
    return values.astype(pd.CategoricalDtype(sorted(values.dropna().unique(), key=str.casefold)))


def _as_in_thesis(predictors: pd.DataFrame, event: pd.Series) -> Dataset:
    """Text becomes a factor, except that text with two values is 1 for the later in the alphabet."""

    def convert(values: pd.Series) -> pd.Series:
        if pd.api.types.is_numeric_dtype(values):
            return values.astype(float)
        factor = _factor(values)
        return factor.cat.codes.astype(float) if len(factor.cat.categories) == 2 else factor

    X = pd.DataFrame({name: convert(values) for name, values in predictors.items()})
    return Dataset(X.reset_index(drop=True), event.to_numpy(np.int64))
