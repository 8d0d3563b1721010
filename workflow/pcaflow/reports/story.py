"""The findings in words: the same for the terminal, the variance report and the page."""

from dataclasses import replace

from pcaflow import findings
from pcaflow.findings import Topic
from pcaflow.results import Results
from pcaflow.words import Escaped, Words


def story(results: Results, words: Words) -> dict[Topic, list[Escaped]]:
    found, words = findings.of(results), replace(words, renamed=results.renamed)
    return {topic: [one.sentence(words) for one in found if one.topic == topic] for topic in Topic}
