"""Each Python client that is redirected, as a function that posts JSON and returns the status."""

import asyncio
import json
import urllib.error
import urllib.request

import aiohttp
import httpx
import httpx2
import requests
import urllib3
from httpx_aiohttp import HttpxAiohttpClient

ZEP = "https://api.getzep.com"
HEADERS = {"Authorization": "Api-Key anything"}


def by_httpx(url, body):
    return httpx.post(url, json=body, headers=HEADERS).status_code


def by_requests(url, body):
    return requests.post(url, json=body, headers=HEADERS, timeout=20).status_code


def by_urllib(url, body):
    headers = HEADERS | {"Content-Type": "application/json"}
    request = urllib.request.Request(url, json.dumps(body).encode(), headers)
    try:
        reply = urllib.request.build_opener().open(request, timeout=20)
    except urllib.error.HTTPError as error:
        reply = error
    with reply:
        assert reply.url == url
        return reply.status


def by_urllib3(url, body):
    proxy = urllib.request.getproxies().get("https")
    with urllib3.ProxyManager(proxy) if proxy else urllib3.PoolManager() as pools:
        return pools.request("POST", url, json=body, headers=HEADERS, retries=False).status


def asynchronous(make_client):
    async def post(url, body):
        async with make_client(trust_env=True) as client:
            reply = await client.post(url, json=body, headers=HEADERS)
            return getattr(reply, "status_code", None) or reply.status

    return lambda url, body: asyncio.run(post(url, body))


CLIENTS = {
    "httpx": by_httpx,
    "httpx-async": asynchronous(httpx.AsyncClient),
    "httpx-aiohttp": asynchronous(HttpxAiohttpClient),
    "aiohttp": asynchronous(aiohttp.ClientSession),
    "httpx2": asynchronous(httpx2.AsyncClient),
    "requests": by_requests,
    "urllib": by_urllib,
    "urllib3": by_urllib3,
}
