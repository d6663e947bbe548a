import json
import os
import signal
import socket
import subprocess
import sys
from contextlib import closing
from http.client import HTTPConnection
from urllib.parse import urlsplit

import pytest
from scripted import ARTICLE

from sumtone import Summarizer, SumtoneError
from sumtone.pipeline.result import json_fields
from sumtone.server.engine import Engine


@pytest.fixture(autouse=True)
def _no_key(monkeypatch):
    monkeypatch.delenv("SUMTONE_API_KEY", raising=False)


@pytest.mark.parametrize("module", ["fastapi", "uvicorn", "python_multipart"])
def test_a_missing_extra_is_named(cli, monkeypatch, module):
    monkeypatch.setitem(sys.modules, module, None)
    result = cli("serve")
    assert result.returncode == 2
    assert 'pip install "sumtone[serve]"' in result.stderr


def test_a_port_in_use_is_one_line(cli):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        result = cli("serve", "--port", port)
    assert result.returncode == 2
    assert result.stderr == f"error: port {port} is in use on 127.0.0.1; choose another with --port\n"


def test_a_missing_key_is_one_line(cli, tmp_path):
    result = cli("serve", "--allow-host", "notes.example", "--port", 0, "--model", tmp_path)
    assert result.returncode == 2
    assert result.stderr.count("\n") == 1 and "SUMTONE_API_KEY" in result.stderr


def test_a_restyler_of_ones_own_is_loaded(smoke_model, tmp_path):
    with pytest.raises(SumtoneError, match="was trained to summarize"):
        Engine.load(smoke_model, smoke_model, check=False, note=print)
    for file in filter(os.path.isfile, smoke_model.iterdir()):
        (tmp_path / file.name).write_bytes(file.read_bytes())
    manifest = json.loads((tmp_path / "manifest.json").read_text())
    (tmp_path / "manifest.json").write_text(json.dumps(manifest | {"task": "restyle"}))
    engine = Engine.load(smoke_model, tmp_path, check=False, note=print)
    assert engine.restyler.restyle("We got it.", "formal").formality == "formal"


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no SIGTERM to catch")
def test_sigterm_finishes_what_is_in_flight(smoke_model):
    expected = json_fields(Summarizer.load(smoke_model, check=False).summarize(ARTICLE))
    command = [sys.executable, "-m", "sumtone", "serve", "--port", "0", "--model", smoke_model, "--no-check"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
        try:
            url = urlsplit(server.stderr.readline().removeprefix("Serving on ").strip())
            assert url.hostname == "127.0.0.1"
            body = json.dumps({"text": ARTICLE}).encode()
            with closing(HTTPConnection(url.netloc, timeout=60)) as connection:
                headers = {"Content-Type": "application/json", "Content-Length": len(body)}
                connection.request("POST", "/v1/summarize", headers=headers | {"Expect": "100-continue"})
                assert connection.sock.recv(1, socket.MSG_PEEK)  # The server has asked for the body.
                server.send_signal(signal.SIGTERM)
                assert server.stderr.readline().startswith("Finishing the requests in flight")
                connection.send(body)
                assert json.load(connection.getresponse()) == {"results": [expected]}
            assert (server.wait(60), server.stderr.read()) == (0, "")
        finally:
            server.kill()
