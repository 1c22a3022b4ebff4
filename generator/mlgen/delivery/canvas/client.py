"""Requests to Canvas. The token goes to Canvas's own address alone, and no message holds a URL.

canvasapi is not used: it sends the token to whatever address a file has, and never times out.
"""

import re
import time
from collections.abc import Iterator, Mapping
from typing import Any, TypeVar
from urllib.parse import urljoin, urlsplit

import msgspec
import requests

from mlgen import __version__
from mlgen.delivery.settings import is_loopback
from mlgen.support.errors import MlgenError

Shape = TypeVar("Shape")

# Seconds before each new try.
WAITS = (1, 3, 10, 30)
_TIMEOUT = 15, 120
_MOST_REDIRECTS, _MOST_PAGES, _LONGEST_WAIT = 5, 2000, 300


class RequestError(MlgenError):
    """One request failed, where others might not. With no answer, `status` is 0."""

    def __init__(self, message: str, status: int = 0) -> None:
        super().__init__(message)
        self.status = status

    @property
    def may_have_happened(self) -> bool:
        return not 0 < self.status < 500


class Client:
    def __init__(self, server: str, token: str) -> None:
        self.server, self._token = server, token.strip()
        if not re.fullmatch(r"[!-~]+", self._token):
            raise MlgenError("The Canvas token is empty, or has spaces or letters that none has.")
        self.session = requests.Session()
        self.session.headers["User-Agent"] = f"mlgen/{__version__}"

    def get(self, path: str, shape: type[Shape]) -> Shape:
        return decoded(self._request("GET", self._url(path)), shape)

    def pages(self, path: str, shape: type[list[Shape]]) -> Iterator[Shape]:
        url = self._url(path) + f"{'&' if '?' in path else '?'}per_page=100"
        for _ in range(_MOST_PAGES):
            response = self._request("GET", url)
            yield from decoded(response, shape)
            if not (url := response.links.get("next", {}).get("url", "")):
                return
            if not self._is_own(url):
                raise _moved(url)
        raise MlgenError(f"Canvas has over {_MOST_PAGES:,} pages of this list.")

    def put(self, path: str, body: Mapping[str, object], shape: type[Shape]) -> Shape:
        """Tried again only when throttled, since Canvas has then done nothing."""
        return decoded(self._request("PUT", self._url(path), json=body), shape)

    def upload(self, path: str, name: str, content: bytes) -> int:
        """The new file's id. Nobody sees a file until a comment names it, so repeats are safe."""
        about = {"name": name, "size": len(content), "on_duplicate": "rename"}
        ticket = decoded(self._request("POST", self._url(path), json=about), _Ticket)
        fields, files = ticket.upload_params, {"file": (name, content)}
        response = self._request("POST", ticket.upload_url, False, data=fields, files=files)
        if place := response.headers.get("Location"):
            response = self._request("GET", urljoin(ticket.upload_url, place))
        return decoded(response, _Identified).id

    def download(self, url: str, size: int) -> bytes:
        """Anything of another size, such as a page that asks for a login, is not the file."""
        for _ in range(_MOST_REDIRECTS):
            with self._request("GET", url, stream=True) as response:
                if response.is_redirect:
                    url = urljoin(url, response.headers["Location"])
                    continue
                content = bytearray()
                try:
                    for piece in response.iter_content(2**16):
                        content += piece
                        if len(content) > size:
                            break
                except requests.RequestException:
                    raise RequestError("the download broke off") from None
                if len(content) != size:
                    raise RequestError("what came is not the size that Canvas gave")
                return bytes(content)
        raise RequestError("the download is passed on too many times")

    def _url(self, path: str) -> str:
        return f"{self.server}/api/v1/{path}"

    def _is_own(self, url: str) -> bool:
        return url.lower().startswith(f"{self.server}/")

    def _request(
        self, method: str, url: str, may_sign: bool = True, **content: Any
    ) -> requests.Response:
        if not is_secure(url):
            raise MlgenError(
                "Canvas named an address with no encryption, which mlgen will not use."
            )
        is_signed = may_sign and self._is_own(url)

        def sign(request: requests.PreparedRequest) -> requests.PreparedRequest:
            if is_signed:
                request.headers["Authorization"] = f"Bearer {self._token}"
            return request

        waits, host = iter(WAITS), urlsplit(url).hostname
        while True:
            asked = 0
            try:
                response = self.session.request(
                    method, url, auth=sign, timeout=_TIMEOUT, allow_redirects=False, **content
                )
            except requests.exceptions.SSLError:
                error = RequestError(
                    f"no trusted connection to {host} could be made. If your school issues its "
                    "own certificates, name its file in REQUESTS_CA_BUNDLE"
                )
                waits = iter(())
            except requests.RequestException:
                error = RequestError(f"{host} does not answer")
            else:
                if response.ok:
                    return response
                error = self._refusal(response, is_signed)
                seconds = response.headers.get("Retry-After", "")
                asked = int(seconds) if seconds.isdecimal() else 0
            is_throttled = error.status == 429
            if not (is_throttled or (error.may_have_happened and method != "PUT")):
                raise error
            if (wait := next(waits, None)) is None:
                raise MlgenError("Canvas is busy. Try again later") if is_throttled else error
            time.sleep(min(max(wait, asked), _LONGEST_WAIT))

    def _refusal(self, response: requests.Response, is_signed: bool) -> RequestError:
        status, text = response.status_code, response.text[:2000]
        if status == 401 and is_signed and "WWW-Authenticate" in response.headers:
            raise MlgenError(
                "Canvas refused the token. Make one under Account, Settings, New Access Token"
            )
        if status == 403 and "Rate Limit Exceeded" in text:  # as older releases put it
            status = 429
        said = re.search(r'"(?:message|error)": ?"([^"]*)"', text.replace(self._token, ""))
        host = "Canvas" if is_signed else "Canvas's file store"
        return RequestError(
            f"{host} answered {status} ({said[1] if said else response.reason})", status
        )


class _Identified(msgspec.Struct):
    id: int


class _Ticket(msgspec.Struct):
    upload_url: str
    upload_params: dict[str, Any] = {}


def decoded(response: requests.Response, shape: type[Shape]) -> Shape:
    if response.is_redirect:
        raise _moved(urljoin(response.url, response.headers["Location"]))
    try:
        return msgspec.json.decode(response.content.removeprefix(b"while(1);"), type=shape)
    except msgspec.DecodeError:
        raise RequestError("the answer is not one of Canvas's. Check --server") from None


def is_secure(url: str) -> bool:
    parts = urlsplit(url)
    return parts.scheme == "https" or (parts.scheme == "http" and is_loopback(parts.hostname or ""))


def _moved(url: str) -> MlgenError:
    return MlgenError(
        f"Canvas points to {urlsplit(url).hostname}, where the token was not sent. If that is "
        "your Canvas, give it as --server"
    )
