"""Proxies and certificates. Every server is the test's own, and every name leads to loopback."""

import asyncio
import json
import os
import socket
import ssl
import sys

import pytest
import trustme

from nightshift_desktop.demo.wires import Said, completions
from nightshift_desktop.errors import NightshiftError
from nightshift_desktop.providers import network
from nightshift_desktop.providers.account import look_up_account
from nightshift_desktop.system.proxies import find_proxy
from nightshift_desktop.tasks.outcomes import failure_in
from tests.gate.bare import Notebook, answering, ask_through_gate, bare_gate, chat, serving
from tests.gate.proxies import LoopbackProxy

HOST = "api.provider.test"
HELLO = answering(200, json.dumps(completions(Said("m", "hello", None, False))[0]))


@pytest.fixture(autouse=True)
def only_loopback(monkeypatch):
    for name in [name for name in os.environ if name.lower().endswith("_proxy")]:
        monkeypatch.delenv(name)
    look_up = socket.getaddrinfo
    monkeypatch.setattr(socket, "getaddrinfo", lambda _, *rest, **more: look_up("127.0.0.1", *rest, **more))


@pytest.fixture(scope="module")
def authority():
    return trustme.CA()


@pytest.fixture
def tls(authority):
    context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    authority.issue_cert(HOST).configure_cert(context)
    return context


@pytest.fixture
def trust(authority, tmp_path, monkeypatch):
    def install():
        authority.cert_pem.write_to_path(tmp_path / "roots.pem")
        monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "roots.pem"))

    return install


@pytest.mark.parametrize(
    ("variables", "host", "expected"),
    [
        ({"HTTPS_PROXY": "p:8"}, HOST, "http://p:8"),
        ({"https_proxy": "", "ALL_PROXY": "SOCKS5H://p/"}, HOST, "socks5h://p:1080"),
        ({"https_proxy": "http://u:a@b#c@p:8", "all_proxy": "socks5://q"}, HOST, "http://p:8"),
        ({"http_proxy": "p:8"}, HOST, "None"),
        ({"all_proxy": "p:8"}, "localhost", "None"),
        ({"all_proxy": "p:8", "NO_PROXY": "*"}, HOST, "None"),
        ({"all_proxy": "p:8", "no_proxy": "a.test, .Provider.test"}, HOST, "None"),
        ({"all_proxy": "p:8", "no_proxy": "vider.test"}, HOST, "http://p:8"),
        ({"all_proxy": "p:8", "no_proxy": "192.0.2.0/24"}, "192.0.2.7", "None"),
        ({"all_proxy": "p:8", "no_proxy": "2.7,192.0.3.0/24"}, "192.0.2.7", "http://p:8"),
    ],
)
def test_the_variables_mean_what_they_do_to_curl(monkeypatch, variables, host, expected):
    for name, value in variables.items():
        monkeypatch.setenv(name, value)
    assert str(find_proxy("https", host)) == expected


@pytest.mark.parametrize("scheme", ["http", "https"])
@pytest.mark.parametrize(
    ("address", "asked"),
    [
        ("http://me:p%40ss@", ("http", HOST, "me:p@ss")),
        ("socks5://", ("socks5", "127.0.0.1", "")),
        ("socks5h://me:p%40ss@", ("socks5", HOST, "me:p@ss")),
        ("socks4a://", ("socks4", HOST, "")),
    ],
)
def test_a_request_goes_through_the_proxy(monkeypatch, tls, trust, scheme, address, asked):
    async def scene():
        async with LoopbackProxy() as proxy, serving(HELLO, tls=tls if scheme == "https" else None) as port:
            monkeypatch.setenv("ALL_PROXY", f"{address}127.0.0.1:{proxy.port}")
            status, _, _ = await ask_through_gate(f"{scheme}://{HOST}:{port}")
            assert (status, proxy.asked) == (200, [asked])

    trust()
    asyncio.run(scene())


