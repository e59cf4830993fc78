"""Whether a default crawl from the front pages of three manuals finds each topic's key pages.

The manuals are Debian's sqlite3-doc, postgresql-doc-15 and python3.11-doc, each on a port of its
own. A key page is one that a reader would expect in a book on the topic. The topics and pages are
model-labelled, and were written before any crawl was run. No rule was chosen by the second set.
"""

import tempfile
from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path
from statistics import median

from benchmarks.common import Figure, main, run_stair, serve_folder

MANUALS = {
    "sqlite": Path("/usr/share/doc/sqlite3"),
    "pg": Path("/usr/share/doc/postgresql-doc-15/html"),
    "py": Path("/usr/share/doc/python3.11/html"),
}
TUNED = {
    "transaction isolation": "sqlite/isolation pg/transaction-iso py/library/sqlite3",
    "regular expressions": "pg/functions-matching py/library/re py/howto/regex",
    "date and time functions": "sqlite/lang_datefunc pg/functions-datetime py/library/datetime",
    "write-ahead logging": "sqlite/wal pg/wal-intro",
    "floating point numbers": "sqlite/floatingpoint pg/datatype-numeric py/tutorial/floatingpoint",
    "triggers": "sqlite/lang_createtrigger pg/sql-createtrigger pg/trigger-definition",
    "partial indexes": "sqlite/partialindex pg/indexes-partial",
    "collation": "sqlite/datatype3 pg/collation py/library/locale",
    "memory allocation": "sqlite/malloc pg/spi-memory py/c-api/memory",
    "CSV files": "sqlite/csv pg/sql-copy py/library/csv",
    "unicode and character encodings": "pg/multibyte py/howto/unicode py/library/codecs",
    "SSL certificates": "pg/ssl-tcp pg/libpq-ssl py/library/ssl",
    "user-defined functions": "sqlite/appfunc pg/xfunc-sql py/library/sqlite3",
    "random numbers": "sqlite/lang_corefunc pg/functions-math py/library/random",
}
UNTUNED = {
    "JSON": "sqlite/json1 pg/datatype-json pg/functions-json py/library/json",
    "full text search": "sqlite/fts5 pg/textsearch-intro",
    "window functions": "sqlite/windowfunctions pg/tutorial-window pg/functions-window",
    "foreign keys": "sqlite/foreignkeys pg/ddl-constraints pg/tutorial-fk",
    "database backup": "sqlite/backup pg/backup-dump py/library/sqlite3",
    "thread safety": "sqlite/threadsafe pg/libpq-threading py/library/threading",
    "common table expressions": "sqlite/lang_with pg/queries-with",
    "query planner": "sqlite/queryplanner sqlite/optoverview pg/planner-optimizer",
    "file locking": "sqlite/lockingv3 py/library/fcntl",
    "savepoints": "sqlite/lang_savepoint pg/sql-savepoint",
    "generated columns": "sqlite/gencol pg/ddl-generated-columns",
    "vacuum": "sqlite/lang_vacuum pg/sql-vacuum pg/routine-vacuuming",
    "upsert": "sqlite/lang_upsert pg/sql-insert",
    "prepared statements": "sqlite/c3ref/prepare pg/sql-prepare",
}


def measure(data: Path) -> Iterator[Figure]:
    with ExitStack() as stack:
        sites = {name: stack.enter_context(serve_folder(path)) for name, path in MANUALS.items()}
        for label, topics in (("untuned", UNTUNED), ("tuned", TUNED)):
            crawls = [crawl(topic, names, sites) for topic, names in topics.items()]
            wanted, fetched, printed, sizes = zip(*crawls, strict=True)
            yield Figure(f"Key pages in the book, {label}", sum(printed) / sum(wanted), "", 0.85)
            yield Figure(f"Key pages fetched, {label}", sum(fetched) / sum(wanted))
            yield Figure(f"Pages kept, median, {label}", median(sizes))


def crawl(topic: str, names: str, sites: dict[str, str]) -> tuple[int, int, int, int]:
    """How many key pages there are, were fetched and were printed, and all the pages kept."""
    paths = (name.split("/", 1) for name in names.split())
    wanted = {f"{sites[site]}{path}.html" for site, path in paths}
    seeds = [f"--seed={address}index.html" for address in sites.values()]
    with tempfile.TemporaryDirectory() as folder:
        index = f"--index={folder}/index"
        pages = run_stair("crawl", topic, *seeds, index)["pages"]
        articles = run_stair("report", f"{folder}/book.html", "--topic", topic, index)["articles"]
    fetched, printed = (wanted.intersection(row["url"] for row in x) for x in (pages, articles))
    return len(wanted), len(fetched), len(printed), len(pages)


if __name__ == "__main__":
    main(measure)
