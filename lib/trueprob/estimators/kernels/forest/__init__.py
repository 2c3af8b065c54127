"""The kernels of `Forest`. Start at `growth`.

No node sorts its rows: columns are coded once as ranks (`layout`), and a node sums its rows by code (`histograms`).
Sixteen cuts are scored (`gini`) and sixteen rows moved (`partition`) at a time, and the smallest nodes are bit masks
(`small_subtrees`). A large table's nodes are copied together once they fit the cache (`compaction`). New rows go down
a tree as sets of bits (`prediction`). A fitted forest takes 20 bytes a split.

A leaf's answer is a whole number, so sums over trees are exact in any order. Another leaf rule needs a name in
`layout.LEAF_RULES` and a case in `rules.share_score`.
"""
