"""The attributes at a crate's root that steer its expansion."""

from msgspec import Struct

from limonite.base.limits import DEFAULT_RECURSION_LIMIT
from limonite.expand.api import ExpandContext
from limonite.resolve import errors
from limonite.resolve.attributes.forms import is_limit, text_of
from limonite.resolve.features import Standing, standing_of
from limonite.syntax import ast
from limonite.syntax.parser import ParseError, parse_meta


class CrateSettings(Struct):
    features: frozenset[str] = frozenset()
    tools: set[str] = set()
    recursion_limit: int = DEFAULT_RECURSION_LIMIT


def read(cx: ExpandContext, attrs: list[ast.Attribute]) -> CrateSettings:
    settings = CrateSettings()
    for attribute in attrs:
        if attribute.name not in ("feature", "recursion_limit", "register_tool"):
            continue
        try:
            meta = parse_meta(cx.parse, attribute)
        except ParseError:
            continue  # `attributes.check` reports it
        if attribute.name == "feature":
            settings.features |= _features(cx, attribute, meta, settings.features)
        elif attribute.name == "register_tool":
            settings.tools.update(entry.name for entry in meta.items or ())
        elif is_limit(limit := text_of(meta) or ""):
            settings.recursion_limit = int(limit)
    return settings


def _features(
    cx: ExpandContext, attribute: ast.Attribute, meta: ast.MetaItem, earlier: frozenset[str]
) -> set[str]:
    if meta.items and not cx.library and not cx.db.options.unstable_features:
        cx.emit(errors.features_on_stable(attribute.span))
    names = set()
    for entry in meta.items or ():
        if not entry.name or entry.value is not None or entry.items is not None:
            cx.emit(errors.malformed_feature(entry.span))
            continue
        if not cx.library:
            _check_feature(cx, entry, entry.name in earlier or entry.name in names)
        names.add(entry.name)
    return names


def _check_feature(cx: ExpandContext, entry: ast.MetaItem, is_repeated: bool) -> None:
    standing = standing_of(entry.name)
    cx.emit(errors.feature_enabled(entry))
    if standing is None:
        cx.emit(errors.unknown_feature(entry))
    elif standing is Standing.REMOVED:
        cx.emit(errors.removed_feature(entry))
    elif is_repeated:
        cx.emit(errors.repeated_feature(entry))
    elif standing is not Standing.UNSTABLE:
        cx.emit(errors.doubtful_feature(entry, standing))
