"""Installs the providers of layouts and constants."""

import limonite.interp.type_consts
import limonite.ty.layout.compute
import limonite.ty.layout.discriminants  # noqa: F401
