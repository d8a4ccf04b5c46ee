"""The attributes that speak to the linker, as they may be written for this target."""

from limonite.base.diagnostics import Diagnostic, error
from limonite.resolve.attributes import errors
from limonite.resolve.attributes.forms import number_of, text_of
from limonite.resolve.attributes.targets import Subject
from limonite.syntax.ast import Attribute, ForeignMod, MetaItem
from limonite.syntax.errors import unread

_USAGE = '(name = "library")'
_KEYS = ("cfg", "import_name_type", "kind", "modifiers", "name", "wasm_import_module")
_KINDS = ("dylib", "static", "framework", "raw-dylib", "link-arg")
# Each with the kind of library that it is for, if it is not for all.
_MODIFIERS = {"bundle": "static", "whole-archive": "static", "as-needed": "dylib", "verbatim": None}
_LARGEST_ORDINAL = 0xFFFF


def check_link(subject: Subject, meta: MetaItem) -> None:
    given = {item.name: item for item in meta.items or ()}
    if text_of(meta) == "dl":  # once common, and so only a lint
        subject.db.emit(errors.malformed(meta, _USAGE, "ill_formed_attribute_input"))
    elif fault := _fault_of_form(meta) or _fault_of_meaning(subject, meta, given):
        subject.db.emit(fault)
    elif "cfg" in given:
        subject.require("link_cfg", given["cfg"].span, "`#[link(cfg(..))]`")
    elif "kind" in given and text_of(given["kind"]) == "link-arg":
        subject.require("link_arg_attribute", given["kind"].span, "the link kind `link-arg`")
    elif "modifiers" in given and "as-needed" in (text_of(given["modifiers"]) or ""):
        feature = "native_link_modifiers_as_needed"
        subject.require(feature, given["modifiers"].span, "the modifier `as-needed`")


def check_link_name(subject: Subject, meta: MetaItem) -> None:
    if isinstance(subject.parent, ForeignMod) and (text_of(meta) or "").startswith("llvm."):
        subject.require("link_llvm_intrinsics", subject.node.span, "linking to LLVM's intrinsics")


def check_used(subject: Subject, meta: MetaItem) -> None:
    if meta.items:
        subject.require("used_with_arg", meta.span, f"`#[used({meta.items[0].name})]`")


def _fault_of_form(meta: MetaItem) -> Diagnostic | None:
    if meta.items is None:
        return errors.malformed(meta, _USAGE)
    seen = set()
    for item in meta.items:
        if item.name in seen:
            return errors.repeated_key(meta, _USAGE)
        seen.add(item.name)
        if item.name == "cfg":
            if item.items is None or len(item.items) != 1:
                return errors.not_one_argument(meta, _USAGE, item.items)
        elif item.name not in _KEYS or text_of(item) is None:
            return errors.malformed(meta, _USAGE)
        elif item.name == "kind" and text_of(item) not in _KINDS:
            return errors.malformed(meta, '(name = "library", kind = "static")')
    return None


def _fault_of_meaning(
    subject: Subject, meta: MetaItem, given: dict[str, MetaItem]
) -> Diagnostic | None:
    kind = text_of(given["kind"]) if "kind" in given else None
    if kind == "raw-dylib" and subject.db.options.unstable_features:
        return unread(given["kind"].span, "raw_dylib_elf", "the link kind `raw-dylib`")
    if kind in ("framework", "raw-dylib"):
        return errors.kind_of_other_target(given["kind"].span, kind)
    if "import_name_type" in given:
        return error(None, given["import_name_type"].span, "this is only for 32-bit Windows")
    if "modifiers" in given and (fault := _fault_of_modifiers(meta, given["modifiers"], kind)):
        return fault
    if "wasm_import_module" in given:
        if len(given) > 1:
            return error(None, given["wasm_import_module"].span, "this must be the only argument")
    elif "name" not in given:
        return errors.unnamed_library(meta.span)
    elif not text_of(given["name"]):
        return errors.empty_library_name(given["name"].span)
    return None


def _fault_of_modifiers(meta: MetaItem, entry: MetaItem, kind: str | None) -> Diagnostic | None:
    seen = set()
    for modifier in (text_of(entry) or "").split(","):
        name = modifier[1:]
        if not modifier.startswith(("+", "-")):
            return error(None, entry.span, "each linking modifier starts with `+` or `-`")
        if name not in _MODIFIERS:
            return errors.malformed(meta, '(name = "library", modifiers = "+verbatim")')
        if _MODIFIERS[name] not in (None, kind):
            return error(None, entry.span, f"`{name}` is only for a `{_MODIFIERS[name]}` library")
        if name in seen:
            return error(None, entry.span, f"the modifier `{name}` is given twice")
        seen.add(name)
    return None


def check_ordinal(subject: Subject, meta: MetaItem) -> None:
    if meta.items is not None and len(meta.items) != 1:
        subject.db.emit(errors.not_one_argument(meta, "(number)", meta.items))
    elif meta.items is None or (ordinal := number_of(meta.items[0])) is None:
        subject.db.emit(errors.malformed(meta, "(number)"))
    elif ordinal > _LARGEST_ORDINAL:
        subject.report(meta.span, f"an ordinal can be {_LARGEST_ORDINAL} at most")
    elif subject.attribute("link_name") is not None:
        subject.report(meta.span, "`#[link_ordinal]` cannot be used with `#[link_name]`")
    elif any(_is_not_raw(each) for each in getattr(subject.parent, "attrs", ())):
        subject.report(meta.span, "`#[link_ordinal]` is only for a `raw-dylib` library")


def _is_not_raw(attribute: Attribute) -> bool:
    return attribute.name == "link" and "raw-dylib" not in attribute.span.snippet()
