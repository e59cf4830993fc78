"""`stair ask`"""

import shlex
from pathlib import Path
from textwrap import indent
from typing import Annotated

from typer import Argument, Option, echo

from stair.cli import options as shared
from stair.cli.batch import answer_batch
from stair.cli.output import notify, print_json, safe, styled
from stair.errors import UsageError
from stair.search.results import ANSWER_WORDS, Answer
from stair.shapes import answer_shape


def ask(
    question: Annotated[
        list[str] | None, Argument(metavar="QUESTION", help="What you want to know.")
    ] = None,
    topic: shared.Topic = None,
    words: Annotated[
        int, Option(metavar="N", help="The most words that the answer may have.")
    ] = ANSWER_WORDS,
    batch: Annotated[
        Path | None, Option(metavar="FILE", help="A question a line in; a JSON object a line out.")
    ] = None,
    index: shared.Index = None,
    as_json: shared.Json = False,
) -> None:
    """Print the stored passages that answer a question, the best first. It works offline.

    Example: stair ask "how do anemones feed?"
    """
    typed = " ".join(word.strip() for word in question or ())
    if batch and typed:
        raise UsageError("Give either a question or --batch, not both.")
    with shared.opened(index) as library:
        if batch:
            answer_batch(
                batch,
                lambda line: answer_shape(library.ask(line, topic=topic, words=words)),
                lambda line: answer_shape(Answer(line)),
            )
            return
        answer = library.ask(typed, topic=topic, words=words)
    if as_json:
        print_json(answer_shape(answer))
    else:
        _print_answer(answer)
    if not answer.passages:
        where = f'in "{topic}"' if topic else "stored"
        notify(f"Nothing {where} bears on that. To find pages: stair crawl {shlex.quote(typed)}")


def _print_answer(answer: Answer) -> None:
    for rank, passage in enumerate(answer.passages, 1):
        title = styled(passage.page.title or passage.page.url, bold=True)
        section = safe(f" > {passage.section}") if passage.section else ""
        echo(f"{rank:>2}. {title}{section}\n    {styled(passage.link, fg='blue')}")
        echo(indent(safe(passage.text), "    ") + "\n")
