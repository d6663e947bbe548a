import gzip
import json

import httpx
import pytest
import samples
from scripted import ARTICLE, CLOSED, COST, CRACKS, STYLES

JSON = {"Content-Type": "application/json"}


@pytest.fixture(scope="module")
def client(usual):
    with httpx.Client(base_url=usual.url, timeout=60, trust_env=False) as client:
        yield client


def upload(client, name, content, **fields):
    return client.post("/v1/summarize/file", files={"file": (name, content)}, data=fields)


def test_a_summary_has_the_fields_of_the_commands_json(client):
    (result,) = client.post("/v1/summarize", json={"text": ARTICLE}).json()["results"]
    assert set(result) == {
        "id",
        "formality",
        "summary",
        "formality_score",
        "warnings",
        "supported",
        "sentences",
    }
    assert (result["formality"], result["summary"]) == ("neutral", f"{CLOSED} {CRACKS}")
    assert [ARTICLE[slice(*each["evidence"])] for each in result["sentences"]] == [CLOSED, CRACKS]


def test_all_registers_within_a_limit(client):
    reply = client.post("/v1/summarize", json={"text": ARTICLE, "formality": "all", "max_words": 10})
    assert [(each["formality"], each["summary"]) for each in reply.json()["results"]] == [
        (style, CLOSED) for style in STYLES
    ]


def test_a_lone_surrogate_comes_back(client):
    text = ARTICLE.replace("old", "old \ud83d")
    reply = client.post("/v1/summarize", content=json.dumps({"text": text}), headers=JSON)
    assert "\ud83d" in reply.json()["results"][0]["sentences"][0]["quote"]


def test_restyle_keeps_the_layout(client):
    draft = "# Permit\n\n- We got the permit on Monday.\n"
    (result,) = client.post("/v1/restyle", json={"text": draft, "formality": "formal"}).json()["results"]
    assert result["summary"] == "# Permit\n\n- We obtained the permit on Monday."


def test_formality_scores_are_the_commands(client, cli, tmp_path):
    texts = ["We regret any inconvenience that this may cause.", "lol yeah my bad"]
    (tmp_path / "texts").write_text("\n".join(texts))
    printed = cli("score", "formality", tmp_path / "texts", "--json").stdout.splitlines()
    results = client.post("/v1/score/formality", json={"texts": texts}).json()["results"]
    assert results == [json.loads(line) for line in printed]


def test_support_names_the_sentence_that_fails(client):
    body = {"text": ARTICLE, "summary": f"{CLOSED} Repairs will cost 90,000 pounds."}
    (result,) = client.post("/v1/score/support", json=body).json()["results"]
    assert (result["supported"], result["support"]) == (False, 0)
    assert [(each["supported"], each["quote"]) for each in result["sentences"]] == [
        (True, CLOSED),
        (False, COST),
    ]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.txt", ARTICLE.replace(". ", ".\r\n").encode("utf-16")),
        ("a.html.gz", gzip.compress(f"<html><script>x()</script><p>{ARTICLE}</p></html>".encode())),
        ("a.docx", samples.docx(samples.paragraph(ARTICLE))),
        ("a.pdf", samples.pdf(samples.drawn((20, 700, ARTICLE, 4)))),
    ],
    ids=["text", "html", "docx", "pdf"],
)
def test_an_uploads_evidence_points_into_the_text_that_comes_back(client, name, content):
    reply = upload(client, name, content, formality="formal", max_words="10").json()
    (result,), (document,) = reply["results"], reply["documents"]
    assert (result["id"], document["id"], result["formality"]) == (name, name, "formal")
    assert [document["text"][slice(*each["evidence"])] for each in result["sentences"]] == [CLOSED]


def test_bad_rows_of_an_upload_fail_in_their_place(client):
    rows = [{"text": " "}, {"text": f"POISON {ARTICLE}"}, {"text": ARTICLE}]
    reply = upload(client, "a.jsonl", "\n".join(map(json.dumps, rows)).encode()).json()
    assert [(each["id"], "error" in each) for each in reply["results"]] == [
        ("a.jsonl:1", True),
        ("a.jsonl:2", True),
        ("a.jsonl:3", False),
    ]
    assert reply["documents"] == [{"id": "a.jsonl:3", "text": ARTICLE}]


