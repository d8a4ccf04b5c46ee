"""Installs the providers of layouts and constants."""

import limonite.interp.consts.evaluation
import limonite.interp.consts.type_consts
import limonite.interp.vtables
import limonite.ty.layout.compute
import limonite.ty.layout.discriminants  # noqa: F401
