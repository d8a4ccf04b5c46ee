"""Files and items.

Invariant: after a syntax error within an item's braces, the other items are still read. But unless
it is in a body or can be repaired, the compilation then ends, since every use of the missing item
would be an error too. A function that returns None for "no item here" has taken no token.
"""

import re
from collections.abc import Callable

from limonite.base.diagnostics import FatalError, error
from limonite.base.source import SourceFile
from limonite.base.span import Ident, Span
from limonite.syntax import ast, errors, lexer
from limonite.syntax.delimiters import UnbalancedError, paired_by_layout
from limonite.syntax.gates import CONST_TRAITS
from limonite.syntax.parser import (
    adts,
    attributes,
    exprs,
    functions,
    generics,
    paths,
    repairs,
    types,
)
from limonite.syntax.parser.cursor import (
    END_TOKEN,
    ParseContext,
    ParseError,
    Parser,
    failure,
    unstable,
)
from limonite.syntax.tokens import CLOSERS, DOC, IDENT, PUNCT, Group, Token, TokenTree

Attrs = list[ast.Attribute]
Vis = ast.Visibility | None

_UNSTABLE_STARTS = frozenset({"async", "final", "gen", "reuse", "type"})
_ASSOCIATED = (ast.Fn, ast.Const, ast.TypeAlias, ast.MacroItem)
_ALLOWED_ITEMS: dict[ast.ItemContext, tuple[type[ast.Item], ...]] = {
    ast.ItemContext.TRAIT: _ASSOCIATED,
    ast.ItemContext.IMPL: _ASSOCIATED,
    ast.ItemContext.FOREIGN: (ast.Fn, ast.Static, ast.TypeAlias, ast.MacroItem),
}
_FRONTMATTER = re.compile(
    r"(?:#![^\[\n]*\n)?\s*^(?P<fence>---+).*\n(?:(?s:.*?)^(?P<end>(?P=fence))[ \t]*$)?",
    re.MULTILINE,
)


def _skip_frontmatter(cx: ParseContext, file: SourceFile) -> int:
    """Gives the offset at which the code starts."""
    found = _FRONTMATTER.match(file.text)
    if found is None:
        return 0
    fence = Span(file, *found.span("fence"))
    cx.sink.emit(errors.unread(fence, "frontmatter", "frontmatter"))
    if found["end"] is None:
        raise cx.sink.fatal(error(None, fence, "this frontmatter never ends"))
    return found.end()


def _trees_of(cx: ParseContext, file: SourceFile) -> list[TokenTree]:
    start = _skip_frontmatter(cx, file)
    try:
        return lexer.tokenize(file, cx.edition, cx.sink, cx.library, start)
    except UnbalancedError:
        if not cx.sink.allows_guesses:
            raise
    cx.sink.has_guessed = True
    tokens = lexer.tokenize(file, cx.edition, cx.sink, start=start, is_flat=True)
    return paired_by_layout(file, tokens)


def parse_file(cx: ParseContext, file: SourceFile) -> ast.File:
    p = Parser(cx, _trees_of(cx, file), Span(file, 0, len(file.text.rstrip())))
    try:
        attrs = attributes.parse_inner_attributes(p)
        return ast.File(_crate_span(p), attrs, parse_items(p, ast.ItemContext.MODULE))
    except ParseError as fault:
        _report_further_faults(p, fault)
        raise FatalError from None


def _report_further_faults(p: Parser, fault: ParseError) -> None:
    """Reads on for as long as each fault is within braces, which show where its item ends."""
    while True:
        p.cx.sink.emit(fault.diagnostic)
        braces, at = p.previous, fault.diagnostic.span or p.span
        if braces.text != "{" or not braces.span.lo < at.lo < braces.span.hi:
            return
        if p.tok.kind == PUNCT and p.tok.text != "#":
            return
        p.depth, p.lets = 0, None
        try:
            parse_items(p, ast.ItemContext.MODULE)
        except ParseError as later:
            fault = later
        else:
            return


def _crate_span(p: Parser) -> Span:
    """From the first token through the last, which is where a missing `main` is reported."""
    return p.trees[0].span.to(p.trees[-1].span) if p.trees else p.span


