"""The book as Markdown, with its pictures in a folder beside it."""

import hashlib
import json
import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from urllib.parse import quote

from stair.errors import StairError
from stair.files import replacing
from stair.model import Image
from stair.report.layout.compose import Job
from stair.report.layout.edition import Article, Edition, Quote
from stair.report.layout.formulas import draw_all, formulas_in
from stair.report.layout.pictures import name_of
from stair.report.layout.templating import byline, counts, readable
from stair.report.write.markdown_text import MarkdownWriter, escaped, line, link, safe_tex
from stair.text.addresses import public_link

# People write in their notes, so a file is stair's only while it is as stair left it.
SIGNATURE = re.compile(r"generator: stair\nchecksum: (\w+)\n")
# Readers make the same id of a heading only when it is this plain.
PLAIN_HEADING = re.compile(r"[^\W\d_][\w,:;'’()?!-]*( \(?[^\W_][\w,:;'’()?!-]*)*")


def write(path: Path, job: Job) -> None:
    folder = f"{path.stem}_images"
    notes = _Notes(job, folder)
    body = "\n\n".join(filter(None, notes.sections())) + "\n"
    book = job.book
    facts = {"title": line(escaped(book.title)), "lang": escaped(book.language), "date": book.date}
    head = "".join(
        f"{name}: {json.dumps(one, ensure_ascii=False)}\n" for name, one in facts.items()
    )
    before, after = f"---\n{head}", f"---\n\n{body}"
    _save_images(path.with_name(folder), notes.images)
    with replacing(path) as draft:
        signature = f"generator: stair\nchecksum: {_checksum(before + after)}\n"
        draft.write_bytes((before + signature + after).encode())


def is_ours(path: Path) -> bool:
    text = path.read_text("utf-8")
    signed = SIGNATURE.search(text)
    return bool(signed and signed[1] == _checksum(text.replace(signed[0], "", 1)))


def _checksum(text: str) -> str:
    return "h" + hashlib.sha256(text.encode()).hexdigest()[:16]  # so that YAML reads no number


def _save_images(folder: Path, images: dict[str, Image]) -> None:
    """A picture is named after its content, so a file of that name needs no replacing."""
    try:
        for name, image in images.items():
            folder.mkdir(exist_ok=True)
            if not (folder / name).exists():
                with replacing(folder / name) as draft:
                    draft.write_bytes(image.data)
    except OSError as error:
        cause = f"Cannot write the pictures in {folder}: {error.strerror}."
        raise StairError(f"{cause} Choose another name for the report.") from None


