"""Who is let in, and what becomes of their documents."""

import gc
import logging
import tempfile

import httpx
import pytest
from scripted import ARTICLE

from sumtone import SumtoneError
from sumtone.server.access import Access
from sumtone.server.listening import access_for
from sumtone.text.documents import Document

BODY = {"text": ARTICLE}


def client_of(served):
    return httpx.Client(base_url=served.url, timeout=60, trust_env=False, verify=False)


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Host": "localhost:9000"}, 200),
        ({"Host": "[::1]:8000"}, 200),
        ({"Host": "localhost:9000", "Origin": "http://localhost:9000"}, 200),
        ({"Host": "other.example"}, 403),
        ({"Host": "localhost.other.example"}, 403),
        ({"Host": "other.example@localhost"}, 403),
        ({"Host": "192.0.2.7"}, 403),
        ({"Host": "other.example", "Origin": "http://other.example"}, 403),
        ({"Host": "localhost:9000", "Origin": "http://localhost:3000"}, 403),
        ({"Origin": "https://other.example"}, 403),
        ({"Origin": "null"}, 403),
    ],
)
def test_foreign_host_and_origin_headers_are_refused(usual, headers, status):
    with client_of(usual) as client:
        assert client.post("/v1/summarize", json=BODY, headers=headers).status_code == status
        assert client.get("/", headers=headers).status_code == status


def test_every_route_that_works_needs_the_key(serve):
    with client_of(serve(access=Access("sesame", frozenset({"notes.example"})))) as client:
        paths = client.get("/openapi.json").json()["paths"]
        for path in set(paths) - {"/healthz"}:
            assert client.post(path, json=BODY).status_code == 401
            assert paths[path]["post"]["security"]
        for wrong in (b"Bearer sesam", b"Basic sesame", b"sesame", b"Bearer s\xe9same"):
            assert (
                client.post("/v1/summarize", json=BODY, headers={"Authorization": wrong}).status_code == 401
            )
        right = {"Authorization": "Bearer sesame", "Host": "notes.example", "Origin": "https://notes.example"}
        assert client.post("/v1/summarize", json=BODY, headers=right).status_code == 200
        assert client.get("/healthz").status_code == 200


@pytest.mark.parametrize(
    ("host", "names"),
    [("0.0.0.0", []), ("::", []), ("", []), ("192.0.2.7", []), ("127.0.0.1", ["a.example"])],
)
def test_other_machines_are_let_in_only_with_a_key(monkeypatch, host, names):
    monkeypatch.setenv("SUMTONE_API_KEY", " ")
    with pytest.raises(SumtoneError, match="set SUMTONE_API_KEY"):
        access_for(host, names)
    monkeypatch.setenv("SUMTONE_API_KEY", "sesame")
    access = access_for(host, names)
    assert access.key == "sesame" and access.hosts >= set(names)


def test_documents_are_neither_logged_nor_kept(serve, until, capfd, caplog, monkeypatch, tmp_path):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    caplog.set_level(logging.DEBUG)
    caplog.set_level(logging.ERROR, "httpx")  # The client's own log.
    secret = "Zanzibar " + ARTICLE
    served = serve()
    with client_of(served) as client:
        spooled = f"<html><!--{'x' * 1_500_000}--><p>{secret}</p></html>".encode()
        multipart = {"Content-Type": "multipart/form-data; boundary=b"}
        replies = [
            client.post("/v1/summarize?about=Zanzibar", json={"text": secret}),
            client.post("/v1/summarize/file", files={"file": ("Zanzibar.html", spooled)}),
            client.post("/v1/summarize/file", files={"file": ("a.pdf", b"%PDF-" + secret.encode())}),
            client.post("/v1/summarize/file", content=secret, headers=multipart),
            client.post("/v1/summarize", json={"text": f"POISON {secret}"}),
        ]
    assert [reply.status_code for reply in replies] == [200, 200, 422, 422, 500]
    assert "Zanzibar" not in replies[-1].text
    assert {reply.headers["Cache-Control"] for reply in replies} == {"no-store"}
    logged = "".join(capfd.readouterr()) + caplog.text
    assert "ValueError" in logged and "in search" in logged
    assert "Zanzibar" not in logged and "multipart" not in logged
    assert not list(tmp_path.iterdir())

    def forgotten():
        gc.collect()
        return not any(type(each) is Document and "Zanzibar" in each.text for each in gc.get_objects())

    until(forgotten)
