"""Asking a service, so that the wait can be stopped and every fault becomes a message."""

import threading
import time
import warnings
from collections.abc import Callable
from concurrent.futures import Future, wait
from importlib.util import find_spec
from typing import TypeVar

from vclass.core.errors import Cancelled, VclassError
from vclass.core.progress import Progress

T = TypeVar("T")
TIME_LIMIT_S = 300.0
MAX_TEXT = 200


class ServiceError(VclassError):
    """A service is slow or down, or its answer is not whole."""


def ask(service: str, request: Callable[[], T], progress: Progress) -> T:
    """astroquery sets no time limit on some requests, so each runs in a thread that can be left behind."""
    if find_spec("astroquery") is None:
        raise VclassError('This needs astroquery. Install it with: pip install "vclass[lookup]"')
    warnings.filterwarnings("ignore", module="astroquery")  # about empty results, which are reported here
    answer: Future[T] = Future()

    def run() -> None:
        try:
            answer.set_result(request())
        except Exception as error:  # requests, astroquery, astropy and json share no base error
            answer.set_exception(error)

    deadline = time.monotonic() + TIME_LIMIT_S
    threading.Thread(target=run, name="service", daemon=True).start()
    while not wait([answer], 0.05).done:
        if progress.cancel.is_set():
            raise Cancelled(f"The request to {service} was cancelled.")
        if time.monotonic() > deadline:
            raise ServiceError(f"{service} did not answer within {TIME_LIMIT_S:g} s.")
    if error := answer.exception():
        raise ServiceError(f"{service} {_fault(error)}.") from error
    return answer.result()


def _fault(error: BaseException) -> str:
    import requests
    from astroquery.exceptions import RemoteServiceError

    causes = [error]
    while cause := causes[-1].__cause__ or causes[-1].__context__:
        causes.append(cause)
    if isinstance(error, ServiceError):
        return str(error)
    for cause in causes:
        if isinstance(cause, requests.Timeout):
            return "did not answer in time"
        if isinstance(cause, requests.ConnectionError):
            return "cannot be reached"
        if isinstance(cause, requests.HTTPError) and cause.response is not None:
            return f"answered with the error {cause.response.status_code} ({plain_text(cause.response.reason)})"
    if isinstance(error, requests.HTTPError | RemoteServiceError):
        return f"refused the request: {plain_text(error).rstrip('.')}"
    return f"gave an answer that is cut short or cannot be read ({plain_text(error) or type(error).__name__})"


def plain_text(value: object) -> str:
    """What a service sent, as one short line."""
    return " ".join("".join(c if c.isprintable() else " " for c in str(value)).split())[:MAX_TEXT]
