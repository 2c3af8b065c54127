"""The paper's twelve variants, its representatives, and the other ways to read its algorithms."""

from typing import Any, NamedTuple

from trueprob.data.published import published
from trueprob.errors import require_known
from trueprob.estimators import BaggedTrees, C45Tree, ConfusionFactorTree, RandomDecisionTrees
from trueprob.estimators.multiway import MultiwayTrees

METRICS = ("auc", "mse", "error")
FAMILIES = {"single": ("C4.5", "C4.4", "CFT"), "ensemble": ("RDT", "BaggingPET")}
ALGORITHMS = (*FAMILIES["single"], *FAMILIES["ensemble"])


class Variant(NamedTuple):
    algorithm: str
    estimator: type[MultiwayTrees]
    parameters: dict[str, Any]

    def build(self, random_state: int | None = None) -> MultiwayTrees:
        seeded = {"random_state": random_state} if self.algorithm in FAMILIES["ensemble"] else {}
        return self.estimator(**self.parameters, **seeded)


PAPER_VARIANTS = {
    "C4.5P": Variant("C4.5", C45Tree, {}),
    "C4.5UP": Variant("C4.5", C45Tree, {"prune": False}),
    "FullC4.5": Variant("C4.5", C45Tree, {"prune": False, "collapse": False}),
    "C4.4": Variant("C4.4", C45Tree, {"prune": False, "collapse": False, "laplace": True}),
    "CFT.LC.P": Variant("CFT", ConfusionFactorTree, {"prune": True}),
    "CFT.LC.UP": Variant("CFT", ConfusionFactorTree, {}),
    "CFT.FE.P": Variant("CFT", ConfusionFactorTree, {"prune": True, "laplace": False}),
    "CFT.FE.UP": Variant("CFT", ConfusionFactorTree, {"laplace": False}),
    "RDTH": Variant("RDT", RandomDecisionTrees, {"depth": "half"}),
    "RDTF": Variant("RDT", RandomDecisionTrees, {}),
    "baggingC4.4": Variant("BaggingPET", BaggedTrees, {}),
    "baggingFullC4.5": Variant("BaggingPET", BaggedTrees, {"laplace": False}),
}


class Change(NamedTuple):
    """Another way to read one point of an algorithm, and the variants that it concerns."""

    parameters: dict[str, Any]
    variants: tuple[str, ...]


_CFT = ("CFT.LC.P", "CFT.LC.UP", "CFT.FE.P")
_CHANGES = {
    "parent": Change({"empty_leaf": "parent"}, ("C4.4", *_CFT, "baggingC4.4", "baggingFullC4.5")),
    "match": Change({"missing": "match"}, _CFT),
    "uncollapsed": Change({"collapse": False}, ("CFT.LC.UP",)),
    "row": Change({"threshold": "row"}, ("RDTF",)),
    "minsplit": Change({"minsplit": 8}, ("RDTF",)),
}
_ALL = "parent+match+uncollapsed+row"

READINGS = {
    "default": "Default readings",
    "parent": "Empty leaves answer as their parent",
    "match": "CFT: a missing value fails no test",
    "uncollapsed": "CFT: unpruned means uncollapsed",
    "row": "RDT: cut at a random row's value",
    "all": "All four alternatives",
    "minsplit": "RDT: minsplit of 8 (recovered)",
    "row+minsplit": "RDT: minsplit of 8, cut at a row (recovered)",
}
"""The recovered ones were found by matching the paper's Table 3. The rest were listed before the study was run."""

_TABLE_1 = published("zhang_table1").set_index("algorithm").rename(columns={"error_rate": "error"}).to_dict()


def representative(algorithm: str, metric: str, reading: str = "default") -> str:
    """The variant that the paper's Table 1 names, such as `RDTF`, or `RDTF+row` under another reading.

    Distinct probabilities are counted on the representatives for AUC, which they are meant to explain.
    """
    variant = _TABLE_1["auc" if metric == "distinct" else metric][algorithm]
    wanted = (_ALL if require_known("reading", reading, READINGS) == "all" else reading).split("+")
    changes = [name for name, change in _CHANGES.items() if name in wanted and variant in change.variants]
    return "+".join([variant, *changes])


def _variant(name: str) -> Variant:
    base, *changes = name.split("+")
    parameters = dict(PAPER_VARIANTS[base].parameters)
    for change in changes:
        parameters |= _CHANGES[change].parameters
    return PAPER_VARIANTS[base]._replace(parameters=parameters)


_IN_USE = [
    representative(a, metric, reading) for reading in READINGS for a in ALGORITHMS for metric in METRICS
]
VARIANTS = {name: _variant(name) for name in (*PAPER_VARIANTS, *_IN_USE)}
"""All that the study fits: the twelve, and the representatives under every reading."""
RECOVERED_VARIANTS = [name for name in VARIANTS if name.endswith("+minsplit")]


def build_representative(algorithm: str, metric: str, random_state: int | None) -> MultiwayTrees:
    """The algorithm's representative for this metric, ready to fit."""
    return VARIANTS[representative(algorithm, metric)].build(random_state)