def parse_items(p: Parser, context: ast.ItemContext) -> list[ast.Item]:
    items = []
    allowed = _ALLOWED_ITEMS.get(context)
    while p.tok is not END_TOKEN:
        start = p.position
        try:
            item = expect_item(p, context)
        except ParseError as fault:
            item = repairs.repaired(p, start, fault, lambda trial: expect_item(trial, context))
        if allowed is None or type(item) in allowed:
            items.append(item)
        else:
            p.report(item.span, f"this kind of item cannot be in this {context}")
    return items


def expect_item(p: Parser, context: ast.ItemContext = ast.ItemContext.MODULE) -> ast.Item:
    attrs = attributes.parse_outer_attributes(p)
    item = parse_item(p, attrs, context)
    if item is not None:
        return item
    if p.tok.text == "const" and p.peek().text == "{":
        p.refuse(p.tok.span, "const_block_items", "a `const` block as an item")
        span = exprs.parse_primary(p, True).span
        return ast.Const(
            span, attrs, None, Ident("_", span), ast.ErrorTy(span), ast.ErrorExpr(span)
        )
    if p.at_end and p.previous.kind == DOC:
        raise ParseError(
            errors.documents_no_item(p.previous.span, context is ast.ItemContext.MODULE)
        )
    if p.at_end and attrs:
        raise failure(attrs[-1].span, "expected an item after this attribute")
    if not paths.starts_path(p, p.tok) and p.tok.text != "<":
        fault = p.unexpected("an item")
        if attrs:
            fault.diagnostic.span, fault.diagnostic.span_label = attrs[-1].span, "after this"
            fault.diagnostic.label(p.here(), "not an item")
        raise fault
    path = paths.parse_module_path(p)
    fault = p.unexpected("`!`")
    fault.diagnostic.message = f"expected an item, but `{path.segments[0].ident.name}` starts none"
    fault.diagnostic.span_label = "a macro call would have `!` here"
    fault.diagnostic.label(path.span, "not a keyword")
    raise fault


def parse_item(p: Parser, attrs: Attrs, context: ast.ItemContext | None) -> ast.Item | None:
    """The item after `attrs`, if there is one.

    Without a `context` it is among statements, where a macro call is not an item.
    """
    if p.tok.text == "$item":
        inner = p.enter()
        passed = expect_item(inner, context or ast.ItemContext.MODULE)
        passed.attrs[:0] = attrs
        return passed
    first, start = p.position, p.tok.span
    vis = adts.parse_visibility(p)
    if vis is None:
        start = p.tok.span
    is_default = p.tok.text == "default" and p.peek().kind == IDENT and p.peek().text != "as"
    if is_default:
        p.bump()
    item: ast.Item | None = None
    if p.tok.text in _UNSTABLE_STARTS:
        item = _parse_unstable(p, start, attrs, vis, context)
    if item is None and functions.at_function(p):
        item = functions.parse_function(p, start, attrs, vis, context)
    elif item is None and (parse := _BY_FIRST_TOKEN.get(p.tok.text)) is not None:
        item = parse(p, start, attrs, vis)
    if item is None and context is not None and macro_bang_distance(p):
        item = _parse_macro_item(p, start, attrs, vis)
    if item is None and (vis is not None or is_default):
        raise failure(p.since(start), "expected an item after this")
    if is_default:
        if not isinstance(item, ast.Fn | ast.Const | ast.TypeAlias | ast.Impl):
            raise failure(start, "this kind of item cannot be `default`")
        item.is_default = True
    if item is not None and not p.cx.library:
        p.cx.item_trees[item] = p.trees[first : p.position]
    return item


