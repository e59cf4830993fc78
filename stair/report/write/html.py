"""The book as one HTML file that needs no other."""

import re
from base64 import b64encode
from pathlib import Path

from stair.files import replacing
from stair.model import Block
from stair.report.layout.articles import ArticleWriter, write_markup
from stair.report.layout.compose import Job
from stair.report.layout.templating import render_book
from stair.report.markup import Attributes, HtmlWriter, element

IMAGE = re.compile(r'(<img src=")(images/[\w.]+)')
GENERATOR = b'<meta name="generator" content="stair">'
# For a user's template, which need not have the line above.
SIGNATURE = b"\n<!-- Written by stair -->\n"
STYLE = b"<style>/* The type, in every format."
HEAD = 100_000  # bytes


class _ScreenWriter(ArticleWriter):
    def table(self, block: Block, attributes: Attributes, columns: str = "") -> str:
        """A wide one scrolls, and so needs no fitting."""
        return element("div", HtmlWriter.table(self, block, attributes), {"class": "scrolls"})


def write(path: Path, job: Job) -> None:
    def embed(match: re.Match[str]) -> str:
        if not (image := job.book.images.get(match[2])):
            return match[0]
        return f"{match[1]}data:{image.media_type};base64,{b64encode(image.data).decode()}"

    write_markup(job, _ScreenWriter)
    html = IMAGE.sub(embed, render_book(job.book, "html"))
    with replacing(path) as draft:
        draft.write_bytes(html.encode() + SIGNATURE)


def is_ours(path: Path) -> bool:
    with path.open("rb") as file:
        head = file.read(HEAD).partition(b"</head>")[0].partition(b"<body")[0]
        file.seek(max(path.stat().st_size - len(SIGNATURE), 0))
        return GENERATOR in head or STYLE in head or file.read() == SIGNATURE
