"""The frame of a self-contained HTML page: no scripts, and nothing to fetch."""

import html
import re

_UNSHOWABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")

_STYLE = """
:root { color-scheme: light dark; --ink: #1b2330; --soft: #5b6676; --rule: #dfe3e9; --paper: #fff;
  --panel: #f6f7f9; --mark: #dcebfa; }
@media (prefers-color-scheme: dark) { :root { --ink: #e6e9ee; --soft: #a0a9b6; --rule: #353c47;
  --paper: #15191f; --panel: #1d222a; --mark: #23415f; } }
* { box-sizing: border-box; }
body { margin: 0 auto; max-width: 72rem; padding: 2.5rem 1.5rem 4rem; color: var(--ink);
  background: var(--paper); font: 15px/1.5 system-ui, "Segoe UI", Helvetica, Arial, sans-serif; }
h1 { margin: 0; font-size: 1.8rem; line-height: 1.2; overflow-wrap: anywhere; }
h2 { margin: 2.6rem 0 .3rem; font-size: 1.2rem; }
h3 { margin: 0 0 .3rem; font-size: .9rem; overflow-wrap: anywhere; }
p { margin: .3rem 0 1rem; }
code { font-size: .85em; overflow-wrap: anywhere; }
.note { max-width: 52rem; color: var(--soft); font-size: .9rem; }
.scroll { overflow-x: auto; margin-bottom: .8rem; }
table { width: 100%; border-collapse: collapse; font-variant-numeric: tabular-nums; }
th, td { padding: .4rem .7rem; border-bottom: 1px solid var(--rule); text-align: left; }
th:first-child { padding-left: 0; }
thead th { border-bottom: 2px solid var(--ink); }
tbody th { font-weight: 500; }
td { white-space: nowrap; }
small { color: var(--soft); font-size: .78rem; font-weight: 400; }
td div { line-height: 1.2; }
td, tbody th { vertical-align: baseline; }
.grid { display: grid; grid-template-columns: repeat(auto-fill, minmax(min(20rem, 100%), 1fr)); gap: 1.4rem; }
figure { margin: 0; break-inside: avoid; }
figcaption { font-size: .9rem; font-weight: 600; overflow-wrap: anywhere; }
svg { display: block; width: 100%; font-size: 11px; }
svg text { fill: var(--soft); }
svg .rule { stroke: var(--rule); }
.wide { grid-template-columns: repeat(auto-fit, minmax(min(26rem, 100%), 1fr)); }
.legend { display: flex; flex-wrap: wrap; gap: 0 .9rem; color: var(--soft); font-size: .8rem; }
.swatch { display: inline-block; width: .65em; height: .65em; margin-right: .4em; border-radius: 50%; }
.example { margin: 1rem 0; padding: 1rem; border-radius: 8px; background: var(--panel); break-inside: avoid; }
.columns { display: grid; grid-template-columns: repeat(auto-fit, minmax(11.5rem, 1fr)); gap: 1.2rem; }
.text { margin: 0 0 .4rem; font-size: .88rem; white-space: pre-line; overflow-wrap: anywhere; }
mark { border-radius: 2px; color: inherit; background: var(--mark); }
details { margin-top: .5rem; }
summary { color: var(--soft); font-size: .85rem; cursor: pointer; }
dl { display: grid; grid-template-columns: max-content 1fr; gap: .3rem 1.2rem; font-size: .9rem; }
dt { font-weight: 600; }
dd { margin: 0; color: var(--soft); }
@media print { * { print-color-adjust: exact; } }
"""


def escape(text: str) -> str:
    """Users' text as HTML that shows it and does nothing else."""
    return html.escape(_UNSHOWABLE.sub("\ufffd", text))


def page(title: str, body: str) -> str:
    """`title` is text, and `body` is HTML."""
    return (
        '<!doctype html>\n<html lang="en">\n<meta charset="utf-8">\n'
        '<meta name="viewport" content="width=device-width, initial-scale=1">\n'
        '<meta http-equiv="Content-Security-Policy" '
        "content=\"default-src 'none'; style-src 'unsafe-inline'\">\n"
        f"<title>{escape(title)}</title>\n<style>{_STYLE}</style>\n"
        f"<body>\n<h1>{escape(title)}</h1>\n{body}\n</body>\n</html>\n"
    )