class _Notes:
    def __init__(self, job: Job, folder: str) -> None:
        self.images: dict[str, Image] = {}
        self._job = job
        self._book = book = job.book
        self._folder = folder
        self._headings = _heading_ids(book)
        formulas = (formula for one in book.documents for formula in formulas_in(one))
        self._drawn = draw_all((mathml for mathml in formulas if not safe_tex(mathml)), job.pool)

    def sections(self) -> Iterator[str]:
        book, say = self._book, self._book.say
        yield line(escaped(counts(book)))
        if book.aspects:
            yield from self._opinions()
        if book.summary:
            yield f"# {say('summary')}"
        for one in book.summary:
            yield self._writer(one.article, 3).write(one.document)
            yield f"— {self._cite(one)}"
        if not book.is_brief:
            yield from (f"# {say('contents')}", "\n".join(self._contents()))
        for chapter in book.chapters:
            if book.has_chapters:
                yield f"# {escaped(chapter.label)}"
            for article in chapter.articles:
                yield from self._article(article, 1 + book.has_chapters)
        yield from self._sources()

    def _opinions(self) -> Iterator[str]:
        say = self._book.say
        yield f"# {say('opinions')}"
        rows = [("", say("favourable"), say("critical")), ("---", "---", "---")]
        for name, *sides in self._book.aspects:
            cells = (
                " ".join(f"“{escaped(one.sentence)}” — {self._cite(one)}" for one in side)
                for side in sides
            )
            rows.append((escaped(name), next(cells), next(cells)))
        yield "\n".join(f"| {' | '.join(row)} |" for row in rows)

    def _contents(self) -> Iterator[str]:
        nests = self._book.has_chapters
        for chapter in self._book.chapters:
            if nests:
                yield f"- {link(line(escaped(chapter.label)), self._headings.get(chapter.id, ''))}"
            for one in chapter.articles:
                entry = link(line(escaped(one.title)), self._headings.get(one.id, ""))
                yield f"{'  ' * nests}- {entry}"

    def _article(self, article: Article, level: int) -> Iterator[str]:
        say, page = self._book.say, article.page
        yield f"{'#' * level} {escaped(article.title)}"
        facts = [
            escaped(byline(page, self._book)),
            _address(page.url),
            page.fetched and escaped(say("fetched", day=say.day(page.fetched))),
            page.licence and escaped(f"{say('licence')} {page.licence[:200]}"),
            page.tags and escaped(f"{say('tags')} {', '.join(page.tag_names[:10])}"),
        ]
        yield line(" · ".join(str(fact) for fact in facts if fact))
        yield self._writer(article, level + 1).write(article.document)

    def _sources(self) -> Iterator[str]:
        book, say = self._book, self._book.say
        yield f"# {say('sources')}"
        yield "\n".join(
            f"{one.number}. {line(escaped(one.title))} · {_address(one.page.url)}"
            + "".join(f" · {say('also_at')} {_address(url)}" for url in one.also_at[:5])
            for one in book.articles
        )
        if book.further and not book.is_brief:
            yield f"## {say('further')}"
            pages = (one.page for one in book.further)
            yield "\n".join(
                f"- {line(f'{escaped(one.title)} {_address(one.url)}')}" for one in pages
            )
        yield escaped(f"{say('whole' if book.options.full else 'excerpts')} {say('rights')}")

    def _cite(self, quoted: Quote) -> str:
        article = quoted.article
        place = self._headings.get(quoted.place) or self._headings.get(article.id)
        name = escaped(f"{quoted.citation} [{article.number}]")
        return link(name, place or public_link(article.page.url))

    def _writer(self, article: Article, top_heading: int) -> MarkdownWriter:
        def target(url: str) -> str:
            return self._headings.get(self._job.links.jump(url, article)) or public_link(url)

        return MarkdownWriter(
            top_heading,
            target,
            lambda url: self._path(self._job.pictures.get(url)),
            lambda mathml: self._path(self._drawn[mathml].image if mathml in self._drawn else None),
        )

    def _path(self, image: Image | None) -> str:
        if image is None:
            return ""
        self.images[name := Path(name_of(image)).name] = image
        return quote(f"{self._folder}/{name}", errors="surrogateescape")


def _heading_ids(book: Edition) -> dict[str, str]:
    """For the book's places, the id that readers give the heading of each, where they agree."""
    front = {"opinions": book.aspects, "summary": book.summary, "contents": not book.is_brief}
    titles = {name: book.say(name) for name, is_printed in front.items() if is_printed}
    under: dict[str, str] = {}
    for chapter in book.chapters:
        titles[chapter.id] = chapter.label if book.has_chapters else ""
        for article in chapter.articles:
            titles[heading := article.id] = article.title
            for at, block in enumerate(article.document.blocks):
                if block.kind == "heading":
                    titles[heading := f"{article.id}-{at}"] = block.text
                under |= {article.ids[one]: heading for one in block.anchors if one in article.ids}
    ids, seen = {}, Counter[str]()
    for place, title in titles.items():
        slug = re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-")
        if PLAIN_HEADING.fullmatch(title):
            ids[place] = f"#{slug}-{seen[slug]}" if seen[slug] else f"#{slug}"
        seen[slug] += 1
    return ids | {place: ids[heading] for place, heading in under.items() if heading in ids}


def _address(url: str) -> str:
    return link(escaped(readable(url)), public_link(url))