def _parse_unstable(
    p: Parser, start: Span, attrs: Attrs, vis: Vis, context: ast.ItemContext | None
) -> ast.Item | None:
    """Gives a stand-in for the item, or steps over an unstable qualifier, or does nothing."""
    first, second = p.tok.text, p.peek().text
    if first == "reuse" and (paths.starts_path(p, p.peek()) or second in ("<", "impl")):
        if context is not None or p.peek().kind == IDENT:
            raise unstable(p.tok.span, "fn_delegation", "`reuse`")
    elif first == "final" and p.peek().kind == IDENT:
        keyword = p.bump().span
        p.refuse(keyword, "final_associated_functions", "a `final` item")
        if context is not ast.ItemContext.TRAIT or not functions.at_function(p):
            p.report(keyword, "only a function of a trait can be `final`")
    elif (first, second) == ("type", "const"):
        p.refuse(p.bump().span, "mgca_type_const_syntax", "`type const`")
    elif "gen" in (first, second) and first != "type" and p.edition() >= 2024:
        if p.peek(1 if first == "gen" else 2).text == "fn":
            p.eat("async")
            span = p.bump().span
            p.refuse(span, "gen_blocks", "a `gen fn`")
            function = functions.parse_function(p, start, attrs, vis, context)
            function.sig.output = ast.ErrorTy(span)
            return function
    return None


def macro_bang_distance(p: Parser) -> int:
    """How far ahead the `!` is, if a macro's path comes next; else 0."""
    distance = 1 if p.tok.text == "::" else 0
    while True:
        following = p.peek(distance + 1).text
        if following == "!":
            return distance + 1 if paths.starts_path(p, p.peek(distance)) else 0
        if following != "::" or p.peek(distance).kind != IDENT:
            return 0
        distance += 2


def _parse_macro_item(p: Parser, start: Span, attrs: Attrs, vis: Vis) -> ast.Item:
    if vis is not None:
        p.report(vis.span, "a macro call cannot have a visibility")
    call = paths.parse_macro_call(p, paths.parse_module_path(p))
    _end_macro(p, call.args)
    return ast.MacroItem(p.since(start), attrs, None, call)


def _end_macro(p: Parser, group: Group) -> None:
    if group.text != "{" and not p.eat(";"):
        fault = error(None, group.span, "among items, a macro needs braces or else a `;` after it")
        p.cx.sink.emit(fault.fix("add `;` here", group.span.end(), ";"))


def _parse_item_list(p: Parser, attrs: Attrs, context: ast.ItemContext) -> list[ast.Item]:
    inner = p.enter("{")
    attrs += attributes.parse_inner_attributes(inner)
    return parse_items(inner, context)


def _parse_name_or_underscore(p: Parser) -> Ident:
    return Ident("_", p.bump().span) if p.tok.text == "_" else p.ident()


def _parse_qualified(p: Parser, start: Span, attrs: Attrs, vis: Vis) -> ast.Item | None:
    """What starts with `const`, `unsafe`, `safe` or `auto`, and is not a function."""
    distance = 1
    while p.peek(distance).text in ("unsafe", "auto"):
        distance += 1
    keyword = p.peek(distance).text
    if keyword in ("trait", "impl") or (
        keyword in ("static", "extern", "mod") and p.tok.text in ("unsafe", "safe")
    ):
        return _BY_FIRST_TOKEN[keyword](p, start, attrs, vis)
    if p.tok.text == "const" and p.peek().text not in ("{", "$block", "|", "||", "move"):
        return _parse_const(p, start, attrs, vis)
    return None


def _parse_value(p: Parser) -> tuple[ast.Ty, ast.Expr | None]:
    """The `: type = value;` of a constant or static."""
    if p.tok.text in ("=", ";"):
        p.report(p.previous.span.end(), "a constant or static needs its type written")
        ty: ast.Ty = ast.ErrorTy(p.previous.span)
    else:
        p.expect(":")
        ty = types.parse_type(p)
    value = exprs.parse_expr(p) if p.eat("=") else None
    if p.tok.text == "where":
        p.refuse(p.tok.span, "generic_const_items", "a `where` clause on a constant")
        generics.parse_where_clause(p, ast.Generics(p.tok.span, [], []))
    p.expect_semicolon()
    return ty, value


def _parse_const(p: Parser, start: Span, attrs: Attrs, vis: Vis) -> ast.Item:
    p.bump()
    ident = _parse_name_or_underscore(p)
    is_generic = p.tok.text == "<"
    if is_generic:
        p.refuse(generics.parse_generics(p).span, "generic_const_items", "a generic constant")
    ty, value = _parse_value(p)
    if is_generic:
        ty, value = ast.ErrorTy(ty.span), value and ast.ErrorExpr(value.span)
    return ast.Const(p.since(start), attrs, vis, ident, ty, value)


