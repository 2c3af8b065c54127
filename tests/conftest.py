import os

# Tests never download, and the commands they start inherit this.
os.environ["TRUEPROB_OFFLINE"] = "1"
