"""One agent."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import Any

from ._native import ffi, lib
from .errors import EthoError, StateError, check, text_of
from .messages import encode_event, starting_values
from .names import listed
from .values import Encoder, Reference, bits_of, decode, whole


class Agent(Reference):
    """An agent of a world, or the world itself. Its variables are `agent["fuel"]`, or `agent["Tank.fuel"]`.

    Ids are never reused, so after the agent is destroyed all but `id` and `alive` raise GoneError.
    """

    __slots__ = ()

    @property
    def id(self) -> int:
        return self._id

    @property
    def alive(self) -> bool:
        with self._session.idle():
            return bool(lib.etho_alive(self._session.world, self._handle))

    @property
    def kind(self) -> str:
        with self._session.idle():
            return text_of(lib.etho_kind_name(self._session.world, (self._kind(),)))

    @property
    def behaviours(self) -> list[str]:
        """Those that are attached now."""
        with self._session.idle():
            self._kind()
            world = self._session.world
            attached = listed("etho_behaviour", lib.etho_agent_behaviours, world, self._handle)
            return [text_of(lib.etho_behaviour_name(world, each)) for each in attached]

    def keys(self) -> list[str]:
        """The names of the variables of its kind, so that `dict(agent)` has their values."""
        with self._session.idle():
            return list(self._session.names.variables(self._session, self._kind()))

    def __iter__(self) -> Iterator[str]:
        return iter(self.keys())

    def __getitem__(self, name: str) -> Any:
        session, value = self._session, ffi.new("etho_value *")
        with session.idle():
            session.call(lib.etho_get, self._handle, session.names.slot(session, self._kind(), name).handle, value)
            return decode(session, value)

    def __setitem__(self, name: str, value: Any) -> None:
        session = self._session
        with session.idle():
            (handle, variable), encoder = session.names.slot(session, self._kind(), name), Encoder(session)
            session.call(lib.etho_set, self._handle, handle, encoder.value(variable, value))

    def poster(self, name: str) -> Callable[[Any], None]:
        """A function that any thread may call, also during a step, to set that variable before the next tick."""
        session = self._session
        with session.idle():
            names, (handle, variable) = session.names, session.names.slot(session, self._kind(), name)

        def post(value: Any) -> None:
            encoder = Encoder(session)
            encoded = encoder.value(variable, value)
            with session.posting:
                if not session.world or session.names is not names:
                    raise StateError("the world was closed, or its programs changed, after this poster was made")
                check(lib.etho_post(session.world, self._handle, handle, encoded))

        return post

    def attach(self, behaviour: str, /, **values: Any) -> bool:
        """Returns False, and changes nothing, if it was attached already."""
        return self._attach(behaviour, None, values)

    def detach(self, behaviour: str, /) -> None:
        self._detach(behaviour, None)

    def send(self, event: str, /, *fields: Any, **named: Any) -> None:
        """Queues an event for the start of the next tick."""
        session, encoder = self._session, Encoder(self._session)
        with session.idle():
            session.call(lib.etho_send, self._handle, *encode_event(encoder, session, event, fields, named))

    def destroy(self) -> None:
        with self._session.idle():
            self._session.act(lib.etho_destroy, self._handle)

    @property
    def paused(self) -> bool:
        """A paused agent runs only its handlers, and its timers stand still."""
        return bool(self._pace().paused)

    @paused.setter
    def paused(self, paused: bool) -> None:
        with self._session.idle():
            self._session.act(lib.etho_set_paused, self._handle, whole(paused, 0, 1, "paused"))

    @property
    def period(self) -> int:
        """The agent thinks on one tick in this many."""
        return int(self._pace().period)

    @period.setter
    def period(self, period: int) -> None:
        with self._session.idle():
            self._session.act(lib.etho_set_period, self._handle, whole(period, 1, lib.ETHO_MAX_PERIOD, "the period"))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Agent) and other._session is self._session and other._id == self._id

    def __hash__(self) -> int:
        return hash(self._id)

    def __reduce__(self) -> tuple[Any, ...]:
        return Agent, (self._session, self._id)

    def __repr__(self) -> str:
        try:
            kind = self.kind
        except EthoError:
            kind = "agent"
        return f"{kind}#{self._id}" if self._id >= 0 else "world"

    @property
    def _handle(self) -> tuple[int]:
        return (bits_of(self._id),)

    def _kind(self) -> int:
        kind: int = lib.py_kind_of(self._session.world, bits_of(self._id))
        if not kind:
            self._session.call(lib.etho_kind_of, self._handle, ffi.new("etho_kind *"))
        return kind

    def _pace(self) -> Any:
        pace = ffi.new("etho_pace *")
        with self._session.idle():
            self._session.call(lib.etho_get_pace, self._handle, pace)
        return pace

    def _attach(self, behaviour: str, addon: int | None, values: dict[str, Any]) -> bool:
        session, encoder, is_new = self._session, Encoder(self._session), ffi.new("bool *")
        with session.idle():
            handle = (session.names.owner(session, "behaviour", behaviour, addon),)
            arguments = starting_values(encoder, session, handle[0], values)
            session.act(lib.etho_attach, self._handle, handle, arguments, len(arguments), is_new)
        return bool(is_new[0])

    def _detach(self, behaviour: str, addon: int | None) -> None:
        session = self._session
        with session.idle():
            session.act(lib.etho_detach, self._handle, (session.names.owner(session, "behaviour", behaviour, addon),))
