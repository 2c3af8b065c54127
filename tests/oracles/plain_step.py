"""step(direction="both") the slow, obvious way: every candidate is fitted from scratch on a dense matrix."""

import numpy as np
from scipy.special import expit


def plain_step(blocks, y):
    """The models visited, as lists of positions in `blocks`, which holds each term's columns."""

    def basis(terms):
        matrix = np.column_stack([np.ones(len(y)), *(blocks[term] for term in terms)])
        left, singular, _ = np.linalg.svd(matrix / np.linalg.norm(matrix, axis=0), full_matrices=False)
        return left[:, singular > 1e-11]

    def rank(terms):
        return basis(terms).shape[1]

    def aic(terms):
        matrix = basis(terms)
        return _least_deviance(matrix, y) + 2 * matrix.shape[1]

    path = [list(range(len(blocks)))]
    while True:
        terms = path[-1]
        current = rank(terms)
        drops = [[other for other in terms if other != term] for term in terms]
        idle = [model for model in drops if rank(model) == current]
        additions = [[*terms, term] for term in path[0] if term not in terms]
        additions = [model for model in additions if rank(model) > current]
        best = idle[-1] if idle else min([terms, *drops, *additions], key=aic)
        if best is terms:
            return path
        path.append(best)


def _least_deviance(matrix, y):
    log_odds, deviance = np.zeros(len(y)), np.inf
    while True:
        previous, deviance = deviance, 2 * np.logaddexp(0, (1 - 2 * y) * log_odds).sum()
        if abs(previous - deviance) < 1e-9:
            return deviance
        estimate = expit(log_odds)
        information = matrix.T * (estimate * (1 - estimate)) @ matrix
        log_odds = log_odds + matrix @ np.linalg.solve(information, matrix.T @ (y - estimate))
