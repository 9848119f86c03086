# The dependencies of pyproject.toml, for conda users. A test keeps the two lists equal.
name: reviewkit
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python>=3.11,<3.14
  - emoji>=2.14
  - hypothesis>=6.100
  - ipykernel>=6.29
  - ipywidgets>=8.1
  - jupyterlab>=4.3
  - jupytext>=1.17
  - matplotlib-base>=3.10
  - mypy>=1.13
  - nbconvert>=7.16
  - nltk>=3.9
  - numpy>=2.0
  - pandas>=3.0
  - pip>=23.2
  - pooch>=1.8
  - pyarrow>=18
  - pytest>=8
  - regex>=2024.11
  - ruff>=0.8
  - scikit-learn>=1.7
  - scipy>=1.14
  - seaborn>=0.13
  - typer>=0.15
  - wordcloud>=1.9
  - pip:
      - breame>=0.1.2
      - latex2mathml>=3.77
      - simplemma>=1.1
      - vadersentiment>=3.3.2
      - -e .
