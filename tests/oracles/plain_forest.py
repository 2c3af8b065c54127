"""A slow, obvious forest with the random numbers of `Forest`: it sorts each node and takes no short cut."""

import numpy as np

from trueprob.estimators.encoding import encode


def derive(key, purpose):
    bits = (key + (purpose + 1) * 0x9E3779B97F4A7C15) % 2**64
    bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9 % 2**64
    bits = (bits ^ bits >> 27) * 0x94D049BB133111EB % 2**64
    return bits ^ bits >> 31


def draw_below(limit, key, purpose):
    return (derive(key, purpose) >> 32) * limit >> 32


def plain_forest(
    X,
    y,
    held_out,
    *,
    ntree,
    mtry,
    nodesize,
    random_state,
    leaf="vote",
    oob=False,
    mode="classification",
    honest=False,
):
    """Estimates for `held_out`, which with `oob` must be the training rows."""
    table = encode(X)
    new, y = encode(held_out, table.columns).values, np.asarray(y)
    regression = mode == "regression"

    def best_split(rows, key):
        splits, pool = [], list(range(X.shape[1]))
        for turn in range(mtry):
            pick = turn + draw_below(len(pool) - turn, key, 3 + turn)
            pool[turn], pool[pick] = pool[pick], pool[turn]
            column = pool[turn]
            x, levels = table.values[rows, column], table.level_counts[column]
            splits += [(*cut, column) for cut in cuts(x, y[rows], levels, y.mean() if regression else None)]
        return max(splits, key=lambda split: split[0], default=None)

    def honest_answers(spare, asked, inherited):
        """A row that is asked about out of bag does not count itself."""
        own = oob & np.isin(asked, spare)
        count, events = len(spare) - own, y[spare].sum() - (own * y[asked] if oob else 0)
        answers = answer(leaf, np.maximum(count, 1), events, tie=0.5)
        return np.where(count > 0, answers, inherited)

    def grow(rows, spare, key, asked, answers, is_root=False):
        """Fill in `answers[asked]`, and say whether the node was split.

        `rows` lists a row once for each time it was drawn, and `spare` lists the node's out-of-bag rows.
        """
        if honest:
            answers[asked] = honest_answers(spare, asked, answers[asked])
        else:
            answers[asked] = answer(leaf, len(rows), y[rows].sum(), tie=draw_below(3, key, 2) == 0)
        large = is_root or len(rows if regression else set(rows)) > nodesize
        split = large and 0 < y[rows].sum() < len(rows) and best_split(rows, key)
        if not split:
            return False
        _, goes_left, column = split
        drawn_left, spare_left = goes_left(table.values[rows, column]), goes_left(table.values[spare, column])
        asked_left = goes_left(new[asked, column])
        grow(rows[drawn_left], spare[spare_left], derive(key, 0), asked[asked_left], answers)
        grow(rows[~drawn_left], spare[~spare_left], derive(key, 1), asked[~asked_left], answers)
        return True

    def tree(seed, attempt=0):
        key, everyone, asked = derive(seed, attempt), np.arange(len(y)), np.arange(len(new))
        rows = np.array([draw_below(len(y), derive(key, 0), turn) for turn in everyone.tolist()])
        answers = honest_answers(everyone, asked, np.nan)
        was_split = grow(rows, np.setdiff1d(everyone, rows), derive(key, 1), asked, answers, is_root=True)
        if not (was_split or regression):
            return tree(seed, attempt + 1)
        return np.ma.array(answers, mask=oob and np.isin(everyone, rows))

    seeds = np.random.RandomState(random_state).randint(2**63, size=ntree, dtype=np.int64)
    share = answer("laplace" if leaf == "laplace" else "mean", len(y), y.sum(), tie=None)
    return np.ma.stack([tree(int(seed)) for seed in seeds]).mean(axis=0).filled(share)


def answer(leaf, count, events, tie):
    if leaf == "vote":
        return np.where(2 * events == count, tie, 2 * events > count)
    return events / count if leaf == "mean" else (events + 1) / (count + 2)


def cuts(x, y, levels, absent_share):
    """Each possible split of one column, as its gain and a test for going left.

    `absent_share` is the share of events that regression assumes for absent levels; None in classification.
    """
    values = np.unique(x)
    if levels:
        shares = np.array([y[x == value].mean() for value in values])
        all_subsets = levels <= 10 and absent_share is None
        order = np.argsort(np.argsort(shares, kind="stable")) if all_subsets else shares
        tests = []
        for on_left in (order <= limit for limit in order if limit < order.max()):
            if absent_share is None:
                absent_go_left = all_subsets and on_left[-1]
            else:
                low, high = np.float32([shares[on_left].max(), shares[~on_left].min()])
                absent_go_left = np.float32(absent_share) < (low + high) / 2
            tests.append(subset_test(values, on_left, absent_go_left))
    else:
        tests = [lambda x, middle=middle: x <= middle for middle in (values[:-1] + values[1:]) / 2]
    return [(gain(test(x), y), test) for test in tests]


def subset_test(values, on_left, absent_go_left):
    return lambda x: np.where(np.isin(x, values), np.isin(x, values[on_left]), absent_go_left)


def gain(left, y):
    draws, events, all_draws, all_events = np.float32([left.sum(), y[left].sum(), len(y), y.sum()])
    excess = events * all_draws - draws * all_events
    return excess * excess / (draws * (all_draws - draws))
