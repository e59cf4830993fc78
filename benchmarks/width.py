"""Every command on indexes of 200, 10,000 and 100,000 pages in about 130 topics.

A small topic, the demo's site, is crawled into each, so that its crawl, query and report can be
compared across sizes. Commands are timed as whole processes; the API, the web service and the MCP
server are warm. The format 1 index is a copy of the record, with format 2's additions taken out.
"""

import os
import sqlite3
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from statistics import median

import mcp
import requests
from anyio.from_thread import start_blocking_portal

import stair
from benchmarks import corpus
from benchmarks.common import STAIR, Figure, free_port, main, serve_folder, wait_for_port
from stair.files import templates_folder
from stair.store.database import FILE_NAME

SIZES = (200, 10_000, 100_000)
TOPIC, QUERY, QUESTION = "tide pools", "anemone feeding", "how do anemones feed?"
TO_FORMAT_1 = """
ALTER TABLE texts DROP COLUMN structure;
DROP TABLE choice_times;
PRAGMA user_version = 1;
"""


@contextmanager
def web_service(index: Path) -> Iterator[Callable[..., object]]:
    port = free_port()
    command = [*STAIR, "serve", "--port", str(port), "--index", str(index)]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as server:
        try:
            wait_for_port("127.0.0.1", port)
            with requests.Session() as session:
                address = f"http://127.0.0.1:{port}"
                yield lambda path, **query: session.get(
                    address + path, params=query
                ).raise_for_status()
        finally:
            server.terminate()


@contextmanager
def mcp_server(index: Path) -> Iterator[Callable[..., object]]:
    arguments = [*STAIR[1:], "mcp", "--index", str(index)]
    command = mcp.StdioServerParameters(command=STAIR[0], args=arguments, env=dict(os.environ))
    client = mcp.Client(mcp.stdio_client(command))
    with start_blocking_portal() as portal, portal.wrap_async_context_manager(client):

        def call(tool: str, **arguments: object) -> None:
            if (result := portal.call(client.call_tool, tool, arguments)).is_error:
                raise RuntimeError(result.content)

        yield call


def in_format_1(index: Path, folder: Path) -> Path:
    folder.mkdir()
    with (
        closing(sqlite3.connect(index / FILE_NAME)) as record,
        closing(sqlite3.connect(folder / FILE_NAME)) as copy,
    ):
        record.backup(copy)
        copy.executescript(TO_FORMAT_1)
    return folder


def warm(name: str, call: Callable, /, *args: object, **options: object) -> tuple[str, float, str]:
    times = []
    for _ in range(5):
        started = time.perf_counter()
        call(*args, **options)
        times.append(time.perf_counter() - started)
    return name, 1000 * median(times), "ms"


def time_all(folder: Path, site: str, size: int) -> Iterator[tuple[str, float, str]]:
    index, page = folder / "index", f"{site}kelp.html"

    def command(name: str, *args: object) -> tuple[str, float, str]:
        return f"`{name}`", corpus.timed(name.split()[0], *args, "--index", index)[0], "s"

    yield command("add", folder / "rows.jsonl")
    library = stair.Library(index)
    yield "Disk a page, without bodies", library.status().size / size / 1000, "KB"
    yield command("crawl", TOPIC, "--seed", site)
    yield command("query TEXT", QUERY)
    yield command("query --topic", "--topic", TOPIC)
    yield command("ask", QUESTION)
    for suffix in ("pdf", "html", "epub", "md"):
        yield command(f"report .{suffix}", folder / f"tide-pools.{suffix}")
    yield command("show", page)
    yield command("status")
    yield command("pin", page)
    yield warm("API: query", library.query, QUERY)
    yield warm("API: ask", library.ask, QUESTION)
    yield warm("API: a topic's ranking", library.query, topic=TOPIC)
    yield warm("API: a topic's book", library.book, topic=TOPIC)
    yield warm("API: a search's book", library.book, query=QUERY)
    yield warm("API: show", library.show, page)
    yield warm("API: status", library.status)
    with web_service(index) as get:
        yield warm("Web: search", get, "/api/search", q=QUERY)
        yield warm("Web: ask", get, "/api/ask", q=QUESTION)
        yield warm("Web: a topic's ranking", get, "/api/search", topic=TOPIC)
        yield warm("Web: a topic's page, with its summary", get, "/topic", name=TOPIC)
        yield warm("Web: topics", get, "/api/topics")
    with mcp_server(index) as call:
        yield warm("MCP: search", call, "search", query=QUERY)
        yield warm("MCP: ask", call, "ask", question=QUESTION)
        yield warm("MCP: read", call, "read", url=page)
        yield warm("MCP: topics", call, "topics")
    old = in_format_1(index, folder / "format-1")
    yield "The first `query` on format 1", corpus.timed("query", QUERY, "--index", old)[0], "s"
    yield command("export", folder / "export.jsonl")
    yield command("reindex")
    yield command("remove --topic", "--topic", TOPIC)
    yield command("remove --site (all)", "--site", "example")


def measure(data: Path) -> Iterable[Figure]:
    source, columns = corpus.articles(data), []
    with serve_folder(templates_folder() / "demo") as site:
        for size in SIZES:
            with tempfile.TemporaryDirectory() as scratch:
                corpus.write_rows(source, size, Path(scratch, "rows.jsonl"))
                columns.append(list(time_all(Path(scratch), site, size)))
    for (name, small, unit), (_, middle, _), (_, large, _) in zip(*columns, strict=True):
        smaller = f"{small:.3g} at 200 pages, {middle:.3g} at 10,000"
        yield Figure(f"{name}, at 100,000 pages", large, unit, peer=smaller)


if __name__ == "__main__":
    main(measure)
