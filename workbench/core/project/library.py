"""What a student's file offers, and how a project's names find their code in it."""

from dataclasses import dataclass, replace
from typing import TypeVar

from workbench.core.guard import Code
from workbench.core.models.linear.own import OwnModel
from workbench.core.models.setup import Setup
from workbench.core.optimizers.own import OwnOptimizer
from workbench.core.project.project import Project
from workbench.core.settings import changed
from workbench.core.wording import listing

OwnT = TypeVar("OwnT", OwnModel, OwnOptimizer)


@dataclass(frozen=True, eq=False)
class Library:
    file: str = ""  # Its name, for messages. Empty if there is no file.
    optimizers: tuple[OwnOptimizer, ...] = ()
    models: tuple[OwnModel, ...] = ()
    failure: str = ""  # Why the file could not be run.

    @property
    def contents(self) -> str:
        """The file's optimizers and losses, in words."""
        groups = (("optimizer", "optimizers", self.optimizers), ("loss", "losses", self.models))
        return ", and ".join(
            f"the {one if len(kinds) == 1 else several} {listing(kind.named for kind in kinds)}"
            for one, several, kinds in groups
            if kinds
        )

    def bind(self, project: Project) -> Project:
        """Return the project with this file's code for each name, or the same project if nothing changes."""
        setups = tuple(map(self._bound_setup, project.setups))
        return project if setups == project.setups else replace(project, setups=setups)

    def _bound_setup(self, setup: Setup) -> Setup:
        if isinstance(setup.model, OwnModel):
            setup = replace(setup, model=self._bound(setup.model, self.models, "loss"))
        if isinstance(method := setup.model.optimizer, OwnOptimizer):
            setup = changed(setup, {"model.optimizer": self._bound(method, self.optimizers, "optimizer")})
        return setup

    def _bound(self, kind: OwnT, offered: tuple[OwnT, ...], noun: str) -> OwnT:
        if kind.code and not kind.code.is_from_file:  # It was handed to the API.
            return kind
        if found := next((one for one in offered if one.named == kind.named), None):
            return replace(kind, code=found.code)
        if not self.file:
            return replace(kind, code=None)
        failure = self.failure or f"{self.file} has no {noun} “{kind.named}”. It has {self.contents}."
        is_known = kind.code and kind.code.failure == failure
        return kind if is_known else replace(kind, code=Code(is_from_file=True, failure=failure))


def own_kinds(project: Project) -> list[OwnModel | OwnOptimizer]:
    kinds = (kind for setup in project.setups for kind in (setup.model, setup.model.optimizer))
    return [kind for kind in kinds if isinstance(kind, OwnModel | OwnOptimizer)]


def own_names(project: Project) -> str:
    """Return in words the project's optimizers and losses that need a Python file."""
    return listing(names) if (names := sorted({f"“{kind.named}”" for kind in own_kinds(project)})) else ""
