"""Fetching a URL, patiently.

Invariant: every use of the network is announced first, and none happens when offline.
"""

from __future__ import annotations

import time
from functools import cached_property
from typing import TYPE_CHECKING

from msgspec import Struct

from limonite.base.version import VERSION
from limonite.project.config import Config
from limonite.project.errors import ProjectError, unsupported
from limonite.project.request import Listener

if TYPE_CHECKING:
    from urllib.request import OpenerDirector

MOST_BYTES = 512 << 20  # of one download, and of what it unpacks to
NO_NETWORK = "check the network, or vendor the dependencies and pass `--offline`"

_FIRST_PAUSE_SECONDS = 0.5  # each later one is twice as long
_ANSWERS = (304, 404, 410, 451)  # "unchanged", and the ways to say "no such file"


class Reply(Struct, frozen=True):
    status: int
    body: bytes = b""
    tag: str = ""  # the ETag


def needs_login() -> ProjectError:
    return unsupported("registries that need a login", None, "vendor their packages")


class Network:
    def __init__(self, config: Config, is_offline: bool, listener: Listener) -> None:
        self.config = config
        self.is_offline = is_offline or bool(config.get(bool, "net", "offline"))
        self.listener = listener
        retries = config.get(int, "net", "retry")
        self.retries = 3 if retries is None else max(retries, 0)

    def announce(self, what: str) -> None:
        if self.is_offline:
            problem = f"{what} must be downloaded, but the build is offline"
            raise ProjectError(problem, "build once without `--offline`, or vendor it")
        self.listener.before_download(what)

    def pause(self, attempt: int, reason: object) -> None:
        self.listener.warning(ProjectError(f"trying again after a failure: {reason}"))
        time.sleep(min(_FIRST_PAUSE_SECONDS * 2**attempt, 10))

    def get(self, url: str, what: str, tag: str = "") -> Reply:
        """With the `tag` of an earlier reply, the status may be 304."""
        from http.client import HTTPException
        from urllib.error import HTTPError

        if not url.startswith(("http://", "https://")):
            raise ProjectError(f"cannot download {what}: `{url}` is not an HTTP address")
        self.announce(what)
        attempt = 0
        while True:
            try:
                return self._get_once(url, tag)
            except (OSError, HTTPException, ValueError) as failure:
                status = failure.code if isinstance(failure, HTTPError) else None
                if status in _ANSWERS:
                    return Reply(status)
                if status == 401:
                    raise needs_login() from failure
                may_pass = status is None or status == 429 or status >= 500
                if attempt == self.retries or not may_pass:
                    reason = failure if status else getattr(failure, "reason", failure)
                    problem = f"cannot download {what} from {url}: {reason}"
                    raise ProjectError(problem, NO_NETWORK) from failure
                self.pause(attempt, f"{url}: {failure}")
            attempt += 1

    def _get_once(self, url: str, tag: str) -> Reply:
        from urllib.request import Request

        headers = {"User-Agent": f"limonite/{VERSION}", **({"If-None-Match": tag} if tag else {})}
        timeout = self.config.get(int, "http", "timeout") or 30
        with self._opener.open(Request(url, headers=headers), timeout=timeout) as response:
            body = response.read(MOST_BYTES + 1)
            if len(body) > MOST_BYTES:
                raise ProjectError(f"{url} is larger than {MOST_BYTES >> 20} MB")
            if response.length:
                raise ConnectionError("the reply was cut short")
            return Reply(response.status, body, response.headers.get("ETag", ""))

    @cached_property
    def _opener(self) -> OpenerDirector:
        import ssl
        from urllib.request import HTTPSHandler, ProxyHandler, build_opener

        proxy = self.config.get(str, "http", "proxy")
        proxies = {"http": proxy, "https": proxy} if proxy else None  # None: the environment's
        context = ssl.create_default_context(cafile=self.config.path("http", "cainfo"))
        return build_opener(ProxyHandler(proxies), HTTPSHandler(context=context))
