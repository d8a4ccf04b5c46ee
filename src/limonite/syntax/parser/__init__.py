"""The recursive-descent parser: modules of functions around one cursor over token trees.

    cx = ParseContext(sink, edition, library=False)
    parse_file(cx, file) -> ast.File               # raises FatalError unless it can recover
    parse_lazy_block(cx, lazy) -> ast.Block        # nested functions' bodies are lazy in turn

    p = Parser(cx, trees, span, position=0)        # `span` surrounds `trees`, for errors at the end
    p = over_contents(cx, group)                   # for a macro's input or output
    p.tok, p.at_end, p.bump(), p.peek(n), p.eat(","), p.expect("="), p.expect_end(), p.ident()

    parse_items(p, ast.ItemContext.X) -> list[ast.Item]    # to the end
    parse_statements(p) -> list[ast.Stmt]                  # to the end; reports and recovers
    parse_expr(p), parse_type(p), parse_pattern(p), parse_block(p), parse_path(p)
    parse_outer_attributes(p), parse_inner_attributes(p) -> list[ast.Attribute]
    parse_attribute_body(p, inner=False) -> ast.Attribute  # `name args`, as in `cfg_attr`
    parse_meta_item(p) -> ast.MetaItem                     # as in `cfg!(...)`
    parse_meta(cx, attribute) -> ast.MetaItem

    may_begin_fragment(fragment, tree, edition) -> bool
    parse_fragment(cx, fragment, trees, position, span) -> (match, trees, position)

Invariant: a function that does not say that it recovers raises `ParseError`, whose `diagnostic`
has not been emitted. The parser never changes a list of trees.
"""

from limonite.syntax.parser.attributes import (
    parse_attribute_body,
    parse_inner_attributes,
    parse_meta,
    parse_meta_item,
    parse_outer_attributes,
)
from limonite.syntax.parser.cursor import (
    ParseContext,
    ParseError,
    Parser,
    contents_end,
    over_contents,
)
from limonite.syntax.parser.exprs import parse_expr
from limonite.syntax.parser.fragments import may_begin_fragment, parse_fragment
from limonite.syntax.parser.items import parse_file, parse_items
from limonite.syntax.parser.paths import parse_path
from limonite.syntax.parser.patterns import parse_pattern
from limonite.syntax.parser.statements import parse_block, parse_lazy_block, parse_statements
from limonite.syntax.parser.types import parse_type

__all__ = [
    "ParseContext", "ParseError", "Parser", "contents_end", "may_begin_fragment", "over_contents",
    "parse_attribute_body", "parse_block", "parse_expr", "parse_file", "parse_fragment",
    "parse_inner_attributes", "parse_items", "parse_lazy_block", "parse_meta", "parse_meta_item",
    "parse_outer_attributes", "parse_path", "parse_pattern", "parse_statements", "parse_type",
]  # fmt: skip