def _parse_static(p: Parser, start: Span, attrs: Attrs, vis: Vis) -> ast.Item | None:
    if p.peek().text in ("|", "||", "move"):
        return None
    safety = functions.parse_safety(p)
    p.expect("static")
    mutable = p.eat("mut")
    ident = p.ident()
    ty, value = _parse_value(p)
    return ast.Static(p.since(start), attrs, vis, ident, ty, value, mutable, safety)


def _parse_type_alias(p: Parser, start: Span, attrs: Attrs, vis: Vis) -> ast.Item:
    p.bump()
    ident = p.ident()
    params = generics.parse_generics(p)
    bounds = generics.parse_bounds(p) if p.eat(":") else []
    generics.parse_where_clause(p, params)
    ty = late_where = None
    if p.eat("="):
        ty = types.parse_type(p)
        if p.tok.text == "where":
            late_where = p.tok.span
        generics.parse_where_clause(p, params)
    p.expect_semicolon()
    span = p.since(start)
    return ast.TypeAlias(span, attrs, vis, ident, params, bounds, ty, late_where=late_where)


def _parse_trait(p: Parser, start: Span, attrs: Attrs, vis: Vis) -> ast.Item:
    is_const, unsafe, is_auto = p.eat("const"), p.eat("unsafe"), p.eat("auto")
    p.expect("trait")
    if is_const:
        p.gate(start, CONST_TRAITS, "a `const trait`")
    if is_auto:
        p.gate(start, "auto_traits", "an `auto trait`")
    ident = p.ident()
    params = generics.parse_generics(p)
    is_alias = p.eat("=")
    bounds = generics.parse_bounds(p) if is_alias or p.eat(":") else []
    generics.parse_where_clause(p, params)
    if is_alias:
        p.gate(start, "trait_alias", "a trait alias")
        p.expect_semicolon()
        if unsafe or is_auto:
            p.report(p.since(start), "a trait alias cannot be `unsafe` or `auto`")
        return ast.TraitAlias(p.since(start), attrs, vis, ident, params, bounds)
    items = _parse_item_list(p, attrs, ast.ItemContext.TRAIT)
    span = p.since(start)
    return ast.Trait(span, attrs, vis, ident, params, bounds, items, unsafe, is_auto, is_const)


def _parse_impl(p: Parser, start: Span, attrs: Attrs, vis: Vis) -> ast.Item:
    is_const, unsafe = p.eat("const"), p.eat("unsafe")
    keyword = p.expect("impl")
    if generics.at_generic_params(p):
        params = generics.parse_generics(p)
    else:
        params = ast.Generics(keyword.span.end(), [], [])
    is_const |= p.eat("const")
    if is_const:
        p.gate(start, CONST_TRAITS, "a `const` impl")
    negative = p.tok.text == "!" and types.can_begin_type(p.peek(), p.cx.edition) and p.eat("!")
    if p.tok.text == "for" and p.peek().text != "<":
        raise failure(p.previous.span.end(), "this impl has no trait before its `for`")
    self_ty = types.parse_type(p)
    trait = None
    if p.eat("for"):
        if type(self_ty) is not ast.PathTy or self_ty.qself is not None:
            raise failure(self_ty.span, "expected a trait, found a type")
        trait, self_ty = self_ty.path, types.parse_type(p)
    generics.parse_where_clause(p, params)
    items = _parse_item_list(p, attrs, ast.ItemContext.IMPL)
    span = p.since(start)
    return ast.Impl(span, attrs, vis, params, trait, self_ty, items, unsafe, negative, is_const)


def _parse_mod(p: Parser, start: Span, attrs: Attrs, vis: Vis) -> ast.Item:
    unsafe = p.eat("unsafe")
    p.expect("mod")
    ident = p.ident()
    inline = p.tok.text == "{"
    if not inline:
        p.expect_semicolon("`{` or `;`")
    items = _parse_item_list(p, attrs, ast.ItemContext.MODULE) if inline else []
    return ast.Mod(p.since(start), attrs, vis, ident, items, inline, unsafe)


