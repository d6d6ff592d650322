"""A person at the terminal, in a seat of a table in this process."""

from arena.core.person import Person
from arena.core.registry import OWN_PROMPTS
from arena.results.records.game import Clock
from arena.server.table.seat import Seat


class PersonSeat(Seat):
    """A person's seat. Waiting for the keyboard stops the event loop, which no other seat is charged for."""

    can_time_out = False

    def __init__(self, name: str, person: Person) -> None:
        super().__init__(name, Clock(0, 0))
        self.answers, self._person = OWN_PROMPTS, person

    def ask(self, prompt: str) -> str:
        self.flush()
        return str(self._person.hear(prompt))

    def flush(self) -> None:
        for line in self.take_pending():
            self._person.hear(line)
