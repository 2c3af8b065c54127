from trueprob.data.published import printed_as, published

__all__ = ["printed_as", "published"]
