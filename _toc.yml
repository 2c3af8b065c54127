# Paths are within chapters/. An entry such as thesis/results/german runs the template
# thesis/results.py with that data set. The parts are, in order: background, thesis, pets, replication.
format: jb-book
root: index
parts:
  - caption: The thesis
    chapters:
      - file: thesis/data
  - caption: Zhang et al. (2006)
    numbered: true
    chapters:
      - file: pets/separability
      - file: pets/algorithms
      - file: pets/benchmarks
      - file: pets/pilot
      - file: pets/winners
      - file: pets/explanations
      - file: pets/choosing
      - file: pets/by_dataset
        sections:
          - file: pets/curves/mushroom
          - file: pets/curves/bc_wdbc
          - file: pets/curves/chess
          - file: pets/curves/bc_wisc
          - file: pets/curves/housevote
          - file: pets/curves/tic
          - file: pets/curves/hypothyroid
          - file: pets/curves/spam
          - file: pets/curves/sick_euthyroid
          - file: pets/curves/ionosphere
          - file: pets/curves/spectf_349
          - file: pets/curves/spectf_267
          - file: pets/curves/australian
          - file: pets/curves/adult
          - file: pets/curves/sonar
          - file: pets/curves/hepatitis
          - file: pets/curves/pima
          - file: pets/curves/spect
          - file: pets/curves/liver
  - caption: Replication
    numbered: true
    chapters:
      - file: replication/zhang
  - caption: Reference
    chapters:
      - file: references
