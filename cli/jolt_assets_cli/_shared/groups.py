"""Lets a command take several options as one argument, which typer has no way to do."""

import inspect
from collections.abc import Callable
from typing import Annotated, Any, NamedTuple, get_args, get_origin, get_type_hints


class Group(NamedTuple):
    """Marks a class whose fields are options, as in `Annotated[Settings, Group()]`."""

    without: tuple[str, ...] = ()
    """The fields that the command does not offer, here or in a group within. They keep their defaults."""


def flattened(function: Callable[..., Any], without: tuple[str, ...] = ()) -> Callable[..., Any]:
    """Return the function as typer needs it: with the fields of each group as parameters of its own."""
    hints = get_type_hints(function, include_extras=True)
    parameters: list[inspect.Parameter] = []
    builders = {}
    for name, parameter in inspect.signature(function).parameters.items():
        if name in without:
            continue
        hint = hints[name]
        if get_origin(hint) is Annotated and isinstance(group := get_args(hint)[1], Group):
            builders[name] = flattened(get_args(hint)[0], (*without, *group.without))
            parameters += inspect.signature(builders[name]).parameters.values()
        else:
            parameters.append(parameter.replace(kind=parameter.KEYWORD_ONLY, annotation=hint))

    def call(**values: Any) -> Any:
        for name, build in builders.items():
            values[name] = build(**{field: values.pop(field) for field in build.__annotations__})
        return function(**values)

    call.__doc__ = function.__doc__
    call.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    call.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    return call
