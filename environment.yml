# From the project's root:  micromamba create -f environment.yml && micromamba run -n trueprob trueprob book
name: trueprob
channels: [conda-forge]
dependencies:
  - python>=3.11,<3.15
  - beautifulsoup4
  - click
  - distributed
  - filelock
  - ipykernel
  - jinja2
  - joblib
  - jupyter-book>=1.0.4,<2
  - jupytext
  - lazy-loader
  - llvmlite
  - markdown-it-py
  - matplotlib-base
  - numba>=0.68
  - numpy>=2.2
  - openpyxl
  - pandas>=3.0
  - papermill
  - platformdirs
  - pooch
  - pyarrow
  - pypdf
  - pyyaml
  - scikit-learn>=1.7
  - scipy
  - seaborn-base
  - statsmodels>=0.14.6
  - tabulate
  - threadpoolctl
  - tqdm
  - pip
  - pip:
      - -e .
