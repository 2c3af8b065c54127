"""Seeds, blocks of work, workers and the result store. Nothing here knows a particular study."""

from trueprob.runs.seeds import model_seed, random_stream
from trueprob.runs.task import Arrays, Key, Result, Task

__all__ = ["Arrays", "Key", "Result", "Task", "model_seed", "random_stream"]
