"""A Python function as a tool: its schema, and its arguments to and from JSON."""

import functools
import inspect
import json
from collections.abc import Callable, Mapping, Sequence
from decimal import Decimal
from typing import Annotated, Any, get_type_hints

from pydantic import ConfigDict, Field, PydanticUserError, TypeAdapter, ValidationError, create_model
from pydantic_core import PydanticSerializationError, to_json, to_jsonable_python

from ._checks import problems
from ._component import record
from .tool import Effect, Role

# The model names a call's item by this argument, which no tool ever sees.
_LEDGER_ROW = "ledger_row"


class Tool:
    def __init__(
        self,
        function: Callable[..., Any],
        name: str,
        description: str,
        effect: Effect,
        free: Sequence[str],
        roles: Mapping[str, Role],
    ) -> None:
        self.name, self.effect, self.roles = name, effect, dict(roles)
        self._function, self._description, self._free = function, description, list(free)
        self._signature = inspect.signature(function)
        self._check_declaration()
        hints = get_type_hints(
            function if inspect.isroutine(function) else type(function).__call__, include_extras=True
        )
        # Fields go by aliases, since a model class keeps names such as `json` and `copy` for itself.
        fields: dict[str, Any] = {}
        for at, parameter in enumerate(self._signature.parameters.values()):
            hint = hints.get(parameter.name, parameter.annotation)
            hint = Any if hint is parameter.empty else hint
            try:
                TypeAdapter(hint).json_schema()
            except PydanticUserError:
                raise TypeError(f"{name}: {parameter.name}: a model cannot write a {hint} in JSON") from None
            default = ... if parameter.default is parameter.empty else parameter.default
            fields[f"field_{at}"] = (Annotated[hint, Field(alias=parameter.name)], default)
        self._model = create_model("Arguments", __config__=ConfigDict(extra="forbid"), **fields)

    def for_component(self) -> object:
        schema = self._model.model_json_schema()
        # An approval names this definition, so it holds nothing that only repeats a name.
        for part in (schema, *schema["properties"].values()):
            part.pop("title", None)
        return record(
            name=self.name,
            description=self._description,
            effect=self.effect,
            parameters=json.dumps(schema),
            free=self._free,
            roles=list(self.roles.items()),
        )

    def write(self, args: tuple[object, ...], kwargs: dict[str, object]) -> str:
        """The arguments of a direct call as a model would write them. Raises `TypeError` for a wrong one."""
        members = []
        for name, value in self._signature.bind(*args, **kwargs).arguments.items():
            try:
                # As text, which is pydantic's choice, an amount would be within no range.
                written = str(value) if isinstance(value, Decimal) else to_json(value).decode()
            except PydanticSerializationError as error:
                raise TypeError(f"{self.name}: {name}: {error}") from None
            members.append(f"{json.dumps(name)}: {written}")
        arguments = "{" + ", ".join(members) + "}"
        self.bind(arguments)
        return arguments

    def role_defaults(self) -> dict[str, Any]:
        """A path, address or command is judged even when the function itself supplies it."""
        fields = self._model.model_fields.values()
        given = [field for field in fields if field.alias in self.roles and not field.is_required()]
        return {str(field.alias): to_jsonable_python(field.get_default(call_default_factory=True)) for field in given}

    def bind(self, arguments: str) -> Callable[[], Any]:
        """The call, ready to be made. Nothing is coerced, so the function gets the values that the gate judged."""
        try:
            values = self._model.model_validate_json(arguments, strict=True)
        except ValidationError as error:
            raise TypeError(f"{self.name}: {problems(error)}") from None
        named = {name: getattr(values, f"field_{at}") for at, name in enumerate(self._signature.parameters)}
        return functools.partial(self._function, **named)

    def _check_declaration(self) -> None:
        parameters = self._signature.parameters
        if inspect.isgeneratorfunction(self._function) or inspect.isasyncgenfunction(self._function):
            raise TypeError(f"{self.name}: a generator would act after its call has ended; return a list instead")
        for name, parameter in parameters.items():
            if parameter.kind not in (parameter.POSITIONAL_OR_KEYWORD, parameter.KEYWORD_ONLY):
                raise TypeError(f"{self.name}: {name}: each argument of a tool must be one that can be passed by name")
            if name == _LEDGER_ROW:
                raise ValueError(f"{self.name}: {name}: Countersign uses this name itself; choose another")
        for option, names in (("free", self._free), ("roles", self.roles)):
            for name in names:
                if name not in parameters:
                    raise ValueError(f"{option}: {self.name} has no argument {name!r}; it has {', '.join(parameters)}")
        for name in self.roles.keys() & self._free:
            raise ValueError(f"free: {name!r} has a role in {self.name}, so it cannot be free")
