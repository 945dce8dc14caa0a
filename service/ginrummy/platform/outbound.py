"""Calling a public service, through the proxy that HTTPS_PROXY or HTTP_PROXY names, if any."""

from urllib.parse import unquote, urlsplit
from urllib.request import getproxies_environment, proxy_bypass_environment  # type: ignore[attr-defined]

import urllib3


def pool_for(url: str, maxsize: int = 1) -> urllib3.PoolManager:
    parts = urlsplit(url)
    # Only the environment is read: on macOS, asking the system is not safe after a fork.
    proxy = getproxies_environment().get(parts.scheme)
    if proxy is None or proxy_bypass_environment(parts.netloc):
        return urllib3.PoolManager(maxsize=maxsize, retries=False)
    proxy = proxy if "://" in proxy else f"http://{proxy}"
    login = unquote(urllib3.util.parse_url(proxy).auth or "")
    headers = urllib3.make_headers(proxy_basic_auth=login or None)
    return urllib3.ProxyManager(proxy, proxy_headers=headers, maxsize=maxsize, retries=False)
