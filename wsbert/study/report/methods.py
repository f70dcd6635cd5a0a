"""A paragraph for a paper's methods section. It says only what the manifest, the file and the sample show."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from wsbert.hub.cards import public_name
from wsbert.study.agreement import Coefficient
from wsbert.study.report.analysis import Analysis
from wsbert.study.report.coding import Coding
from wsbert.study.report.estimates import Findings, differences
from wsbert.study.report.tally import Tally
from wsbert.study.results import EVENTS, RELEVANT_FROM, STANCE
from wsbert.tables.cells import counted

#: Each reference, under the words that cite it.
REFERENCES = {
    "Angelopoulos et al., 2023": "Angelopoulos, A. N., Duchi, J. C., & Zrnic, T. (2023). "
    "PPI++: Efficient prediction-powered inference. arXiv:2311.01453.",
    "Cohen, 1960": "Cohen, J. (1960). A coefficient of agreement for nominal scales. "
    "Educational and Psychological Measurement, 20(1), 37–46.",
    "He et al., 2022": "He, Z., Mokhberian, N., & Lerman, K. (2022). Infusing knowledge from Wikipedia to enhance "
    "stance detection. Proceedings of the 12th Workshop on Computational Approaches to Subjectivity, Sentiment & "
    "Social Media Analysis.",
    "Krippendorff, 2011": "Krippendorff, K. (2011). Computing Krippendorff's alpha-reliability. "
    "University of Pennsylvania.",
    "Mbouadeu et al., 2023": "Mbouadeu, S. F., Lorenzo, M., Barker, K., & Hassanzadeh, O. (2023). "
    "An evaluation framework for mapping news headlines to event classes in a knowledge graph. Proceedings of the "
    "6th Workshop on Challenges and Applications of Automated Extraction of Socio-political Events from Text, 44–52.",
    "Newcombe, 1998": "Newcombe, R. G. (1998). Interval estimation for the difference between independent "
    "proportions: Comparison of eleven methods. Statistics in Medicine, 17(8), 873–890.",
    "Wilson, 1927": "Wilson, E. B. (1927). Probable inference, the law of succession, and statistical inference. "
    "Journal of the American Statistical Association, 22(158), 209–212.",
}


def methods_paragraph(analysis: Analysis, shown: Sequence[Findings]) -> tuple[str, list[str]]:
    """The paragraph for a report that shows these findings, and the references that it cites."""
    tally = analysis.tally
    sentences = [*_labelling(analysis), *_counting(tally)]
    for coding in tally.sample_codings.values():
        sentences += _sample(tally, coding)
    sentences += _correction(shown)
    paragraph = " ".join(sentences)
    return paragraph, [reference for citation, reference in REFERENCES.items() if citation in paragraph]


def model_name(manifest: Mapping[str, Any]) -> str:
    """The model or method behind a file, without the folders of the machine that it was on. Empty if unknown."""
    parts = [f"method {manifest['method']}"] if manifest.get("method") else []
    if manifest.get("model"):
        parts.append(f"model {public_name(manifest['model'])}")
    if manifest.get("model_hash"):
        parts.append(f"SHA-256 {manifest['model_hash'][:12]}")
    return ", ".join(parts)


def _software(manifest: Mapping[str, Any], command: str) -> str:
    if manifest.get("command") != command:
        return "wsbert"
    backend = f", {manifest['backend']} backend" if manifest.get("backend") else ""
    return f"wsbert {manifest['versions']['wsbert']} ({model_name(manifest)}{backend})"


def _labelling(analysis: Analysis) -> Iterator[str]:
    results, targets = analysis.tally.results, analysis.targets
    if targets:
        rows = sum(topic.whole.rows for topic in targets) + analysis.tally.irrelevant_rows
        what = f"{counted(rows, 'text')} toward “{targets[0].whole.name}”"
        if len(targets) > 1:
            what = f"{counted(rows, 'text–target pair')} on {counted(len(targets), 'target')}"
        yield (
            f"We classified the stance ({', '.join(results.stances)}) of {what} with "
            f"{_software(results.manifest, STANCE)}, which builds on WS-BERT (He et al., 2022)."
        )
        if foreign := results.manifest.get("output", {}).get("rows_in_other_languages"):
            other = model_name(results.manifest["other_languages"])
            yield f"A second model scored {counted(foreign, 'row')} that py3langid found not to be English ({other})."
        if with_page := sum(any(title for title, _ in topic.pages) for topic in targets):
            every = "the target" if len(targets) == 1 else "each target"
            which = every if with_page == len(targets) else f"{with_page:,} of the targets"
            yield f"The model read the start of an encyclopedia page as background for {which}."
        if trained := sum(topic.trained_rows for topic in targets):
            yield f"It had been trained on {trained:,} of these rows, and its agreement with coders excludes them."
    if analysis.events:
        yield (
            f"We mapped {counted(analysis.events.whole.rows, 'headline')} to event classes (Mbouadeu et al., 2023) "
            f"with {_software(results.manifest, EVENTS)}, and counted each headline's best class."
        )


def _counting(tally: Tally) -> Iterator[str]:
    if tally.relevant_only:
        yield (
            f"Stance shares exclude {counted(tally.irrelevant_rows, 'row')} that the model gave a probability "
            f"below {RELEVANT_FROM} of being about the target."
        )
    if column := tally.results.table.roles.get("weight"):
        yield f"Shares are weighted by “{column}”."


def _sample(tally: Tally, coding: Coding) -> Iterator[str]:
    topics = [topic for topic in tally.topics.values() if topic.task == coding.task and topic.sampled]
    draws = [row.draw for topic in topics for row in topic.sampled if row.draw.votes]
    rows = counted(len(draws), "text" if coding.task == STANCE else "headline")
    within = " within each target" if len(topics) > 1 else ""
    who = f"A team of {len(coding.coders)} coders" if len(coding.coders) > 1 else "One coder"
    yield f"{who} labelled {rows} drawn at random{within}, on a sheet that did not show the model's answers."

    if between := coding.between_coders():
        first = between[0]
        kappa = f" and Cohen's κ (Cohen, 1960) was {_interval(first.kappa)}" if first.kappa else ""
        if first.alpha:
            yield f"Among the coders, Krippendorff's α (Krippendorff, 2011) was {_interval(first.alpha)}{kappa}."
        split = [draw for draw in draws if len(set(draw.labels.values())) > 1]
        if settled := sum(bool(draw.final) for draw in split):
            yield f"A final label settled {settled:,} of their {counted(len(split), 'disagreement')}."
        if settled < len(split):
            yield "Where a disagreement stood, each coder's label counted equally."

    if coding.confusion:
        right = sum(count for (label, answer), count in coding.confusion.items() if label == answer)
        total = coding.confusion.total()
        kappas = [_interval(pair.kappa) for pair in coding.against_model() if pair.kappa]
        with_whom = "with each coder " if len(kappas) > 1 else ""
        kappa = f"; its κ (Cohen, 1960) {with_whom}was {' and '.join(kappas)}" if kappas else ""
        yield f"The model matched {right / total:.1%} of {counted(total, 'label')}{kappa}."


def _correction(shown: Sequence[Findings]) -> Iterator[str]:
    corrected = [findings for findings in shown if findings.whole.corrected]
    if not corrected:
        yield "Shares count the model's answers and are not corrected for its errors."
        return
    alone = [f"“{findings.whole.name}”" for findings in corrected if findings.labels_alone]
    if len(alone) < len(corrected):
        yield (
            "We corrected the shares for the model's errors by prediction-powered inference with a tuned weight "
            "(Angelopoulos et al., 2023)."
        )
    if alone:
        yield f"The shares for {', '.join(alone)} rest on the labels alone, since the model was trained on the sample."
    yield (
        "The 95% intervals are Wilson's (Wilson, 1927) at the effective sample size, with a finite-population "
        "correction: they describe this corpus, and no wider population."
    )
    if any(next(differences(groups), None) for findings in corrected for groups in findings.groups.values()):
        yield "Differences between groups have Newcombe's intervals (Newcombe, 1998), unadjusted for multiplicity."
    yield "Shares with too few labels are uncorrected, and marked so."


def _interval(coefficient: Coefficient) -> str:
    return f"{coefficient.value:z.2f} (95% interval {coefficient.low:z.2f} to {coefficient.high:z.2f})"
