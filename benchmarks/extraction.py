"""How faithfully and how fast pages are extracted, beside trafilatura.

F1 is that of the mean precision and mean recall of 4-word shingles against each set's gold text.
Print markup is scored without its figures, since the gold text has no captions. Every third page
was kept out of sight while the rules were written, and is also scored apart as "untuned".

Formulas, code blocks and tables are counted against Readability.js's output, or for formulas,
which it drops, against the page's own MathML. A code block or table is kept if one of ours holds
80% of its words. A table counts if it holds data: two rows, two columns and no table inside.

Times are CPU time in one process, links and metadata included for stair but not for the peer.
"""

import json
import lzma
import re
import time
from collections import Counter
from collections.abc import Callable, Iterable
from pathlib import Path
from statistics import mean

import lxml.html
import trafilatura

from benchmarks.common import Figure, encyclopedia, main
from stair.extract.page import extract
from stair.model import Body
from stair.report.markup import HtmlWriter

UNTUNED = slice(2, None, 3)
KEPT = 0.8
MANUALS = {
    "Python manual": Path("/usr/share/doc/python3.11/html"),
    "PostgreSQL manual": Path("/usr/share/doc/postgresql-doc-15/html"),
}
TIMED_PAGES = 100
DATA_TABLES = "//table[not(.//table)][count(.//tr[count(td | th) > 1]) > 1]"


def measure(data: Path) -> Iterable[Figure]:
    news, mixed = load(data, "scrapinghub"), load(data, "wcxb")
    texts, peer = list(map(indexed_text, news)), list(map(peer_text, news))
    for name, part in (("scrapinghub", slice(None)), ("scrapinghub, untuned", UNTUNED)):
        beside = f"trafilatura fast {f1(peer[part], news[part]):.3f}"
        yield Figure(f"Text F1, {name}", f1(texts[part], news[part]), "", 0.96, 0.975, beside)
        score = f1(map(printed_text, news[part]), news[part])
        yield Figure(f"Print F1, {name}", score, "", 0.95, 0.975)

    texts, peer = list(map(indexed_text, mixed)), list(map(peer_text, mixed))
    for name, part in (("wcxb", slice(None)), ("wcxb, untuned", UNTUNED)):
        floor = round(f1(peer[part], mixed[part]), 3)
        beside = f"trafilatura fast {floor}"
        yield Figure(f"Text F1, {name}", f1(texts[part], mixed[part]), floor=floor, peer=beside)

    yield from structure_kept(load(data, "readability"))
    yield speed("news", news)
    for name, folder in {"encyclopedia": encyclopedia(data), **MANUALS}.items():
        if files := sorted(folder.rglob("*.htm*")):
            sample = files[:: max(1, len(files) // TIMED_PAGES)]
            pages = [
                {"url": f"http://localhost{file}", "html": file.read_text()} for file in sample
            ]
            yield speed(name, pages)


def load(data: Path, name: str) -> list[dict]:
    with lzma.open(data / "pages" / f"{name}.jsonl.xz") as file:
        return [json.loads(line) for line in file]


def body_of(page: dict) -> Body:
    return Body(page["html"].encode(errors="ignore"), "text/html; charset=utf-8")


def indexed_text(page: dict) -> str:
    return extract(page["url"], body_of(page)).page.text


def printed(page: dict) -> lxml.html.HtmlElement:
    markup = HtmlWriter().write(extract(page["url"], body_of(page)).page.document)
    return lxml.html.fragment_fromstring(markup, create_parent="div")


def printed_text(page: dict) -> str:
    content = printed(page)
    for figure in content.findall(".//figure"):
        figure.drop_tree()
    return content.text_content()


def peer_text(page: dict) -> str:
    return trafilatura.extract(page["html"], page["url"], fast=True, include_comments=False) or ""


def shingles(text: str) -> Counter[tuple[str, ...]]:
    words = re.findall(r"\w+", text)
    return Counter(tuple(words[at : at + 4]) for at in range(max(len(words) - 3, bool(words))))


def f1(texts: Iterable[str], pages: list[dict]) -> float:
    precisions, recalls = [], []
    for text, page in zip(texts, pages, strict=True):
        found, gold = shingles(text), shingles(page["text"] or "")
        shared = (found & gold).total()
        precisions.append(shared / (found.total() or 1))
        recalls.append(shared / (gold.total() or 1))
    precision, recall = mean(precisions), mean(recalls)
    return 2 * precision * recall / (precision + recall)


def structure_kept(pages: list[dict]) -> Iterable[Figure]:
    kept: dict[str, list[bool]] = {"Formulas": [], "Code blocks": [], "Tables": []}
    for page in pages:
        ours, expected = printed(page), lxml.html.fromstring(page["expected_html"])
        count = len(ours.findall(".//math"))
        kept["Formulas"] += [n < count for n in range(page["html"].count("<math"))]
        kept["Code blocks"] += [is_kept(pre, ours.iter("pre")) for pre in expected.iter("pre")]
        kept["Tables"] += [is_kept(t, ours.iter("table")) for t in expected.xpath(DATA_TABLES)]
    for name, results in kept.items():
        yield Figure(f"{name} kept, of {len(results)} in readability", mean(results), floor=0.95)


def is_kept(wanted: lxml.html.HtmlElement, ours: Iterable[lxml.html.HtmlElement]) -> bool:
    def words(element: lxml.html.HtmlElement) -> Counter[str]:
        return Counter(re.findall(r"\w+", element.text_content()))

    gold = words(wanted)
    return any((words(element) & gold).total() >= KEPT * gold.total() for element in ours)


def speed(name: str, pages: list[dict]) -> Figure:
    def milliseconds(read: Callable[[dict], str]) -> float:
        read(pages[0])  # imports are not part of a page's cost
        start = time.process_time()
        for page in pages:
            read(page)
        return (time.process_time() - start) / len(pages) * 1_000

    peer = f"trafilatura fast {milliseconds(peer_text):.1f} ms"
    return Figure(f"Extraction, {name}", milliseconds(indexed_text), "ms a page", peer=peer)


if __name__ == "__main__":
    main(measure)
