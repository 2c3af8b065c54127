"""R's step(direction="both")."""

from .likelihood import Likelihood


def search(likelihood: Likelihood, scope: list[int]) -> list[int]:
    """The terms on which the search ends."""

    def rank(terms: list[int]) -> int:
        return len(likelihood.design.span(terms)[0])

    def aic(terms: list[int]) -> float:
        return likelihood.maximise(terms).point.deviance + 2 * rank(terms)

    terms = scope
    while True:
        drops = [[other for other in terms if other != term] for term in terms]
        idle = [model for model in drops if rank(model) == rank(terms)]
        additions = [[*terms, term] for term in scope if rank([*terms, term]) > rank(terms)]
        best = idle[-1] if idle else min([terms, *drops, *additions], key=aic)
        if best is terms:
            return terms
        terms = best
