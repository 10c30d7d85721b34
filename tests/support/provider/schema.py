"""Checks JSON against the SDKs' own parameter types, so that the server knows the fields that the services know."""

import typing
from collections import abc
from functools import cache
from types import NoneType, UnionType

import typing_extensions


def mismatch(value, kind, path):
    """The first way in which `value` is not a `kind`, or None."""
    origin, arguments = typing.get_origin(kind), typing.get_args(kind)
    if origin in (typing.Required, typing.NotRequired, typing.Annotated):
        return mismatch(value, arguments[0], path)
    if origin in (typing.Union, UnionType):
        return _union_mismatch(value, arguments, path)
    if typing_extensions.is_typeddict(kind):
        return _object_mismatch(value, kind, path)
    if origin in (typing.Literal, typing_extensions.Literal):
        fits = value in arguments
    elif origin in (dict, abc.Mapping):
        fits = isinstance(value, dict)
    elif origin is not None:
        if isinstance(value, list):
            faults = (mismatch(item, arguments[0], f"{path}.{index}") for index, item in enumerate(value))
            return next(filter(None, faults), None)
        fits = False
    elif kind is float:
        fits = type(value) in (int, float)
    else:
        # What is left includes the SDKs' response classes, which are no part of the wire format.
        fits = kind in (object, typing.Any) or (kind in (str, int, bool, NoneType) and type(value) is kind)
    return None if fits else f"{path}: Input has the wrong type or value"


def _union_mismatch(value, options, path):
    faults = []
    for option in options:
        if (fault := mismatch(value, option, path)) is None:
            return None
        faults.append(fault)
    # The option that got furthest explains best.
    return max(faults, key=lambda fault: (fault.partition(":")[0].count("."), "Extra" in fault))


def _object_mismatch(value, kind, path):
    if not isinstance(value, dict):
        return f"{path}: Input should be an object"
    fields = fields_of(kind)
    for tag in ("type", "role"):
        if tag in value and tag in fields and mismatch(value[tag], fields[tag], path):
            return f"{path}: Input has an unexpected {tag}"
    for name, inner in value.items():
        if name not in fields:
            return f"{path}.{name}: Extra inputs are not permitted"
        if fault := mismatch(inner, fields[name], f"{path}.{name}"):
            return fault
    required = (name for name, inner in fields.items() if typing.get_origin(inner) is typing.Required)
    return next((f"{path}.{name}: Field required" for name in required if name not in value), None)


@cache
def fields_of(kind):
    return typing_extensions.get_type_hints(kind, include_extras=True)
