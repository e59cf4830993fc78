"""The manual's examples run against the demo's site, and what it lists is there.

In a `console` block each `$` line is run, and must print what stands below it. There `...` stands
for any text, and `$ cat FILE` makes the file if it is missing. A `python` block is run if a `text`
block follows it with its output. Other blocks need the web or another program, so only their
commands and options are checked.
"""

import doctest
import inspect
import os
import re
import subprocess
import sys
from dataclasses import fields
from importlib import import_module
from pathlib import Path

import pytest

import stair
from benchmarks.common import serve_folder
from scripts.command_reference import reference
from stair.files import templates_folder

CHECKOUT = Path(__file__).parent.parent
DOCS = CHECKOUT / "docs"
PAGES = {page.name: page for page in (CHECKOUT / "README.md", *sorted(DOCS.glob("*.md")))}
SITE = "127.0.0.1:8001"  # where the guide has the reader serve the demo's site
FIRST_CRAWL = f'stair crawl "tide pools" --seed http://{SITE}/'

CONSOLE = re.compile(r"^```console\n(.*?)^```", re.DOTALL | re.MULTILINE)
COMMAND = re.compile(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", re.MULTILINE)
PYTHON = re.compile(r"^```python\n([^`]*)```\n\n```text\n([^`]*)```", re.MULTILINE)
# Scores, sizes and dates; the hash of an address; and a PDF's length, which depends on the fonts.
UNSTABLE = re.compile(
    r"(?<![\d.])\d\.\d+|\d{4}-\d\d-\d\d(?:[T ][\d:+]+)?|(?<=-)[\da-f]{8}\b|(?<=\", )\d+ pages?\."
)


def read(name):
    return PAGES[name].read_text("utf-8")


def commands(text):
    """Each command of the `console` blocks, with the output that is shown."""
    return [found for block in CONSOLE.findall(text) for found in COMMAND.findall(block)]


@pytest.fixture(scope="module")
def site():
    with serve_folder(templates_folder() / "demo") as address:
        yield address.removeprefix("http://").rstrip("/")


def run(command, site):
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    done = subprocess.run(
        ["sh", "-c", command.replace(SITE, site)],
        env=os.environ | {"PATH": path},
        capture_output=True,
        encoding="utf-8",
    )
    done.stdout, done.stderr = (
        text.replace(site, SITE).replace(str(Path.cwd()), "/home/ada")
        for text in (done.stdout, done.stderr)
    )
    return done


def check_output(command, shown, done):
    """Of standard error, which has the progress too, an example shows only the lines it wants."""
    assert bool(done.returncode) == shown.startswith("stair: "), f"{command}\n{done.stderr}"
    shown, out, err = (UNSTABLE.sub("#", text) for text in (shown, done.stdout, done.stderr))
    wanted = "".join(line for line in shown.splitlines(True) if line not in err.splitlines(True))
    flags = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE
    is_same = doctest.OutputChecker().check_output(wanted, out, flags)
    assert is_same, f"$ {command}\n{done.stderr}{done.stdout}\nbut the manual shows:\n{shown}"


@pytest.mark.parametrize("name", [name for name in PAGES if commands(read(name))])
def test_commands_print_what_the_manual_shows(name, site):
    examples = commands(read(name))
    if not examples[0][0].startswith(FIRST_CRAWL):
        run(FIRST_CRAWL, site).check_returncode()
    for command, shown in examples:
        if command.startswith("cat ") and not Path(command[4:]).exists():
            Path(command[4:]).write_text(shown, "utf-8")
        check_output(command, shown, run(command, site))


@pytest.mark.parametrize("name", [name for name in PAGES if PYTHON.search(read(name))])
def test_python_examples_print_what_the_manual_shows(name, site):
    programs, outputs = zip(*PYTHON.findall(read(name)), strict=True)
    Path("example.py").write_text("\n".join(programs).replace(SITE, site), "utf-8")
    check_output(name, "".join(outputs), run("python example.py", site))


def test_every_command_in_the_manual_exists_with_its_options():
    helps = dict(re.findall(r"^## (stair .*)\n\n```text\n((?s:.*?))```", reference(), re.MULTILINE))
    mentions = re.compile(r"(?:^|`|\$ )(stair (?:profile \w+|[a-z]+))([^`|#\n]*)", re.MULTILINE)
    for page in (*PAGES.values(), CHECKOUT / "CHANGELOG.md"):
        for code in re.findall(
            r"(?s)```(?:sh|text)\n.*?```|`stair [^`]*`", page.read_text("utf-8")
        ):
            for command, rest in mentions.findall(code):
                assert command in helps, f"{page.name}: {command}"
                for option in re.findall(r" (--[a-z-]+)", rest):
                    assert f"{option} " in helps[command], f"{page.name}: {command} {option}"


def test_the_command_reference_is_current_and_each_help_has_an_example():
    text = reference()
    assert read("commands.md") == text, "Run `make docs`."
    assert all("Example: " in section for section in text.split("\n## ")[1:])


def test_every_setting_and_option_is_documented():
    options = (stair.Ranking, stair.SearchOptions, stair.CrawlOptions, stair.ReportOptions)
    for name, kinds in (("settings.md", [stair.Settings]), ("api.md", [*options, stair.Page])):
        names = [
            field.name for kind in kinds for field in fields(kind) if field.name != "structure"
        ]
        assert [one for one in names if f"`{one}`" not in read(name)] == []


def test_every_method_is_documented_with_its_parameters():
    for name, method in vars(stair.Library).items():
        if not name.startswith("_"):
            (stated,) = re.findall(rf"^\| `{name}\((.*?)\)`", read("api.md"), re.MULTILINE)
            assert re.findall(r"\w+", stated) == list(inspect.signature(method).parameters)[1:]
    assert [name for name in stair.__all__ if f"`{name}" not in read("api.md")] == []


def test_links_lead_to_a_file_and_a_heading():
    others = (CHECKOUT / name for name in ("CHANGELOG.md", "CONTRIBUTING.md", "index/README.md"))
    for page in (*PAGES.values(), *others):
        for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose(page)):
            target = page.parent / path if path else page
            assert target.exists(), f"{page.name} links to {path}"
            assert not anchor or anchor in anchors(target), f"{page.name} links to {path}#{anchor}"


