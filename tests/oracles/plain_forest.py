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


def plain_forest(X, y, held_out, *, ntree, mtry, nodesize, random_state, leaf="vote", oob=False):
    """Estimates for `held_out`, which with `oob` must be the training rows."""
    table = encode(X)
    new, y = encode(held_out, table.columns).values, np.asarray(y)

    def grow(rows, key, new, is_root=False):
        """The votes for the rows `new`. `rows` lists a row once for each time it was drawn."""
        mixed = 0 < y[rows].sum() < len(rows)
        splits = []
        if mixed and (is_root or len(set(rows)) > nodesize):
            deck = list(range(X.shape[1]))
            for turn in range(mtry):
                pick = turn + draw_below(len(deck) - turn, key, 3 + turn)
                deck[turn], deck[pick] = deck[pick], deck[turn]
                column = deck[turn]
                levels = table.level_counts[column]
                splits += [(*cut, column) for cut in cuts(table.values[rows, column], y[rows], levels)]
        if not splits:
            tie = draw_below(3, key, 2) == 0
            return None if is_root else np.full(len(new), answer(leaf, len(rows), y[rows].sum(), tie))
        _, goes_left, column = max(splits, key=lambda split: split[0])
        left, new_left = goes_left(table.values[rows, column]), goes_left(new[:, column])
        votes = np.empty(len(new))
        votes[new_left] = grow(rows[left], derive(key, 0), new[new_left])
        votes[~new_left] = grow(rows[~left], derive(key, 1), new[~new_left])
        return votes

    def tree(seed, attempt=0):
        key = derive(seed, attempt)
        rows = np.array([draw_below(len(y), derive(key, 0), turn) for turn in range(len(y))])
        votes = grow(rows, derive(key, 1), new, is_root=True)
        if votes is None:
            return tree(seed, attempt + 1)
        return np.ma.array(votes, mask=oob and np.isin(range(len(y)), rows))

    seeds = np.random.RandomState(random_state).randint(2**63, size=ntree, dtype=np.int64)
    return np.ma.stack([tree(int(seed)) for seed in seeds]).mean(axis=0).filled(y.mean())


def answer(leaf, draws, events, tie):
    return {"vote": 2 * events + tie > draws, "mean": events / draws, "laplace": (events + 1) / (draws + 2)}[
        leaf
    ]


def cuts(x, y, levels):
    """Each possible split of one column, as its gain and a test for going left."""
    values = np.unique(x)
    if levels:
        shares = np.array([y[x == value].mean() for value in values])
        order = np.argsort(np.argsort(shares, kind="stable")) if levels <= 10 else shares
        tests = [subset_test(values, order <= limit, levels) for limit in order if limit < order.max()]
    else:
        tests = [lambda x, middle=middle: x <= middle for middle in (values[:-1] + values[1:]) / 2]
    return [(gain(test(x), y), test) for test in tests]


def subset_test(values, on_left, levels):
    absent_go_left = levels <= 10 and on_left[-1]
    return lambda x: np.where(np.isin(x, values), np.isin(x, values[on_left]), absent_go_left)


def gain(left, y):
    draws, events, all_draws, all_events = np.float32([left.sum(), y[left].sum(), len(y), y.sum()])
    excess = events * all_draws - draws * all_events
    return excess * excess / (draws * (all_draws - draws))
