"""`stair mcp`, driven by the mcp package's own client."""

import asyncio
import os
from pathlib import Path

import pytest

from stair import Library
from tests.conftest import STAIR
from tests.rows import filler, row, write_rows
from tests.servers import article

mcp = pytest.importorskip("mcp")

FEEDING = "Anemones feed by stinging small fish with their tentacles, and then swallow them whole."
SHELTER = "Crabs shelter under the weed at low tide, where the gulls cannot see them from above."
PAGE = (
    f"<title>Tide pools</title><article><h2 id=shelter>Shelter</h2><p>{SHELTER}</p>"
    f"<h2 id=feeding>Feeding</h2><p>{FEEDING}</p></article>"
)
URL = "https://example.org/pools"


def talk(*calls, flags=()):
    """The tools on offer, and the result of each (tool, arguments)."""

    async def run():
        arguments = [*STAIR[1:], "mcp", *flags]
        command = mcp.StdioServerParameters(command=STAIR[0], args=arguments, env=dict(os.environ))
        async with mcp.Client(mcp.stdio_client(command)) as client:
            tools = {tool.name: tool for tool in (await client.list_tools()).tools}
            return tools, *[await client.call_tool(*call) for call in calls]

    return asyncio.run(run())


def test_an_assistant_asks_searches_and_reads_but_cannot_crawl():
    long = row("long?token=a1b2c3d4e5f6g7h8", "Limpets cling to the rock. " * 1000)
    Library().add(write_rows([{"url": URL, "html": PAGE}, long, *filler(5)]), topic="shore")
    tools, asked, found, secret, section, missing, topics, crawled = talk(
        ("ask", {"question": "how do anemones feed?"}),
        ("search", {"query": "crabs", "topic": "shore"}),
        ("search", {"query": "limpets"}),
        ("read", {"url": f"{URL}#feeding"}),
        ("read", {"url": "/etc/hostname"}),
        ("topics", {}),
        ("crawl", {"topic": "crabs"}),
    )
    assert tools.keys() == {"ask", "search", "read", "topics"}
    assert all(tool.annotations.read_only_hint for tool in tools.values())
    best = asked.structured_content["passages"][0]
    assert (best["text"], best["link"]) == (FEEDING, f"{URL}#feeding")
    assert [hit["link"] for hit in found.structured_content["hits"]] == [f"{URL}#shelter"]
    assert secret.structured_content["hits"][0]["url"] == "https://example.org/long"
    assert section.structured_content["text"] == f"## Feeding\n\n{FEEDING}\n\n"
    assert missing.is_error and "/etc/hostname" in missing.content[0].text
    assert [(t["name"], t["pages"]) for t in topics.structured_content["topics"]] == [("shore", 7)]
    assert crawled.is_error


def test_a_long_page_is_read_in_parts():
    text = " ".join(f"Limpet {n} clings to the rock." for n in range(1000))
    Library().add(write_rows([row("long", text)]))
    url = "https://example.org/long"
    _, first, second = talk(("read", {"url": url}), ("read", {"url": url, "start": 20_000}))
    first, second = first.structured_content, second.structured_content
    assert (first["next"], second["next"]) == (20_000, None)
    assert (first["text"] + second["text"]).strip() == text


def test_a_crawl_reaches_only_the_private_host_that_the_user_allowed_and_no_file(serve):
    allowed, other = (serve({"/": article("Tide pools", FEEDING, SHELTER)}) for _ in range(2))
    Path("seeds.txt").write_text(allowed.url("/listed"))
    _, crawled, refused, by_file, asked = talk(
        ("crawl", {"topic": "tide pools", "seeds": [allowed.url()]}),
        ("crawl", {"topic": "other pools", "seeds": [other.url()]}),
        ("crawl", {"topic": "listed pools", "seeds": [str(Path("seeds.txt").absolute())]}),
        ("ask", {"question": "how do anemones feed?"}),
        flags=("--allow-crawl", "--allow", allowed.url().split("/")[2]),
    )
    assert [page["url"] for page in crawled.structured_content["pages"]] == [allowed.url()]
    assert refused.is_error and not other.paths
    assert by_file.is_error and "/listed" not in allowed.paths
    assert asked.structured_content["passages"][0]["text"] == FEEDING


def test_without_the_extra_it_says_what_to_install(stair):
    Path("mcp.py").write_text("raise ModuleNotFoundError('No module named mcp')")
    assert "stair[mcp]" in stair("mcp", code=1).err
