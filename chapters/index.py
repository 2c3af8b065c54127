# ---
# jupyter:
#   kernelspec: {display_name: Python 3, language: python, name: python3}
# ---

# %% [markdown]
# # Can trees estimate probabilities?
#
# This book replicates {cite:t}`radatz2022`.
