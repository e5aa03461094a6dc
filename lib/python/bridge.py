"""The worker's side of bridge.ts: one JSON request per line in, one JSON reply per line out."""

import json
import os
import queue
import sys
import threading
from collections.abc import Callable
from typing import Any


class Rejection(Exception):
    """The input is at fault; the message is for the user."""


def _read_until_parent_is_gone(requests: "queue.Queue[str]") -> None:
    for line in sys.stdin:
        requests.put(line)
    os._exit(0)


def answer(line: str, *functions: Callable[[Any], object]) -> str:
    """The reply to one call of one of the functions, by name."""
    request = json.loads(line)
    by_name = {function.__name__: function for function in functions}
    try:
        return json.dumps({"value": by_name[request["name"]](request["argument"])}, allow_nan=False)
    except Rejection as error:
        return json.dumps({"rejection": str(error)})
    except Exception as error:
        return json.dumps({"failure": f"{request['name']}: {type(error).__name__}: {error}"})


def serve(*functions: Callable[[Any], object]) -> None:
    """Answers calls for as long as the parent lives."""
    # Libraries print, so replies get a private copy of standard output.
    replies = os.fdopen(os.dup(1), "w")
    os.dup2(2, 1)
    requests: queue.Queue[str] = queue.Queue()
    threading.Thread(target=_read_until_parent_is_gone, args=(requests,), daemon=True).start()
    while True:
        print(answer(requests.get(), *functions), file=replies, flush=True)
