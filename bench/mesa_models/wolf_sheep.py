"""examples/wolf_sheep.etho in Mesa, where the sheep and then the wolves act one after another in a random order."""

# mypy: disable-error-code="import-not-found, import-untyped, misc"

from mesa import Model
from mesa.discrete_space import Cell, CellAgent, OrthogonalMooreGrid

REGROWTH = 10


class Animal(CellAgent):
    meal: int
    fertility: float
    cell: Cell

    def __init__(self, model: "WolfSheep", cell: Cell, energy: float) -> None:
        super().__init__(model)
        self.cell = cell
        self.energy = energy

    def eats(self) -> bool:
        raise NotImplementedError

    def step(self) -> None:
        self.cell = self.random.choice(tuple(self.cell.connections.values()))
        self.energy += self.meal - 1 if self.eats() else -1
        if self.energy < 0:
            self.remove()
        elif self.random.random() < self.fertility:
            self.energy /= 2
            type(self)(self.model, self.cell, self.energy)


class Sheep(Animal):
    meal, fertility = 5, 0.4

    def eats(self) -> bool:
        ripe: bool = self.model.ripe_at[self.cell] <= self.model.steps
        if ripe:
            self.model.ripe_at[self.cell] = self.model.steps + REGROWTH
        return ripe


class Wolf(Animal):
    meal, fertility = 13, 0.2

    def eats(self) -> bool:
        flock = [animal for animal in self.cell.agents if isinstance(animal, Sheep)]
        if flock:
            self.random.choice(flock).remove()
        return bool(flock)


class WolfSheep(Model):
    """Grass is only the step on which it will be ripe, so Mesa does no work for cells that nobody visits."""

    def __init__(self, side: int, sheep: int, wolves: int) -> None:
        super().__init__(seed=1)
        draw = self.random
        cells = OrthogonalMooreGrid((side, side), torus=False, random=draw).all_cells.cells
        self.ripe_at = {cell: 0 if draw.random() < 0.5 else draw.randint(1, REGROWTH) for cell in cells}
        for species, count in ((Sheep, sheep), (Wolf, wolves)):
            for _ in range(count):
                species(self, draw.choice(cells), draw.randint(1, 2 * species.meal))

    def step(self) -> None:
        for species in (Sheep, Wolf):
            self.agents_by_type[species].shuffle_do("step")

    def summary(self) -> float:
        """The animals that are alive."""
        return len(self.agents)
