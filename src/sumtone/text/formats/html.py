"""HTML, to which Markdown and DOCX are also converted."""

import re
from typing import Any

from lxml import etree, html

from sumtone.errors import SumtoneError
from sumtone.text.formats.blocks import closed, heading_mark, table_sentences, with_break

_Element = Any  # lxml has no type annotations.

_BLOCKS = frozenset(
    """
    address article aside blockquote body caption center dd details div dl dt fieldset figcaption figure
    footer form h1 h2 h3 h4 h5 h6 header hr li main nav ol p pre section summary table td th tr ul
    """.split()  # noqa: SIM905
)
_HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")
_UNREAD = frozenset(
    """
    audio button canvas del iframe noscript object s script select strike style svg template textarea title
    video
    """.split()  # noqa: SIM905
)
_HIDDEN = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden", re.IGNORECASE)
_FURNITURE_TAGS = ("nav", "aside", "footer", "dialog", "menu", "form")
_FURNITURE_ROLES = ("navigation", "banner", "contentinfo", "complementary", "search", "dialog", "alertdialog")
_FURNITURE_NAMES = re.compile(
    r"(?<![a-z])(?:ads?|advert\w*|breadcrumbs?|comments?|consent|cookies?|editsection|footer|masthead|menu"
    r"|nav(?:bar|box|igation)?|newsletter|promo|related|share|sharing|sidebar|skip|subscribe|toc)(?![a-z])"
)
_MAX_SPAN = 50
_MAX_CELL_WORDS = 60


def page_text(markup: str, name: str) -> str:
    """A web page's own content, without the menus, banners and footers around it."""
    root = _parse(markup, name)
    words = _words(root)
    for element in root.xpath("//body//*"):
        # Sites give such names to wrappers too ("has-sidebar"), and some wrap the whole page in a form.
        if _is_furniture(element) and not _holds_content(element, words):
            element.drop_tree()
    words = _words(root)
    for path in ("//main | //*[@role='main']", "//article[not(ancestor::article)]"):
        if len(found := root.xpath(path)) == 1 and _words(found[0]) > words / 3:
            root = found[0]
    return _text(root)


def html_text(markup: str, name: str) -> str:
    """All the visible text."""
    return _text(_parse(markup, name))


def _parse(markup: str, name: str) -> _Element:
    parser = html.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True, huge_tree=True)
    # The parser would drop whatever follows an early closing tag, as in mail with a footer appended.
    markup = re.sub(r"</(?:html|body)\s*>", "", markup, flags=re.IGNORECASE)
    root = etree.fromstring(markup.encode("utf-8", "replace") or b" ", parser)
    if fatal := parser.error_log.filter_from_fatals():
        raise SumtoneError(
            f"{name} is damaged HTML ({fatal[0].message.split(',')[0].strip()}); save it as text"
        )
    if root is None:
        return html.Element("html")
    for element in root.xpath("/html//*"):
        hidden = element.get("hidden") is not None or _HIDDEN.search(element.get("style", ""))
        if element.tag in _UNREAD or (hidden and element.tag != "body"):
            element.drop_tree()
    return root


def _words(element: _Element) -> int:
    return sum(len(text.split()) for text in element.itertext())


def _is_furniture(element: _Element) -> bool:
    if element.tag in _FURNITURE_TAGS or element.get("role") in _FURNITURE_ROLES:
        return True
    if element.tag == "header":
        return not element.xpath("ancestor::article | ancestor::main | ancestor::section | .//h1[not(a)]")
    if element.tag in ("div", "ul", "p") and _is_list_of_links(element):
        return True
    named = element.tag in ("div", "section", "ul", "p", "a") and not element.xpath("ancestor::td")
    return named and bool(_FURNITURE_NAMES.search(_names(element)))


def _is_list_of_links(element: _Element) -> bool:
    links = element.findall(".//a[@href]")
    words = (word for text in element.itertext() for word in text.split() if len(word) > 1)
    return len(links) > 2 and sum(map(_words, links)) > 0.7 * sum(1 for _ in words)


