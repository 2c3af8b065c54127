# Paths are within chapters/. An entry such as thesis/results/german runs the template
# thesis/results.py with that data set. The parts are, in order: background, thesis, pets, replication.
format: jb-book
root: index
parts:
  - caption: The thesis
    chapters:
      - file: thesis/data
  - caption: Reference
    chapters:
      - file: references
