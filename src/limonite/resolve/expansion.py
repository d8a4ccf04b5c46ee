"""The fixed point of macro expansion and import resolution.

Invariant: calls are expanded in source order, depth first, but for those whose macro cannot be
named yet. Those wait, and guesses are made only when nothing else can move.
"""

from __future__ import annotations

from typing import Any

from limonite.base.hygiene import ExpansionKeys
from limonite.base.span import Expansion, ExpansionKind, Span, Transparency
from limonite.expand import api as expand
from limonite.expand.api import Macro, Position
from limonite.resolve import errors, imports, macros, walk
from limonite.resolve.collector import Collector, Invocation
from limonite.resolve.names import enclosing_mod
from limonite.resolve.scopes import Origin, Scope
from limonite.syntax import ast
from limonite.syntax.errors import not_unsafe_attribute

_SINGLE_POSITIONS = (Position.EXPR, Position.PAT, Position.TY)


class _TooEarly(Exception):
    """A macro that a call needs cannot be named yet."""


class Expander:
    def __init__(self, collector: Collector, keys: ExpansionKeys, recursion_limit: int) -> None:
        self._collector = collector
        self._resolver = collector.resolver
        self._cx = collector.cx
        self._keys = keys
        self._recursion_limit = recursion_limit
        self._gives_up = False  # a macro that cannot be named now never will be
        self._scope: Scope | None = None  # of the call being expanded
        self._eager_depth = 0  # built-in macros that are waiting for their arguments

    def expand_all(self) -> None:
        """Expands every call that the collector has found."""
        resolver = self._resolver
        waiting = self._take_new()
        while waiting:
            has_advanced = imports.advance(resolver)
            still_waiting = self._round(waiting)
            if not has_advanced and still_waiting == waiting:
                still_waiting = self._break_deadlock(waiting)
            waiting = still_waiting

    def finish(self) -> None:
        """Expands what is left, and settles every name."""
        self.expand_all()
        resolver = self._resolver
        imports.advance(resolver)
        while resolver.open_imports and self._guess_imports():
            imports.advance(resolver)
        imports.settle(resolver)
        macros.check_uses(resolver)
        macros.check_builtin_uses(resolver)
        resolver.block_modules = {
            block: module
            for block, module in resolver.block_modules.items()
            if module.globs or any(module.bindings)
        }

    def _take_new(self) -> list[Invocation]:
        found, self._collector.invocations = self._collector.invocations, []
        return found

    def _round(self, invocations: list[Invocation]) -> list[Invocation]:
        """Expands what it can, with the calls that this uncovers. Gives those that must wait."""
        resolver = self._resolver
        waiting = []
        stack = invocations[::-1]
        while stack:
            invocation = stack.pop()
            known_imports = len(resolver.open_imports)
            if self._try_expand(invocation):
                stack += self._take_new()[::-1]
                if len(resolver.open_imports) > known_imports:
                    imports.advance(resolver, known_imports)
            else:
                waiting.append(invocation)
        return waiting

    def _guess_imports(self) -> bool:
        self._resolver.is_forced = True
        has_advanced = imports.advance(self._resolver)
        self._resolver.is_forced = False
        return has_advanced

    def _break_deadlock(self, waiting: list[Invocation]) -> list[Invocation]:
        """Expands one call whose macro is there unless something still hides it, or else all."""
        resolver = self._resolver
        held_up = {each for each in waiting if macros.waits_for_import(resolver, each.use)}
        resolver.is_forced = True
        try:
            for index, invocation in enumerate(waiting):
                if macros.choose(resolver, invocation.use) and invocation.use.chosen is not None:
                    if invocation in held_up:  # its own output could have fed that import
                        self._cx.emit(errors.undetermined_macro(invocation.use.segments[0]))
                    if self._try_expand(invocation):
                        return [*waiting[:index], *self._take_new(), *waiting[index + 1 :]]
            if self._guess_imports():
                return waiting
            kept = [each for each in waiting if not self._put_after_derive(each)]
            if len(kept) < len(waiting):
                return [*kept, *self._take_new()]
            resolver.is_forced = self._gives_up = True
            for invocation in waiting:
                self._try_expand(invocation)
            return self._take_new()
        finally:
            resolver.is_forced = self._gives_up = False

    def _put_after_derive(self, invocation: Invocation) -> bool:
        """Old code writes a derive's helper attribute before the `derive` that brings it in."""
        attribute, item = invocation.attribute, _item_of(invocation)
        if attribute is None:
            return False
        position = item.attrs.index(attribute)
        derives = [index for index, each in enumerate(item.attrs) if each.name == "derive"]
        if attribute.name == "derive" or not derives or derives[-1] < position:
            return False
        self._cx.emit(errors.early_derive_helper(attribute.name_span, attribute.name))
        item.attrs.insert(derives[-1], item.attrs.pop(position))
        self._collector.resume(invocation, invocation.use.scope.origin)
        _splice(invocation, self._read_items(invocation, [item]))
        self._close(invocation)
        return True

    def _choose(self, use: macros.MacroUse) -> None:
        is_known = macros.choose(self._resolver, use)
        if self._resolver.is_forced and use.chosen is None:
            is_known = False
        if not is_known and not self._gives_up:
            raise _TooEarly

    def _try_expand(self, invocation: Invocation) -> bool:
        try:
            self._choose(invocation.use)
            if invocation.attribute is None:
                self._expand_call(invocation)
            else:
                self._expand_attribute(invocation, invocation.attribute)
        except _TooEarly:
            return False
        self._close(invocation)
        return True

    def _close(self, invocation: Invocation) -> None:
        if invocation.link is not None:
            invocation.link.above = self._collector.textual
            invocation.link.is_open = False
        if invocation.waiting is not None:
            invocation.waiting.unexpanded -= 1

    def _begin(self, macro: Macro, span: Span, parent: Origin | None) -> tuple[Expansion, Origin]:
        depth = 1 if parent is None else parent.depth + 1
        self._check_depth(macro, span, depth)
        expansion = expand.new_expansion(self._cx, macro, self._keys.next(), span)
        expansions = () if parent is None else parent.expansions
        if macro.transparency is Transparency.OPAQUE and not macro.builtin:
            expansions += (expansion,)
        return expansion, Origin(parent, depth, expansions)

    def _check_depth(self, macro: Macro, span: Span, depth: int) -> None:
        if depth > self._recursion_limit:
            diagnostic = errors.recursion_limit(span, macro.name, self._recursion_limit)
            raise self._resolver.db.sink.fatal(diagnostic)

    def _expand_call(self, invocation: Invocation) -> None:
        node: Any = invocation.node
        scope = self._scope = invocation.use.scope
        macro = macros.chosen_macro(self._resolver, invocation.use)
        origin = scope.origin
        output: Any
        if macro is None:
            output = expand.error_fragment(invocation.position, node.span)
        else:
            expansion, origin = self._begin(macro, node.call.span, origin)
            position = invocation.position
            mark = self._cx.db.error_mark()
            output = expand.expand_call(self._cx, macro, node.call, position, expansion, self)
            has_failed = position is Position.ITEMS and self._cx.db.failed_since(mark)
            if has_failed or macro.is_malformed:
                self._resolver.incomplete_modules.add(enclosing_mod(scope.module.def_id))
        self._collector.resume(invocation, origin)
        if invocation.position in _SINGLE_POSITIONS:
            self._replace(invocation, output)
            return
        if invocation.position is Position.STMTS and node.semicolon:
            expand.add_semicolon(output, node.span)
        _splice(invocation, self._read(invocation, output))

    def _replace(self, invocation: Invocation, output: ast.Node) -> None:
        holder = invocation.holder
        if invocation.field:
            setattr(holder, invocation.field, output)
        else:
            holder[holder.index(invocation.node)] = output
        walk.child(self._collector, output, holder, invocation.field)

    def _read(self, invocation: Invocation, output: list[Any]) -> list[Any]:
        if invocation.position is Position.STMTS:
            return walk.statements(self._collector, output, invocation.holder)
        return walk.items(self._collector, output, invocation.holder)

    def _read_items(self, invocation: Invocation, items: list[ast.Item]) -> list[Any]:
        if invocation.position is Position.STMTS:
            return self._read(invocation, [ast.ItemStmt(item.span, item) for item in items])
        return self._read(invocation, items)

    def _expand_attribute(self, invocation: Invocation, attribute: ast.Attribute) -> None:
        item = _item_of(invocation)
        origin = invocation.use.scope.origin
        macro = macros.chosen_macro(self._resolver, invocation.use)
        if macro is not None and attribute.unsafe:
            self._cx.emit(not_unsafe_attribute(attribute))
        if macro is not None and macro.is_derive_attribute:
            self._expand_derives(invocation, attribute, item, macro.builtin == "derive_const")
            return
        items = [item]
        if macro is None or macro.builtin == "define_opaque":
            self._collector.inert_attributes.add(attribute)
        else:
            self._refuse_if_later_helper(invocation, attribute, item)
            item.attrs.remove(attribute)
            expansion, origin = self._begin(macro, attribute.span, origin)
            items = expand.expand_attribute(
                self._cx, macro, attribute, item, expansion, invocation.position
            )
        self._collector.resume(invocation, origin)
        _splice(invocation, self._read_items(invocation, items))

    def _refuse_if_later_helper(
        self, invocation: Invocation, attribute: ast.Attribute, item: ast.Item
    ) -> None:
        """An attribute macro's name could also be that of a helper of a `derive` after it."""
        resolver = self._resolver
        for later in item.attrs:
            if later.name == "derive" and isinstance(item, ast.Struct | ast.Enum | ast.Union):
                for path in expand.derive_paths(self._cx, later, item):
                    use = macros.macro_use(invocation.use.scope, path, ExpansionKind.DERIVE)
                    macros.choose(resolver, use)
                    derive = macros.macro_of(resolver, use.chosen)
                    if derive is not None and attribute.name in derive.helper_attributes:
                        self._cx.emit(
                            errors.ambiguous_helper(invocation.use.segments[0], path.span)
                        )

    def _expand_derives(
        self, invocation: Invocation, attribute: ast.Attribute, item: ast.Item, is_const: bool
    ) -> None:
        resolver, scope = self._resolver, invocation.use.scope
        paths = expand.derive_paths(self._cx, attribute, item)
        uses = [macros.macro_use(scope, path, ExpansionKind.DERIVE) for path in paths]
        for use in uses:
            self._choose(use)
        item.attrs.remove(attribute)
        chosen = [(path, macros.chosen_macro(resolver, use)) for path, use in zip(paths, uses)]
        derives = [(path, macro) for path, macro in chosen if macro is not None]
        if any(macro.builtin == "Copy" for _, macro in derives):
            self._collector.copy_items.add(item)
        with_copy = item in self._collector.copy_items
        impls = []
        for path, macro in derives:
            expansion, _ = self._begin(macro, path.span, scope.origin)
            impls += expand.expand_derive(self._cx, macro, item, expansion, is_const, with_copy)
        self._collector.resume(invocation, scope.origin)
        for _, macro in derives:
            self._collector.helpers += macro.helper_attributes
        _splice(invocation, self._read_items(invocation, [item, *impls]))

    # What built-in macros may ask (`expand.api.Host`).

    def expand_eagerly(self, call: ast.MacroCall) -> ast.Expr:
        assert self._scope is not None
        use = macros.macro_use(self._scope, call.path, ExpansionKind.BANG)
        self._choose(use)
        macro = macros.chosen_macro(self._resolver, use)
        if macro is None:
            return ast.ErrorExpr(call.span)
        self._check_depth(macro, call.span, _call_depth(call.span) + self._eager_depth + 1)
        expansion = expand.new_expansion(self._cx, macro, self._keys.next(), call.span)
        self._eager_depth += 1
        try:
            output: Any = expand.expand_call(self._cx, macro, call, Position.EXPR, expansion, self)
        finally:
            self._eager_depth -= 1
        expression: ast.Expr = output
        return expression

    def module_path(self) -> str:
        assert self._scope is not None
        module = enclosing_mod(self._scope.module.def_id)
        names = [module.name]
        while module.parent is not None:
            module = enclosing_mod(module.parent)
            names.append(module.name)
        return "::".join(reversed(names))


def _item_of(invocation: Invocation) -> Any:
    node = invocation.node
    return node.item if isinstance(node, ast.ItemStmt) else node


def _splice(invocation: Invocation, nodes: list[Any]) -> None:
    index = invocation.holder.index(invocation.node)
    invocation.holder[index : index + 1] = nodes


def _call_depth(span: Span) -> int:
    depth = 0
    while span.ctxt.expansion is not None:
        span = span.ctxt.expansion.call_site
        depth += 1
    return depth
