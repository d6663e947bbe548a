"""Batching, the queue's bound, limits on bodies, and clients that leave."""

import json
import socket
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from http.client import HTTPConnection, HTTPResponse

from scripted import ARTICLE, STYLES


def numbered(number):
    return f"Ticket {number} is open. {ARTICLE}"


def ask(served, text, **fields):
    """Send a request, and return its connection without waiting."""
    connection = HTTPConnection(*served.address, timeout=60)
    body = json.dumps({"text": text, **fields})
    connection.request("POST", "/v1/summarize", body, {"Content-Type": "application/json"})
    return connection


def answer(connection):
    with closing(connection):
        response = connection.getresponse()
        return response.status, json.load(response)


def occupy(served, until):
    served.model.free.clear()
    connection = ask(served, numbered(0))
    until(lambda: served.model.batches)
    return connection


def unfinished(served, headers, body=b""):
    """The response to a request whose body never ends."""
    with socket.create_connection(served.address, timeout=60) as connection:
        connection.sendall(
            b"POST /v1/summarize HTTP/1.1\r\nHost: localhost\r\n%s\r\n\r\n%s" % (headers, body)
        )
        response = HTTPResponse(connection)
        response.begin()
        return response.status, json.load(response)["error"]


def test_waiting_requests_share_batches_whatever_their_options(serve, until):
    served = serve()
    first = occupy(served, until)
    options = [{"formality": STYLES[at % 3], "max_words": (4, 50)[at % 2]} for at in range(20)]
    waiting = [ask(served, numbered(at), **fields) for at, fields in enumerate(options)]
    until(lambda: served.service.models.waiting == 20)
    served.model.free.set()
    for at, (connection, fields) in enumerate(zip(waiting, options, strict=True)):
        (result,) = answer(connection)[1]["results"]
        assert result["summary"].startswith(f"Ticket {at} is open.")
        assert (result["formality"], len(result["sentences"])) == (fields["formality"], 1 + at % 2)
    assert answer(first)[0] == 200
    assert list(map(len, served.model.batches)) == [1, 16, 4]


def test_32_clients_each_get_their_own_answers(usual):
    with ThreadPoolExecutor(32) as clients:
        replies = clients.map(lambda at: answer(ask(usual, numbered(at), max_words=4))[1], range(300))
        summaries = [reply["results"][0]["summary"] for reply in replies]
    assert summaries == [f"Ticket {at} is open." for at in range(300)]


def test_a_bad_document_does_not_fail_its_batch(serve, until):
    served = serve()
    first = occupy(served, until)
    waiting = [ask(served, numbered(name)) for name in (1, "POISON", 2)]
    until(lambda: served.service.models.waiting == 3)
    served.model.free.set()
    assert [answer(each)[0] for each in (first, *waiting)] == [200, 200, 500, 200]
    assert len(served.model.batches[1]) == 3


def test_a_full_queue_refuses_while_healthz_answers(serve, until):
    served = serve(requests=2)
    held = [occupy(served, until), ask(served, numbered(1))]
    until(lambda: served.service.models.waiting == 1)
    with closing(ask(served, numbered(2))) as refused:
        response = refused.getresponse()
        assert response.status == 503
        assert int(response.headers["Retry-After"]) > 0
    health = HTTPConnection(*served.address, timeout=60)
    health.request("GET", "/healthz")
    assert answer(health) == (200, {"status": "ok"})
    served.model.free.set()
    assert [answer(each)[0] for each in held] == [200, 200]
    assert answer(ask(served, numbered(3)))[0] == 200


def test_a_client_that_leaves_loses_its_work_and_its_place(serve, until, capfd):
    served = serve(requests=2)
    first, leaving = occupy(served, until), ask(served, numbered(1))
    until(lambda: served.service.models.waiting == 1)
    leaving.close()
    until(lambda: len(served.server.server_state.tasks) == 1)
    assert served.service.models.waiting == 0
    staying = ask(served, numbered(2))
    until(lambda: served.service.models.waiting == 1)
    first.close()  # Its batch is running, and must end without harm.
    until(lambda: len(served.server.server_state.tasks) == 1)
    served.model.free.set()
    assert answer(staying)[0] == 200
    assert served.model.batches == [[numbered(0)], [numbered(2)]]
    assert capfd.readouterr().err == ""


def test_an_oversized_body_is_refused_before_it_ends(serve):
    served = serve(body_bytes=1000)
    status, error = unfinished(served, b"Content-Length: 1001")
    assert status == 413 and "--max-body" in error
    chunks = b"1f4\r\n%s\r\n" % (b"a" * 500) * 3
    assert unfinished(served, b"Transfer-Encoding: chunked", chunks) == (status, error)
    assert answer(ask(served, "a" * 5_000_000))[0] == 413  # A client that reads only after sending it all.
    assert answer(ask(served, ARTICLE.ljust(1000 - len('{"text": ""}'))))[0] == 200


def test_a_stalled_body_gives_up_its_place(serve):
    served = serve(requests=1, body_seconds=0.05)
    assert [unfinished(served, b"Content-Length: 9", b"{")[0] for _ in range(2)] == [408, 408]