def _holds_content(element: _Element, page_words: int) -> bool:
    if element.xpath(".//main | .//*[@role='main']"):
        return True
    # Readers' comments, or a long menu, can outweigh a short article.
    if element.tag in ("nav", "footer") or re.search(
        r"(?<!\S)comments(?:-area|-section)?(?!\S)", _names(element)
    ):
        return False
    return _words(element) > page_words / 2


def _names(element: _Element) -> str:
    return f"{element.get('class', '')} {element.get('id', '')}".lower()


def _text(root: _Element) -> str:
    return "".join(map(with_break, _lines(root))).rstrip()


def _lines(root: _Element, *, in_cell: bool = False) -> list[str]:
    lines: list[str] = []
    pieces: list[str] = []
    in_heading = False

    def end_line() -> None:
        # A line break ends a sentence, unless what follows plainly carries on.
        for part in re.split(r"\0(?!\s*[a-z])", "".join(pieces)):
            if line := closed(part.replace("\0", " ")):
                lines.append((heading_mark(line) if in_heading else "") + line)
        pieces.clear()

    walk = etree.iterwalk(root, events=("start", "end"))
    for event, element in walk:
        if element.tag in _BLOCKS:
            end_line()
        if element.tag in _HEADINGS:
            in_heading = event == "start" and not in_cell
        if event == "end":
            pieces.append("" if element is root else element.tail or "")
        elif not in_cell and element.tag == "table" and (rows := _table(element)):
            lines += rows
            walk.skip_subtree()
        elif element.tag == "pre":
            lines += filter(None, map(closed, element.text_content().splitlines()))
            walk.skip_subtree()
        else:
            # Without a mark, a power or a footnote's number would become another digit of the figure.
            raised = element.tag == "sup" and element.text_content()[:1].isdigit()
            pieces.append(("\0" if element.tag == "br" else "^" if raised else "") + (element.text or ""))
    end_line()
    return lines


def _table(table: _Element) -> list[str]:
    """A table's sentences; none if it only lays out the page."""
    if table.get("role") == "presentation" or table.find(".//table") is not None:
        return []
    rows = [row for row in table.iter("tr") if row.text_content().strip()]
    grid = _grid(rows)
    if len(grid) < 2 or max(map(len, grid)) < 2:
        return []
    if table.find(".//th") is None and any(len(cell.split()) > _MAX_CELL_WORDS for cell in grid[0] + grid[1]):
        return []
    titles = [closed(caption.text_content()) for caption in table.iter("caption")]
    while len(grid) > 2 and len(set(grid[0])) == 1:
        titles.append(closed(grid.pop(0)[0]))
        del rows[0]
    marked = next((n for n, row in enumerate(rows) if not _is_header(row)), 1)
    if not marked and rows[0].xpath("td[@colspan > 1]") and len(grid) > 2:
        marked = 2  # A heading over several columns has their own names beneath it.
    return [*filter(None, titles), *table_sentences(grid, marked or None)]


def _is_header(row: _Element) -> bool:
    return row.getparent().tag == "thead" or not row.xpath("td[normalize-space()]")


def _grid(rows: list[_Element]) -> list[list[str]]:
    grid: list[dict[int, str]] = [{} for _ in rows]
    for number, row in enumerate(rows):
        column = 0
        for cell in row.iterchildren("td", "th"):
            while column in grid[number]:
                column += 1
            text = " ".join(_lines(cell, in_cell=True))
            if not cell.text_content().rstrip().endswith("."):
                text = text.removesuffix(".")
            covered = range(column, column + _span(cell, "colspan"))
            for below in grid[number : number + _span(cell, "rowspan")]:
                below.update(dict.fromkeys(covered, text))
    return [[cells.get(column, "") for column in range(max(cells, default=0) + 1)] for cells in grid]


def _span(cell: _Element, attribute: str) -> int:
    given = re.match(r"\s*0*([1-9]\d{0,3})", cell.get(attribute, ""))
    return min(int(given.group(1)), _MAX_SPAN) if given else 1
