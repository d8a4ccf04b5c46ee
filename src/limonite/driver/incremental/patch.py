"""A patch build: checking only the function bodies that differ from the crate's snapshot.

The rest of the crate is not even parsed. Its items are decoded when they are asked for, and its
warnings are said again.

Invariant: a patch build says and makes what a whole one would. Where that is in any doubt it raises
`Unpatchable`, having said nothing.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress

from limonite.base.diagnostics import FatalError, Level
from limonite.base.ids import CrateId, DefId, crate_name, def_id
from limonite.base.span import Span
from limonite.crates.api import crate_info
from limonite.crates.archive import encoded_answers, loaded_crates, moved_sources, row_name
from limonite.crates.search import CrateError, find_crate
from limonite.driver.analysis import analyse
from limonite.driver.incremental.checks import EarlierChecks
from limonite.driver.incremental.edits import Edits, Unpatchable
from limonite.driver.incremental.inputs import circumstances, read_again
from limonite.driver.incremental.patched_stamps import PatchedStamps
from limonite.driver.incremental.recalling import Recollection
from limonite.driver.incremental.snapshot import CRATE_USE, Snapshot, place_name
from limonite.driver.incremental.taking import stays_in_body
from limonite.driver.job import Job
from limonite.driver.statistics import Statistics, timed
from limonite.expand.files import Inputs
from limonite.expand.procedural.call import calls_made, would_repeat
from limonite.hir import nodes as hir
from limonite.hir import queries as hir_queries
from limonite.hir.lower.bodies import feed_body
from limonite.hir.lower.context import Run
from limonite.hir.lower.crate import marked_among, parents_first
from limonite.hir.lower.lazy import lower_alone
from limonite.lint import passes
from limonite.lint.attributes import read_levels_within
from limonite.lint.check import holding_lints, lints_looked_for, run_early_lints, run_late_lints
from limonite.lint.parts import Part, Use
from limonite.lint.sink import ANALYSIS, EXPECTATIONS, SYNTAX, LintSink
from limonite.query import Db, feed
from limonite.query.fingerprint import Unmovable
from limonite.resolve.alone import expand_alone
from limonite.resolve.api import ExpandedCrate, module_of
from limonite.resolve.attributes.check import check_attributes
from limonite.syntax import ast
from limonite.syntax.parser import ParseContext, ParseError, Parser, parse_block
from limonite.syntax.validate import validate_crate
from limonite.syntax.visit import lineage


def find_patch(
    db: Db, sink: LintSink, job: Job, externs: dict[str, CrateId], snapshot: Snapshot
) -> Patch:
    """If this raises `Unpatchable`, `db` can still go on to read the whole crate."""
    _require(snapshot.circumstances == circumstances(sink.levels), "the lints' flags have changed")
    is_same = externs == snapshot.externs and _digests(db).items() <= snapshot.dependencies.items()
    _require(is_same, "a dependency has changed")
    reads = read_again(snapshot.reads, job)
    if reads is None:
        raise Unpatchable("a file or a variable that it reads has changed")
    edits = Edits(snapshot, reads.sources, db.options.edition)
    _load_named_crates(db, snapshot)
    inputs = db.state(Inputs)
    inputs.other_files, inputs.variables = reads.other_files, dict(reads.variables)
    for file in reads.sources:
        inputs.add(file)
    return Patch(db, sink, snapshot, edits)


def _require(condition: object, otherwise: str) -> None:
    if not condition:
        raise Unpatchable(otherwise)


def _digests(db: Db) -> dict[CrateId, bytes]:
    return {crate: each.digest for crate, each in db.state(loaded_crates).items()}


def _load_named_crates(db: Db, snapshot: Snapshot) -> None:
    """Those that an `extern crate` finds without any `--extern`. Their own come along."""
    with suppress(CrateError):
        for crate in reversed(snapshot.dependencies):
            if crate not in db.compiled_crates:
                find_crate(db, crate_name(crate), None)
    _require(_digests(db) == snapshot.dependencies, "a dependency has changed")


class Patch:
    def __init__(self, db: Db, sink: LintSink, snapshot: Snapshot, edits: Edits) -> None:
        self._db = db
        self._sink = sink
        self._snapshot = snapshot
        self._edits = edits
        self._earlier = Recollection(db, snapshot, edits)
        self._recalled = self._earlier.journal()
        order = {key: index for index, key in enumerate(snapshot.stamps.items)}
        self._bodies = sorted(edits.bodies, key=lambda edit: order[edit.function.key])
        self._kept = self._earlier.stamps()
        self._items: dict[DefId, list[DefId]] = {}  # those in each new body
        self._syntax: list[ast.Node] = []

    def check(self) -> PatchedStamps:
        """Failure shows as `sink.error_count`."""
        db = self._db
        try:
            with self._sink.on_trial(), holding_lints(db):
                with timed(db, "expansion and lowering"), self._saying_again(SYNTAX):
                    expanded = self._lower()
                # The crates that it names decide which impls it sees.
                self._require_same_uses(expanded.resolver.crate_uses, of_crates=True)
                part = self._part()
                with timed(db, "lints of syntax"):
                    lints = run_early_lints(db, expanded, part)
                assert lints is not None
                with self._saying_again(ANALYSIS):
                    analyse(db, EarlierChecks(db), is_unobserved=True, part=part.items)
                if not self._sink.error_count:
                    with timed(db, "lints"):
                        run_late_lints(lints, set())
                    self._require_same_uses(lints.uses, of_crates=False)
                self._require_warnings_in_bodies()
                stamps = PatchedStamps(db, self._kept, self._edits.files, self._items)
        except (FatalError, ParseError, Unmovable):
            raise Unpatchable("a body cannot be checked alone") from None
        self._count_reuse()
        if db.options.makes_crate_file:
            rows = self._earlier.rows()
            del rows[row_name(hir_queries.crate_items.__name__, db.local_crate)]
            db.state(encoded_answers).update(rows)
            db.state(moved_sources).update(self._earlier.moved)
        return stamps

    @contextmanager
    def _saying_again(self, stage: str) -> Iterator[None]:
        """For a stage whose order is not that of the source, so that two sets cannot be merged."""
        yield
        recalled = self._recalled.get(stage, [])
        _require(not (recalled and self._sink.journal[stage]), "its diagnostics are interleaved")
        for diagnostic in recalled:
            self._sink.emit(diagnostic)

    def _lower(self) -> ExpandedCrate:
        """An error here is left to a whole build, which knows more to help with."""
        db, decode = self._db, self._earlier.decode
        info, parsing = crate_info(db, db.local_crate), ParseContext(db.sink, db.options.edition)
        bodies, patterns = {}, {}
        for edit in self._bodies:
            owner = edit.function.def_id
            place, patterns[owner] = decode(self._snapshot.places[owner.key])
            bodies[owner] = place, parse_block(Parser(parsing, [edit.body], edit.body.span))
        expanded = expand_alone(db, decode(self._snapshot.surroundings), parsing, bodies)
        resolver, blocks = expanded.resolver, [block for _, block in bodies.values()]
        is_private = all(map(stays_in_body, resolver.definitions))
        _require(is_private, "a body defines an impl or the like")
        self._earlier.restore_levels(self._sink.levels)
        read_levels_within(self._sink, blocks, resolver.preludes.tools, info.features)
        new_lints = set(lints_looked_for(db).split()).difference(self._snapshot.lints.split())
        _require(not new_lints, "a lint is on in a body that was off everywhere")
        nodes = {node: parent for block in blocks for node, parent in lineage(block).items()}
        validate_crate(nodes, info.edition, db.sink, info.features)
        check_attributes(db, nodes)
        lang_items = hir_queries.lang_items(db)
        for owner, (place, block) in bodies.items():
            run = Run(resolver, dict(lang_items))
            function = hir_queries.item_as(db, owner, hir.FnItem)
            module = module_of(resolver, place.module)
            feed_body(run, lower_alone(run, module, function, patterns[owner], block))
            is_summarised = marked_among(run.items) or run.opaque_definers
            _require(not is_summarised and run.lang_items == lang_items, "a body defines a symbol")
            self._items[owner] = list(parents_first(run.items))
            self._syntax += [*patterns[owner], block]
        _require(not db.sink.error_count, "a body has an error in its syntax or its names")
        self._require_same_macro_answers()
        self._list_items()
        return expanded

    def _require_same_macro_answers(self) -> None:
        db, others = self._db, self._earlier.macro_calls()
        for crate in dict.fromkeys([*others, *calls_made(db)]):
            is_same = would_repeat(db, crate, others.get(crate, []))
            _require(is_same, "a procedural macro gives another answer")

    def _list_items(self) -> None:
        db, kept = self._db, map(def_id, self._kept.items)
        listed = [each for item in kept for each in (item, *self._items.get(item, ()))]
        feed(db, hir_queries.crate_items, db.local_crate, tuple(listed))

    def _part(self) -> Part:
        functions = [edit.function for edit in self._bodies]
        sources = zip(self._snapshot.sources, self._edits.files)
        return Part(
            functions=list(self._items),
            items=[each for owner, items in self._items.items() for each in (owner, *items)],
            syntax=self._syntax,
            files=[moved.file for source, moved in sources if source.holds_modules],
            live=[each.def_id for each in functions if each.key in self._snapshot.uses],
            scanned=[each.def_id for each in functions if each.is_scanned],
            recalled=self._recalled,
        )

    def _require_same_uses(self, found: Sequence[Use], of_crates: bool) -> None:
        """Nothing may have come into use, or gone out of it."""
        numbers = {moved.file: number for number, moved in enumerate(self._edits.files)}

        def name(span: Span) -> str | None:
            if (number := numbers.get(span.file)) is None:
                return None
            return place_name(number, self._edits.files[number].earlier(span.lo), span)

        uses = self._edits.outline.named_uses(found, name)
        for _, used in uses:
            _require(used in self._snapshot.uses, f"a body is the first to use {used}")
        made = {(user.key, used) for user, used in uses if user is not None}
        for edit in self._bodies:
            for used in edit.function.vouches_for:
                if used.startswith(CRATE_USE) == of_crates:
                    _require((edit.function.key, used) in made, f"a body no longer uses {used}")

    def _require_warnings_in_bodies(self) -> None:
        """One elsewhere may only be an effect of seeing so little of the crate."""
        for stage, said in self._sink.journal.items():
            if stage not in (*passes.BY_TEXT, EXPECTATIONS):
                known = {each.identity for each in self._recalled.get(stage, ())}
                for each in said:
                    is_new = each.level is not Level.ERROR and each.identity not in known
                    is_inside = self._edits.outline.holder(each) is not None
                    _require(is_inside or not is_new, "a new warning is outside the bodies")

    def _count_reuse(self) -> None:
        statistics = self._db.state(Statistics)
        statistics.functions_patched, saved = len(self._items), self._kept.items
        statistics.signatures = {def_id(key): True for key in saved} | statistics.signatures
        reused = {def_id(key): True for key, stamp in saved.items() if stamp.body}
        statistics.bodies = reused | statistics.bodies