def _parse_extern(p: Parser, start: Span, attrs: Attrs, vis: Vis) -> ast.Item:
    if p.peek().text == "crate":
        p.bump()
        p.bump()
        crate = Ident("self", p.bump().span) if p.tok.text == "self" else p.ident()
        if p.tok.text == "-":
            raise failure(p.tok.span, "in a crate's name, each `-` is written `_`")
        ident = _parse_name_or_underscore(p) if p.eat("as") else crate
        p.expect_semicolon()
        return ast.ExternCrate(p.since(start), attrs, vis, crate, ident)
    unsafe = p.eat("unsafe")
    abi = functions.parse_extern(p)
    if abi is None:
        raise p.unexpected("`extern`")
    items = _parse_item_list(p, attrs, ast.ItemContext.FOREIGN)
    return ast.ForeignMod(p.since(start), attrs, vis, abi, items, unsafe)


def _parse_use(p: Parser, start: Span, attrs: Attrs, vis: Vis) -> ast.Item | None:
    if p.peek().text in ("|", "||"):
        return None
    p.bump()
    tree = _parse_use_tree(p)
    p.expect_semicolon()
    return ast.Use(p.since(start), attrs, vis, tree)


def _parse_use_tree(p: Parser) -> ast.UseTree:
    start = p.tok.span
    if (p.peek() if p.tok.text == "::" else p.tok).text in ("*", "{"):
        prefix = ast.Path(start.start(), [], p.eat("::"))
    else:
        prefix = paths.parse_module_path(p)
        if not p.eat("::"):
            rename = _parse_name_or_underscore(p) if p.eat("as") else None
            return ast.UseTree(p.since(start), prefix, rename)
    if p.eat("*"):
        return ast.UseTree(p.since(start), prefix, is_glob=True)
    children = p.enter("{").separated(_parse_use_tree)
    return ast.UseTree(p.since(start), prefix, children=children)


def _parse_macro_rules(p: Parser, start: Span, attrs: Attrs, vis: Vis) -> ast.Item | None:
    if p.peek().text != "!" or p.peek(2).kind != IDENT:
        return None
    if vis is not None:
        p.report(vis.span, "`macro_rules!` takes no visibility; export it with `#[macro_export]`")
    p.bump()
    p.bump()
    ident = p.ident()
    body = _parse_group(p, *CLOSERS)
    _end_macro(p, body)
    return ast.MacroDef(p.since(start), attrs, None, ident, body, True)


def _parse_macro(p: Parser, start: Span, attrs: Attrs, vis: Vis) -> ast.Item:
    p.gate(p.bump().span, "decl_macro", "a `macro` item")
    ident = p.ident()
    body = _parse_group(p, "{", "(")
    if body.text == "(":
        arrow = Token(PUNCT, "=>", body.span.end())
        result = _parse_group(p, "{")
        body = Group("{", p.since(body.span), [body, arrow, result])
    return ast.MacroDef(p.since(start), attrs, vis, ident, body, False)


def _parse_group(p: Parser, *delimiters: str) -> Group:
    group = p.tok
    if type(group) is not Group or group.text not in delimiters:
        raise p.unexpected(" or ".join([f"`{delimiter}`" for delimiter in delimiters]))
    p.bump()
    return group


_BY_FIRST_TOKEN: dict[str, Callable[[Parser, Span, Attrs, Vis], ast.Item | None]] = {
    **dict.fromkeys(("const", "unsafe", "safe", "auto"), _parse_qualified),
    "enum": lambda p, start, attrs, vis: adts.parse_enum(p, start, attrs, vis),
    "struct": lambda p, start, attrs, vis: adts.parse_struct(p, start, attrs, vis),
    "union": lambda p, start, attrs, vis: adts.parse_union(p, start, attrs, vis),
    "extern": _parse_extern,
    "impl": _parse_impl,
    "macro": _parse_macro,
    "macro_rules": _parse_macro_rules,
    "mod": _parse_mod,
    "static": _parse_static,
    "trait": _parse_trait,
    "type": _parse_type_alias,
    "use": _parse_use,
}

# Every token that can start an item other than a macro call.
ITEM_STARTS = _UNSTABLE_STARTS | {*_BY_FIRST_TOKEN, "fn", "default", "pub", "$vis", "$item"}