@pytest.mark.parametrize(
    ("address", "scheme", "refusal", "words"),
    [
        ("http", "https", 502, "answered HTTP 502"),
        ("http", "https", 407, "user and password"),
        ("http", "http", 407, "user and password"),
        ("http", "http", 502, "502"),
        ("socks5h", "https", 1, "through the proxy socks5h://127.0.0.1"),
        ("http", "https", None, "through the proxy http://127.0.0.1"),
        ("socks5h", "https", None, "through the proxy socks5h://127.0.0.1"),
        ("gopher", "https", None, "is not the address of a proxy"),
    ],
)
def test_a_proxy_that_fails_is_named_and_its_password_is_not(monkeypatch, address, scheme, refusal, words):
    async def scene():
        async with LoopbackProxy() as proxy:
            proxy.refusal = refusal
            if refusal is None:
                await proxy.__aexit__()
            monkeypatch.setenv("ALL_PROXY", f"{address}://me:hunter22@127.0.0.1:{proxy.port}")
            _, body, policy = await ask_through_gate(f"{scheme}://{HOST}:9")
            with pytest.raises(NightshiftError) as doctor:
                await look_up_account(policy.provider("test"), "key")
        found = failure_in(policy.ends[0][0])
        assert found.outcome in ("unreachable", "provider_busy")
        assert words in found.detail
        assert words in str(doctor.value)
        for secret in ("hunter22", "bWU6aHVudGVyMjI="):
            assert secret not in f"{body} {found} {doctor.value}"

    asyncio.run(scene())


@pytest.mark.parametrize("roots_built_in", [True, False])
def test_an_unknown_certificate_is_named_and_trusted_once_it_is_installed(
    monkeypatch, tls, trust, roots_built_in
):
    async def scene():
        async with serving(HELLO, tls=tls) as port:
            policy = Notebook(f"https://{HOST}:{port}")
            async with bare_gate(policy) as (_, client):
                assert (await client.post("chat/completions", json=chat())).status == 502
                found = failure_in(policy.ends[0][0])
                assert found.outcome == "unreachable"
                assert f"The certificate of {HOST} is not trusted" in found.detail
                trust()
                assert (await client.post("chat/completions", json=chat())).status == 200

    if not roots_built_in:
        # As in a frozen build, whose OpenSSL looks where the machine that built it kept them.
        nowhere = ssl.get_default_verify_paths()._replace(cafile=None, capath=None)
        monkeypatch.setattr(ssl, "get_default_verify_paths", lambda: nowhere)
    asyncio.run(scene())


def test_the_systems_proxy_is_followed_as_it_is_switched_on_and_off(monkeypatch, private_home):
    def switch(kind, port):
        text = f"Top=1\n[Proxy Settings]\nProxyType={kind}\nhttpProxy=http://127.0.0.1 {port}\n"
        (private_home / "kioslaverc").write_text(text)

    async def scene():
        async with serving(HELLO) as port, bare_gate(Notebook(f"http://{HOST}:{port}")) as (_, client):
            async with LoopbackProxy() as proxy:
                switch(1, proxy.port)
                assert (await client.post("chat/completions", json=chat())).status == 200
            assert (await client.post("chat/completions", json=chat())).status == 502
            switch(0, proxy.port)
            assert (await client.post("chat/completions", json=chat())).status == 200
        assert len(proxy.asked) == 1

    monkeypatch.setenv("XDG_CURRENT_DESKTOP", "KDE")
    monkeypatch.setenv("XDG_CONFIG_HOME", str(private_home))
    monkeypatch.setenv("no_proxy", "localhost")
    monkeypatch.setattr(network, "PROXY_REMEMBERED_S", 0)
    asyncio.run(scene())


@pytest.mark.skipif(sys.platform == "win32", reason="the stand-in for gsettings is a shell script")
def test_gnomes_proxy(monkeypatch, tmp_path):
    listing = """org.gnome.system.proxy ignore-hosts ['localhost', '*.corp.test']
org.gnome.system.proxy mode 'manual'
org.gnome.system.proxy.https host ''
org.gnome.system.proxy.socks host '127.0.0.1'
org.gnome.system.proxy.socks port 7891"""
    (tmp_path / "gsettings").write_text(f'#!/bin/sh\necho "{listing}"\n')
    (tmp_path / "gsettings").chmod(0o755)
    monkeypatch.setenv("XDG_CURRENT_DESKTOP", "ubuntu:GNOME")
    monkeypatch.setattr(
        "nightshift_desktop.system.proxies.child_environment", lambda: {"PATH": str(tmp_path)}
    )
    assert str(find_proxy("https", HOST)) == "socks5h://127.0.0.1:7891"
    assert find_proxy("https", "llm.corp.test") is None
