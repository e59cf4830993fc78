"""Sources that other packages add. The package here is the example in the docs."""

import re
from pathlib import Path

import pytest

from tests.fake_sources import TOPIC, importable, shore_page
from tests.servers import json_reply

DOCS = Path(__file__).parent.parent / "docs" / "sources.md"
ENTRY_POINTS = """[stair.sources]
example = stair_example:Example
broken = stair_broken:Source
shapeless = builtins:slice
mwmbl = stair_broken:Source
"""


@pytest.fixture
def installed():
    """What pip leaves behind, in a folder that the command can import from."""
    folder = Path("packages").absolute()
    (info := folder / "stair_example-1.0.dist-info").mkdir(parents=True)
    (info / "METADATA").write_text("Metadata-Version: 2.1\nName: stair-example\nVersion: 1.0\n")
    (info / "entry_points.txt").write_text(ENTRY_POINTS)
    example = re.search("```python\n(.*?)```", DOCS.read_text("utf-8"), re.DOTALL)[1]
    (folder / "stair_example.py").write_text(example)
    (folder / "stair_broken.py").write_text("open('loaded', 'w').close()\nimport not_installed")
    return importable(folder)


@pytest.fixture
def service(serve):
    server = serve({"*": shore_page})
    hit = {"url": server.url("/cove"), "title": "Tide pools", "tags": ["Littoral"]}
    server.routes["/search"] = lambda r: json_reply({"hits": [hit] * (r.query["page"] == "1")})
    server.routes["/api/v2/search/"] = json_reply({"results": [hit]})
    return server


def test_another_package_s_source_gives_seeds_and_tags(stair, installed, service):
    env = installed | {"STAIR_EXAMPLE_KEY": "its-key"}
    run = stair("crawl", TOPIC, f"--source=example={service.url()}", "--json", env=env)
    assert [page["url"] for page in run.json["pages"]] == [service.url("/cove")]
    assert stair("show", service.url("/cove"), "--json").json["tags"] == ["Littoral"]
    assert service.requests[0].query["key"] == "its-key"
    assert not Path("loaded").exists()
    assert "example" in stair("crawl", TOPIC, "--source=nosuch", env=installed, code=2).err


def test_a_broken_one_is_named_and_harms_no_other(stair, installed, service):
    specs = ("--source=broken", "--source=shapeless", f"--source=mwmbl={service.url()}")
    broken, shapeless, own = stair("crawl", TOPIC, *specs, "--json", env=installed).json["sources"]
    assert (broken["status"], shapeless["status"], own["status"]) == ("failed", "failed", "ok")
    assert "not_installed" in broken["detail"] and "stair-example" in broken["detail"]
    assert "needs a name" in shapeless["detail"]
