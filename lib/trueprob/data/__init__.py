"""The data sets: their catalogue, their files, and the recipes that prepare them."""

import lazy_loader

from trueprob.data.catalogue import CATALOGUE, PETS_DATASETS, THESIS_DATASETS
from trueprob.data.loading import MissingData, dataset_state, fetch_dataset, load_dataset
from trueprob.data.source import Dataset, Source

__getattr__ = lazy_loader.attach(__name__, ["own"])[0]
__all__ = [
    "CATALOGUE",
    "PETS_DATASETS",
    "THESIS_DATASETS",
    "Dataset",
    "MissingData",
    "Source",
    "dataset_state",
    "fetch_dataset",
    "load_dataset",
]