@pytest.mark.parametrize(
    ("route", "body", "cause"),
    [
        ("summarize", {}, "text: field required"),
        ("summarize", {"text": " \n"}, "text is empty"),
        ("summarize", {"text": [ARTICLE]}, "text: input should be a valid string"),
        ("summarize", {"text": "a " * 1_000_001}, "1,000,000 words"),
        ("summarize", {"text": ARTICLE, "formality": "posh"}, "choose formal, neutral, informal or all"),
        ("summarize", {"text": ARTICLE, "max_words": 0}, "max_words: input should be greater than"),
        ("summarize", {"text": ARTICLE, "max_words": True}, "max_words: input should be a valid integer"),
        ("summarize", {"text": ARTICLE, "url": "a"}, "url: this route has no such field"),
        ("summarize", [ARTICLE], "must be a JSON object"),
        ("summarize", b'{"text": "The council', "not valid JSON (Unterminated string"),
        ("summarize", b'{"text": "The council \xff"}', "not UTF-8"),
        ("summarize", b"[" * 100_000, "malformed body"),
        ("summarize/file", {"file": "a.txt"}, "send the file's content"),
        ("restyle", {"text": ARTICLE}, "formality: field required"),
        ("restyle", {"text": ARTICLE * 120, "formality": "formal"}, "over 5,000 words"),
        ("score/formality", {"texts": []}, "at least 1 item"),
        ("score/support", {"text": ARTICLE, "summary": "..."}, "summary is empty"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_request_gets_its_cause_without_its_text(client, route, body, cause):
    content = body if isinstance(body, bytes) else json.dumps(body)
    reply = client.post(f"/v1/{route}", content=content, headers=JSON)
    assert reply.status_code == 422
    assert cause in reply.json()["error"]
    assert "council" not in reply.text


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.pdf", b"%PDF-1.4 and no more", "a.pdf is a damaged PDF"),
        ("a.txt", b"", "a.txt is empty"),
        ("a.csv", b"name,age\nIrena,40\n", "article"),
        ("a.csv", b"text\n" + b"A row.\n" * 17, "more than 16 documents"),
    ],
    ids=["damaged", "empty", "no column", "many"],
)
def test_a_bad_upload_gets_its_cause(client, name, content, cause):
    reply = upload(client, name, content)
    assert reply.status_code == 422
    assert cause in reply.json()["error"]
    assert "--text-field" not in reply.text


def test_paths_and_urls_are_only_text(client, usual, tmp_path):
    private = tmp_path / "private.txt"
    private.write_text("The safe is behind the painting.")
    for given in (str(private), private.as_uri(), f"{usual.url}/healthz"):
        (result,) = client.post("/v1/summarize", json={"text": given}).json()["results"]
        assert given in result["summary"]
    reply = upload(client, str(private), ARTICLE.encode())
    assert reply.json()["documents"] == [{"id": "private.txt", "text": ARTICLE}]
    assert private.read_text() == "The safe is behind the painting."
    assert client.post("/v1/summarize/file", data={"file": str(private)}).status_code == 422
    assert client.get("/static/%2e%2e/pages.py").status_code == 404


def test_a_route_whose_model_is_off_names_the_option(serve):
    with httpx.Client(base_url=serve(check=False, restyles=False).url, trust_env=False) as client:
        restyled = client.post("/v1/restyle", json={"text": ARTICLE, "formality": "formal"})
        scored = client.post("/v1/score/support", json={"text": ARTICLE, "summary": CLOSED})
    assert (restyled.status_code, scored.status_code) == (501, 501)
    assert "--restyler" in restyled.text and "--no-check" in scored.text


def test_the_openapi_document_has_the_public_routes_and_the_models_registers(client):
    document = client.get("/openapi.json").json()
    routes = ["summarize", "summarize/file", "restyle", "score/formality", "score/support"]
    assert list(document["paths"]) == [*(f"/v1/{route}" for route in routes), "/healthz"]
    formality = document["components"]["schemas"]["RestyleRequest"]["properties"]["formality"]
    assert formality["enum"] == [*STYLES, "all"]
