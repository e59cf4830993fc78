"""The JSON shapes that the command line and the web API share. Keys are only ever added."""

from __future__ import annotations

from dataclasses import asdict
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from stair.crawl.result import CrawlResult
    from stair.jobs.outcomes import Added, Digested, Shown, Status
    from stair.model import Grouping, Page, Score
    from stair.report.model import Report
    from stair.search.results import Answer, Hit, Results

Shape = dict[str, Any]


def crawl_shape(result: CrawlResult, report: Report | None = None) -> Shape:
    return asdict(result) | ({"report": report_shape(report)} if report else {})


def results_shape(results: Results, explain: bool = False) -> Shape:
    shape: Shape = {
        "query": results.query,
        "total": results.total,
        "hits": [_hit_shape(hit, explain) for hit in results.hits],
        "topic": results.topic or None,
        "suggestion": results.suggestion or None,
    }
    if results.facets:
        shape["facets"] = results.facets._asdict()
    return shape | (grouping_shape(results.grouping) if results.grouping else {})


def answer_shape(answer: Answer) -> Shape:
    passages = [
        {
            "text": passage.text,
            "url": passage.page.url,
            "title": passage.page.title,
            "section": passage.section,
            "link": passage.link,
        }
        for passage in answer.passages
    ]
    return {"question": answer.question, "passages": passages}


def grouping_shape(grouping: Grouping) -> Shape:
    return asdict(grouping)


def report_shape(report: Report) -> Shape:
    shape = asdict(report) | {"path": str(report.path)}
    if report.opinions is None:
        del shape["opinions"]
    return shape


def shown_shape(shown: Shown) -> Shape:
    page = shown.page
    origins = [tag._asdict() for tag in page.tags]
    extra = {"html": shown.html, "topics": shown.topics, "tag_origins": origins}
    return page.as_row() | extra


def added_shape(added: Added) -> Shape:
    return {"added": added.pages, "skipped": [skipped._asdict() for skipped in added.skipped]}


def status_shape(status: Status) -> Shape:
    topics = [topic._asdict() for topic in status.topics]
    return status._asdict() | {"folder": str(status.folder), "topics": topics}


def digest_shape(digests: list[Digested]) -> Shape:
    return {
        "digests": [
            {"interest": name, "report": report and report_shape(report), "error": error or None}
            for name, report, error in digests
        ]
    }


def _hit_shape(hit: Hit, explain: bool) -> Shape:
    shape = _about(hit.page) | {
        "score": round(hit.score.value, 6),
        "section": hit.section,
        "link": hit.link,
        "snippet": hit.snippet.text,
        "highlights": hit.snippet.highlights,
        "also_at": hit.also_at,
    }
    return shape | ({"explain": _score_shape(hit.score)} if explain else {})


def _about(page: Page) -> Shape:
    return {
        "url": page.url,
        "title": page.title,
        "date": page.published or None,
        "tags": page.tag_names,
    }


def _score_shape(score: Score) -> Shape:
    return {"k": score.k, "text": score.text, "tags": score.tags, "parts": dict(score.parts)}
