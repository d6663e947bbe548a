"""Real servers on loopback, around stand-ins for the networks."""

import threading
import time
from contextlib import ExitStack, contextmanager
from types import SimpleNamespace

import pytest
import scripted

from sumtone import Summarizer
from sumtone.pipeline.register import Dial
from sumtone.server.access import Access
from sumtone.server.app import Service
from sumtone.server.engine import Engine
from sumtone.server.intake import Limits
from sumtone.server.listening import Server, listen, url_of
from sumtone.text.sentences import split_sentences


class Opening(scripted.Scripted):
    """Summarizes a text as its first two sentences, while `free` is set. It fails on the word POISON."""

    def __init__(self, texts=None):
        super().__init__(texts or (lambda prompt: [" ".join(split_sentences(prompt.article)[:2])]))
        self.batches, self.free = [], threading.Event()
        self.free.set()

    def search(self, prompts, beams):
        self.batches.append([prompt.article for prompt in prompts])
        self.free.wait()
        for prompt in prompts:
            if "POISON" in prompt.article:
                raise ValueError(f"cannot read {prompt.article}")
        return super().search(prompts, beams)


def _until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline, "the server never got there"
        time.sleep(0.005)


@pytest.fixture
def until():
    return _until


@contextmanager
def _running(texts=None, *, styles=scripted.STYLES, check=True, restyles=True, access=None, **limits):
    model, checker = Opening(texts), scripted.checker(forever=0.1) if check else None
    restyler = scripted.restyler({"got": "obtained"}, check=checker) if restyles else None
    engine = Engine(Summarizer(model, Dial(styles, scripted.LEXICON, 4, "none"), checker), restyler, checker)
    service = Service(
        engine, access or Access(), Limits(**{"requests": 64, "body_bytes": 3_000_000} | limits)
    )
    server = Server(service.app, lambda message: None)
    with listen("127.0.0.1", 0) as listener:
        url, address = url_of(listener), listener.getsockname()
        thread = threading.Thread(target=server.run, args=([listener],))
        thread.start()
        try:
            yield SimpleNamespace(url=url, address=address, model=model, service=service, server=server)
        finally:
            model.free.set()
            server.should_exit = True
            thread.join()
            service.close()


@pytest.fixture(scope="session")
def running():
    return _running


@pytest.fixture(scope="session")
def usual():
    """One server for the tests that neither hold up its model nor need options."""
    with _running() as served:
        yield served


@pytest.fixture
def serve():
    with ExitStack() as stack:
        yield lambda *texts, **options: stack.enter_context(_running(*texts, **options))
