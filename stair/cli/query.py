"""`stair query`"""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option, echo

from stair.cli import options as shared
from stair.cli.batch import answer_batch
from stair.cli.output import notify, print_json, safe, styled
from stair.errors import UsageError
from stair.model import Score
from stair.options import Ranking, SearchOptions
from stair.search.results import Hit, Results
from stair.shapes import results_shape
from stair.text.wording import counted

TAGS_SHOWN = 6


def query(
    text: Annotated[list[str] | None, Argument(metavar="[TEXT]", help="What to look for.")] = None,
    topic: shared.Topic = None,
    n: Annotated[int, Option("-n", metavar="N", help="How many hits.")] = SearchOptions.n,
    k: shared.K = Ranking.k,
    scoring: shared.Scoring = Ranking.scoring,
    no_synonyms: shared.NoSynonyms = False,
    personal: shared.Personal = False,
    group: Annotated[bool, Option("--group", help="Group the hits by meaning.")] = False,
    method: shared.Method = SearchOptions.method,
    explain: Annotated[bool, Option("--explain", help="Give the parts of each score.")] = False,
    batch: Annotated[
        Path | None, Option(metavar="FILE", help="A query a line in; a JSON object a line out.")
    ] = None,
    index: shared.Index = None,
    as_json: shared.Json = False,
) -> None:
    """Search the index, offline. With --topic and no text, give that topic's own ranking.

    The text may hold "a phrase", -word, OR, site:, tag:, title:, after: and before:.

    Example: stair query 'anemone feeding -crab after:2020'
    """
    typed = " ".join(word.strip() for word in text or ())
    ranking = Ranking(k, scoring, not no_synonyms, personal)
    options = SearchOptions(n, facets=True, group=group, method=method, ranking=ranking)
    if batch and typed:
        raise UsageError("Give either some text or --batch, not both.")
    with shared.opened(index) as library:
        if batch:
            answer_batch(
                batch,
                lambda line: results_shape(library.query(line, options, topic=topic), explain),
                lambda line: results_shape(Results(line, 0, ())),
            )
            return
        results = library.query(typed, options, topic=topic)
    if as_json:
        print_json(results_shape(results, explain))
    else:
        _print_results(results, explain)


def _print_results(results: Results, explain: bool) -> None:
    hint = f"Did you mean: {results.suggestion}" if results.suggestion else ""
    if not results.hits:
        notify(f"No page matches. {hint}".strip())
        return
    if results.grouping:
        from stair.cli.tree import print_groups

        print_groups(results.grouping, {hit.page.url: hit.page.title for hit in results.hits})
        echo()
    for rank, hit in enumerate(results.hits, 1):
        echo("\n    ".join(_hit_lines(rank, hit, explain)) + "\n")
    echo(f"{len(results.hits)} of {counted(results.total, 'page')}")
    for name, counts in results.facets._asdict().items() if results.facets else ():
        if counts:
            shown = list(counts.items())[:TAGS_SHOWN]
            echo(styled(f"{name}: " + ", ".join(f"{key} ({n})" for key, n in shown), dim=True))
    if hint:
        notify(hint)


def _hit_lines(rank: int, hit: Hit, explain: bool) -> list[str]:
    page = hit.page
    facts = [page.published, ", ".join(page.tag_names[:TAGS_SHOWN])]
    section = safe(f" > {hit.section}") if hit.section else ""
    pieces = hit.snippet.pieces()
    lines = [
        f"{rank:>2}. {styled(page.title or page.url, bold=True)}{section}  {hit.score.value:.2f}",
        styled(hit.link, fg="blue"),
        styled(" · ".join(filter(None, facts)), dim=True) if any(facts) else "",
        "".join(
            styled(text, fg="yellow", bold=True) if lit else safe(text) for text, lit in pieces
        ),
        safe("also at " + ", ".join(hit.also_at)) if hit.also_at else "",
        _explanation(hit.score) if explain else "",
    ]
    return [line for line in lines if line]


def _explanation(score: Score) -> str:
    if score.tags is None:
        tags = f"unknown tags, credited with {score.value - score.k * score.text:.2f}"
    else:
        tags = f"{1 - score.k:g} × tags {score.tags:.2f}"
    parts = ", ".join(f"{name} {value:.2f}" for name, value in score.parts)
    formula = f"{score.value:.2f} = {score.k:g} × text {score.text:.2f} + {tags}"
    return safe(f"{formula}\n    text: {parts}" if parts else formula)
