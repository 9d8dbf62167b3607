"""Calls that are described once, and made by both the sync and the async client."""

from collections.abc import AsyncIterator, Callable, Coroutine, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import wraps
from inspect import Parameter, Signature, signature
from typing import Any, Concatenate, Generic, ParamSpec, TypeVar

from enlaza_client import wire

P = ParamSpec("P")
T = TypeVar("T")


@dataclass(frozen=True, slots=True)
class _Call:
    rpc: str
    request: Any


@dataclass(frozen=True)
class Question(_Call, Generic[T]):
    """A call with one answer."""

    read: Callable[..., T]
    """It takes the reply, or all its pages."""
    limit: int | None = None


@dataclass(frozen=True)
class Listing(_Call, Generic[T]):
    """A call whose pages are fetched as the caller reads on."""

    read: Callable[[Any], Iterable[T]]
    limit: int | None = None


class _Pager:
    """A page may be shorter than was asked for, so a limit counts what has come."""

    def __init__(self, call: Question[Any] | Listing[Any]) -> None:
        if call.limit is not None and call.limit < 1:
            raise ValueError(f"the limit is {call.limit}, but must be at least 1, or None for all")
        self._request, self._left = call.request, call.limit
        self._is_paged = hasattr(call.request, "page_token")
        self._size = getattr(call.request, "page_size", 0) or wire.PAGE_SIZE
        self.is_done = False

    def request(self) -> Any:
        if self._is_paged:
            self._request.page_size = min(self._size, self._left or self._size)
        return self._request

    def received(self, page: Any) -> Any:
        if self._left:
            listed: Sequence[Any] = getattr(page, "clusters", None) or getattr(
                page, "documents", ()
            )
            self._left -= len(listed)
        self.is_done = not (self._is_paged and page.next_page_token) or self._left == 0
        if not self.is_done:
            self._request.page_token = page.next_page_token
        return page


def _pages(client: Any, call: Question[Any] | Listing[Any]) -> Iterator[Any]:
    pager = _Pager(call)
    while not pager.is_done:
        yield pager.received(getattr(client._stub, call.rpc)(pager.request()))


async def _async_pages(client: Any, call: Question[Any] | Listing[Any]) -> AsyncIterator[Any]:
    pager = _Pager(call)
    while not pager.is_done:
        yield pager.received(await getattr(client._stub, call.rpc)(pager.request()))


def asking(describe: Callable[P, Question[T]]) -> Callable[Concatenate[Any, P], T]:
    def method(self: Any, /, *arguments: P.args, **options: P.kwargs) -> T:
        question = describe(*arguments, **options)
        return question.read(*_pages(self, question))

    return _named_after(describe, method)


def listing(describe: Callable[P, Listing[T]]) -> Callable[Concatenate[Any, P], Iterator[T]]:
    def method(self: Any, /, *arguments: P.args, **options: P.kwargs) -> Iterator[T]:
        call = describe(*arguments, **options)
        return (one for page in _pages(self, call) for one in call.read(page))

    return _named_after(describe, method)


def async_asking(
    describe: Callable[P, Question[T]],
) -> Callable[Concatenate[Any, P], Coroutine[Any, Any, T]]:
    async def method(self: Any, /, *arguments: P.args, **options: P.kwargs) -> T:
        question = describe(*arguments, **options)
        return question.read(*[page async for page in _async_pages(self, question)])

    return _named_after(describe, method)


def async_listing(
    describe: Callable[P, Listing[T]],
) -> Callable[Concatenate[Any, P], AsyncIterator[T]]:
    def method(self: Any, /, *arguments: P.args, **options: P.kwargs) -> AsyncIterator[T]:
        call = describe(*arguments, **options)
        return (one async for page in _async_pages(self, call) for one in call.read(page))

    return _named_after(describe, method)


def _named_after(describe: Callable[..., object], method: T) -> T:
    """Give the method the name, parameters and docstring that `help` should show."""
    named: Any = method
    own = Parameter("self", Parameter.POSITIONAL_ONLY)
    wraps(describe)(named)
    named.__signature__ = Signature([own, *signature(describe).parameters.values()])
    return method
