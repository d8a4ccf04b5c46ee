"""Calling a declarative macro: the first rule that matches is transcribed.

Invariant: each side of a rule is compiled at most once in a compilation, and only when reached.
"""

from collections.abc import Container

from limonite.base.span import ROOT, Expansion
from limonite.expand.context import ExpandContext, ExpansionError
from limonite.expand.macros import Macro
from limonite.expand.rules import errors
from limonite.expand.rules.automaton import Automaton
from limonite.expand.rules.definition import Rule
from limonite.expand.rules.elements import read_elements
from limonite.expand.rules.matcher import Bindings, Mismatch, match, without_doc_comments
from limonite.expand.rules.transcriber import Step, Transcription, plan
from limonite.query import Db
from limonite.syntax import ast
from limonite.syntax.parser import contents_end
from limonite.syntax.tokens import Group


class _Compiled:
    def __init__(self, db: Db) -> None:
        self.matchers: dict[Rule, Automaton] = {}
        self.transcribers: dict[Rule, list[Step]] = {}


def matched_rules(db: Db) -> Container[Rule]:
    return db.state(_Compiled).transcribers


def apply_rules(
    cx: ExpandContext, macro: Macro, call: ast.MacroCall, expansion: Expansion
) -> Group:
    """The output, inside the transcriber's delimiters."""
    compiled = cx.db.state(_Compiled)
    args = call.args
    if args.span.ctxt is ROOT and not cx.library:
        args = without_doc_comments(args)
    mismatches = []
    for rule in macro.rules:
        automaton = compiled.matchers.get(rule)
        if automaton is None:
            elements = read_elements(rule.matcher.trees, macro.edition, is_matcher=True)
            automaton = compiled.matchers[rule] = Automaton(elements)
        result = _try_rule(cx, automaton, args)
        if isinstance(result, Mismatch):
            mismatches.append(result)
            continue
        body = rule.transcriber
        steps = compiled.transcribers.get(rule)
        if steps is None:
            elements = read_elements(body.trees, macro.edition, is_matcher=False)
            steps = compiled.transcribers[rule] = plan(elements, automaton.variables, {})
        transcription = Transcription(cx.db.shared, expansion, macro.transparency, result)
        return Group(body.text, transcription.mark(body.span), transcription.write(steps, []))
    if not mismatches:
        raise ExpansionError(None)  # the definition had errors
    furthest = max(mismatches, key=Mismatch.progress)
    if furthest.tree is not None:
        fault = errors.no_rule_expects(furthest.tree, macro.name)
    elif furthest.group is args:
        fault = errors.unexpected_end(contents_end(args), macro.name)
    else:
        fault = errors.unexpected_end(furthest.group.span.last_character(), macro.name)
    closest = macro.rules[mismatches.index(furthest)].matcher
    advice = f"the closest rule expects {' or '.join(furthest.expected())}"
    raise ExpansionError(fault.note(advice, closest.span))


def _try_rule(cx: ExpandContext, automaton: Automaton, args: Group) -> Bindings | Mismatch:
    """Unstable syntax counts only if the rule matches, since a later one may read it otherwise."""
    parse = cx.parse
    gated_before = len(parse.gated)
    parse.held_refusals.append([])
    try:
        result = match(cx, automaton, args)
        if isinstance(result, Mismatch):
            del parse.gated[gated_before:]
            parse.held_refusals[-1].clear()
        return result
    finally:
        for refusal in parse.held_refusals.pop():
            parse.sink.emit(refusal)