def prose(page):
    return re.sub(r"(?s)```.*?```", "", page.read_text("utf-8"))


def anchors(page):
    headings = re.findall(r"^#+ (.*)", prose(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


def test_the_readme_lists_every_page():
    assert [name for name in PAGES if f"(docs/{name})" not in read("README.md")] == ["README.md"]


def test_the_architecture_names_real_files_and_every_part():
    named = set(re.findall(r"`([\w/]+(?:\.py|/))`", read("architecture.md")))
    roots = (CHECKOUT, CHECKOUT / "stair")
    assert [name for name in named if not any((root / name).exists() for root in roots)] == []
    parts = [f"{path.parent.name}/" for path in CHECKOUT.glob("stair/*/__init__.py")]
    parts += [path.name for path in CHECKOUT.glob("stair/[a-z]*.py")]
    assert [part for part in parts if part not in named] == []


def test_the_stated_limits_are_the_real_ones():
    text = read("limits.md")
    rows = re.findall(r"\| ([\d,]+)( MB| hours| days)?[^|]*\| `(\S+)\.(\w+)` \|", text)
    assert len(rows) == text.count("` |\n") > 40
    units = {"": 1, " MB": 10**6, " hours": 3600, " days": 24 * 3600}
    for number, unit, module, name in rows:
        stated = int(number.replace(",", "")) * units[unit]
        assert getattr(import_module(f"stair.{module}"), name) == stated, name
