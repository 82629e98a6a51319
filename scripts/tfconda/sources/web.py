"""Downloads a URL with the user's conda proxies and certificates, and tries again after a passing fault."""

import base64
import http.client
import shutil
import ssl
import time
import urllib.error
import urllib.request
from http import HTTPStatus
from typing import BinaryIO

from tfconda.conda_tools.condarc import Condarc
from tfconda.credentials import Address

_TIMEOUT_SECONDS = 60
_PAUSES_SECONDS = (0, 1, 4)


class DownloadError(Exception):
    """Says why, without the URL."""


def download(url: str, file: BinaryIO, login: tuple[str, str] | None = None) -> None:
    for pause in (*_PAUSES_SECONDS, None):
        try:
            return _attempt(url, file, login)
        except (urllib.error.URLError, http.client.HTTPException, ConnectionError, TimeoutError, ssl.SSLError) as error:
            if pause is None or not _may_pass(error):
                raise DownloadError(str(error)) from None
            time.sleep(pause)


def download_from(channel: Address, path: str, file: BinaryIO) -> None:
    download(f"{channel.url_with_token}/{path}", file, channel.login_or_netrc())


def _attempt(url: str, file: BinaryIO, login: tuple[str, str] | None) -> None:
    request = urllib.request.Request(url)
    if login:
        # Unredirected, so that no other host gets it.
        request.add_unredirected_header("Authorization", f"Basic {base64.b64encode(':'.join(login).encode()).decode()}")
    file.seek(0)
    file.truncate()
    with _opener(url).open(request, timeout=_TIMEOUT_SECONDS) as response:
        shutil.copyfileobj(response, file)
        if lacking := getattr(response, "length", 0):
            raise ConnectionError(f"the download was cut off, {lacking} bytes before its end")


def _opener(url: str) -> urllib.request.OpenerDirector:
    if url.startswith("file:"):
        return urllib.request.build_opener()
    condarc = Condarc.load()
    variables = condarc.variables
    proxies = {name.removesuffix("_proxy"): value for name, value in variables.items() if name.endswith("_proxy")}
    context = ssl.create_default_context(cafile=variables.get("SSL_CERT_FILE"), capath=variables.get("SSL_CERT_DIR"))
    if not condarc.verifies_certificates:
        context.check_hostname, context.verify_mode = False, ssl.CERT_NONE
    return urllib.request.build_opener(
        urllib.request.ProxyHandler(urllib.request.getproxies() | proxies), urllib.request.HTTPSHandler(context=context)
    )


def _may_pass(error: Exception) -> bool:
    if isinstance(error, urllib.error.HTTPError):
        return error.code >= HTTPStatus.INTERNAL_SERVER_ERROR or error.code == HTTPStatus.TOO_MANY_REQUESTS
    if isinstance(error, urllib.error.URLError):
        return isinstance(error.reason, ConnectionResetError | TimeoutError | ssl.SSLEOFError)
    return not isinstance(error, http.client.InvalidURL)
