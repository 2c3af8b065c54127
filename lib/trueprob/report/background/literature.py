"""The two demonstrations as tables and figures."""

import numpy as np
import pandas as pd
import seaborn as sns
from matplotlib.figure import Figure

from trueprob.report.style import legend_above, model_colour, new_figure, probability_axes
from trueprob.report.words import number, with_error
from trueprob.studies.demonstrations import TWO_GROUPS

_RULES = {"votes": "Counting votes", "shares": "Averaging leaf shares"}
_FEWEST_IN_BIN = 5


def two_group_table(estimates: pd.DataFrame) -> pd.DataFrame:
    groups = TWO_GROUPS.assign(share=TWO_GROUPS["events"] / TWO_GROUPS["rows"]).join(estimates)
    headers = ["Group", "Rows", "Events", "Share", *(f"Tree, `cp = {cp:g}`" for cp in estimates)]
    return groups.reset_index().set_axis(headers, axis=1)


def rarer_events_table(fits: pd.DataFrame) -> pd.DataFrame:
    rows = [
        {
            "Event rate": rate,
            "95th percentile of the truth": each["high_truth"].iloc[0],
            "Rows with a truth above ½ (%)": number(100 * each["above_half"].iloc[0], 1),
            "Mean leaves": with_error(each["leaves"].mean(), each["leaves"].sem()),
            "Fits with one leaf": f"{(each['leaves'] == 1).sum()} of {len(each)}",
        }
        for rate, each in fits.groupby("rate", sort=False)
    ]
    return pd.DataFrame(rows)


def votes_figure(estimates: pd.DataFrame) -> Figure:
    figure, axes = new_figure(1, estimates["size"].nunique(), height=3.2, sharey=True)
    colours = {_RULES["votes"]: model_colour("rf"), _RULES["shares"]: model_colour("rf_mean_1")}
    for ax, (size, each) in zip(axes, estimates.groupby("size"), strict=True):
        named = each.assign(rule=each["rule"].map(_RULES))
        marks = {"hue": "rule", "style": "rule", "palette": colours, "markers": True, "dashes": False}
        sns.lineplot(named, x="truth", y="estimate", errorbar=("se", 2), ax=ax, **marks)
        probability_axes(ax, f"{size} rows a group")
        ax.set(xlabel="True probability", ylabel="Mean estimate")
        ax.get_legend().remove()
    return legend_above(figure, 2)


def node_size_figure(rows: pd.DataFrame) -> Figure:
    figure, axes = new_figure(1, rows["nodesize"].nunique(), height=3.0, sharey=True)
    for ax, (nodesize, each) in zip(axes, rows.groupby("nodesize"), strict=True):
        bins = each.groupby(np.minimum(each["truth"] // 0.1, 9))
        shown = bins.size() >= _FEWEST_IN_BIN
        truth = bins["truth"].mean()[shown]
        low, high = (bins["estimate"].quantile(share)[shown] for share in (0.1, 0.9))
        ax.fill_between(truth, low, high, color=model_colour("rf"), alpha=0.2, linewidth=0)
        ax.plot(truth, bins["estimate"].mean()[shown], "o-", color=model_colour("rf"), markersize=3.5)
        probability_axes(ax, f"nodesize = {nodesize}")
        ax.set(xlabel="True probability")
    axes[0].set(ylabel="Share of votes")
    return figure
