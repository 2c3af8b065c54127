title: Can trees estimate probabilities?
author: the trueprob authors
copyright: "2026"
only_build_toc_files: true
execute:
  execute_notebooks: "off" # papermill has run them
bibtex_bibfiles: [references.bib]
parse:
  myst_enable_extensions: [amsmath, colon_fence, deflist, dollarmath]
sphinx:
  extra_extensions: [sphinx-mathjax-offline, trueprob.book.citations]
  recursive_update: true
  config:
    bibtex_reference_style: round_brackets
    bibtex_default_style: plain
    myst_heading_anchors: 3 # for links within the manual
    html_copy_source: false
    nb_code_prompt_show: Show the code
    nb_code_prompt_hide: Hide the code
    numfig_format: { figure: "Figure %s", table: "Table %s" }
    html_theme_options:
      navbar_persistent: [] # else a second search bar
      use_download_button: false
