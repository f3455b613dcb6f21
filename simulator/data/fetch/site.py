"""Asking a web site for a file, politely."""

import logging
import re
import time
from importlib.metadata import version
from urllib.parse import unquote
from urllib.request import getproxies, proxy_bypass

import urllib3
from urllib3.exceptions import HTTPError, InvalidHeader, MaxRetryError
from urllib3.util import parse_url

from ...core.errors import SimulatorError
from ...core.storage import APPLICATION
from ..read.files import MAX_FILE_BYTES

TIMEOUT = 30  # seconds
LONGEST_WAIT = 120  # seconds of Retry-After
BUSY = (429, *range(500, 600))


class GiveUpError(SimulatorError):
    """A failure that the next file would meet too."""


class CutShortError(SimulatorError):
    """The answer began well, and stopped before its end."""


class _Retry(urllib3.Retry):
    def get_backoff_time(self) -> float:
        """urllib3 would make the first retry at once."""
        return self.backoff_factor * len(self.history) ** 2

    def get_retry_after(self, response: urllib3.BaseHTTPResponse) -> float | None:
        try:
            seconds = super().get_retry_after(response)
        except InvalidHeader:
            return None
        if seconds and seconds > LONGEST_WAIT:
            raise GiveUpError(
                f"the site asks for a wait of over {LONGEST_WAIT} seconds "
                f"(Retry-After: {response.headers['Retry-After']:.40}), so try again after that"
            )
        if seconds:
            logging.getLogger(__name__).warning("The site is busy. Waiting %.0f s, as it asks.", seconds)
        return seconds


class Site:
    def __init__(self, address: str, pause: float) -> None:
        if not re.match(r"https?://[^/\s]", address):
            raise SimulatorError(f"'{address}' is not a web address. It starts with https:// or http://.")
        self.address, self.pause, self.asked = address.rstrip("/"), pause, False
        try:
            self.pool = _pool(address)
        except HTTPError as error:
            raise SimulatorError(f"Cannot use {address}: {error}. Check --site, and any proxy that is set.") from error

    def get(self, path: str) -> bytes:
        if self.asked:
            time.sleep(self.pause)
        self.asked = True
        with self._open(path) as answer:
            trouble = f"the site answered {answer.status} {answer.reason}"
            if answer.status in (401, 403, *BUSY):
                raise GiveUpError(trouble)
            if answer.status != 200:
                raise SimulatorError(f"{trouble}, so it probably has no such file")
            return _body(answer)

    def _open(self, path: str) -> urllib3.BaseHTTPResponse:
        retries = _Retry(
            total=None,
            connect=2,
            read=2,
            status=2,
            other=2,
            redirect=10,
            status_forcelist=BUSY,
            backoff_factor=2 * self.pause,
            raise_on_status=False,
        )
        try:
            return self.pool.request(
                "GET",
                f"{self.address}/{path}",
                headers={"User-Agent": f"{APPLICATION}/{version(APPLICATION)}"},
                retries=retries,
                timeout=TIMEOUT,
                preload_content=False,
            )
        except MaxRetryError as error:
            raise GiveUpError(f"the site cannot be reached: {error.reason}") from error
        except HTTPError as error:
            raise GiveUpError(f"the site cannot be reached: {error}") from error


def _body(answer: urllib3.BaseHTTPResponse) -> bytes:
    data = bytearray()
    try:
        for chunk in answer.stream():
            data += chunk
            if len(data) > MAX_FILE_BYTES:
                raise SimulatorError(f"the answer is over the limit of {MAX_FILE_BYTES >> 20} MB")
    except HTTPError as error:
        raise CutShortError("the download was cut short") from error
    return bytes(data)


def _pool(address: str) -> urllib3.PoolManager:
    """Through the proxy that the environment names, since urllib3 does not look for one."""
    site = parse_url(address)
    proxy = getproxies().get(site.scheme or "")
    if not proxy or proxy_bypass(site.netloc or ""):
        return urllib3.PoolManager()
    url = parse_url(proxy if "://" in proxy else f"http://{proxy}")
    headers = urllib3.make_headers(proxy_basic_auth=unquote(url.auth)) if url.auth else None
    return urllib3.ProxyManager(url.url, proxy_headers=headers)
