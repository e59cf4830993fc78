"""Searches run in worker processes, since one process could use only one core for them.

A worker also presents its results, so that an answer comes back and not ten whole pages.
"""

import asyncio
import gc
import json
from collections.abc import Callable
from functools import cache, partial
from typing import TypeVar

from anyio import to_thread

from stair.library import Library
from stair.processes import Pool
from stair.settings import Settings
from stair.shapes import Shape, answer_shape, results_shape
from stair.web.schemas import AskParams, SearchPageParams, SearchParams
from stair.web.search_page import search_html

MAX_SECONDS = 3600  # a search may find that it has to rebuild the index first
YOUNG_OBJECTS = 100_000  # between collections. A search makes many objects and little garbage.

_Params = TypeVar("_Params")
_Search = TypeVar("_Search", bound=SearchParams)
_Answer = TypeVar("_Answer")


class Searchers:
    def __init__(self, library: Library) -> None:
        self._library = library
        self._pool = Pool()
        self._pool.warm(partial(_warm_up, library.settings))

    async def json(self, params: SearchParams) -> str:
        return await self._search(_search_json, params)

    async def html(self, params: SearchPageParams) -> str:
        return await self._search(search_html, params)

    async def answer(self, params: AskParams) -> Shape:
        return await self._submit(_answer, params)

    def close(self) -> None:
        self._pool.close()

    async def _search(self, present: Callable[[Library, _Search], str], params: _Search) -> str:
        # Groups and a topic's own ranking take far longer, and would hold up the line.
        if params.group or not params.q.strip():
            return await to_thread.run_sync(present, self._library, params)
        return await self._submit(present, params)

    async def _submit(
        self, present: Callable[[Library, _Params], _Answer], params: _Params
    ) -> _Answer:
        call = (_in_worker, present, self._library.settings, params)
        return await asyncio.wrap_future(self._pool.submit(*call, seconds=MAX_SECONDS))


def _search_json(library: Library, params: SearchParams) -> str:
    return json.dumps(results_shape(params.search(library), params.explain))


def _answer(library: Library, params: AskParams) -> Shape:
    return answer_shape(library.ask(params.q, topic=params.topic or None, words=params.words))


def _in_worker(
    present: Callable[[Library, _Params], _Answer], settings: Settings, params: _Params
) -> _Answer:
    return present(_library(settings), params)


@cache
def _library(settings: Settings) -> Library:
    return Library(settings=settings)


def _warm_up(settings: Settings) -> None:
    """Open the index and compile the templates before anyone is waiting."""
    search_html(_library(settings), SearchPageParams.model_validate({"q": "stair"}))
    gc.freeze()  # or a search would now and then wait while all the modules are traversed
    gc.set_threshold(YOUNG_OBJECTS)
