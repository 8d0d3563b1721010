# The checks of .ci/run, from the same pinned tools: pip install -c constraints.txt -e ".[lint]"
repos:
  - repo: local
    hooks:
      - {id: ruff, name: ruff, entry: ruff check, language: system, types: [python]}
      - {id: ruff-format, name: ruff format, entry: ruff format, language: system, types: [python]}
      - {id: snakefmt, name: snakefmt, entry: snakefmt, language: system, files: '(Snakefile|\.smk)$'}
      - {id: layers, name: import-linter, entry: lint-imports, language: system, types: [python], pass_filenames: false}
      - {id: mypy, name: mypy, entry: mypy, language: system, types: [python], pass_filenames: false}
