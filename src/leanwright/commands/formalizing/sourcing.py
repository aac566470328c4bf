"""The claims that a run is to work on."""

from dataclasses import dataclass

from pydantic import BaseModel

from leanwright.commands.formalizing.insisting import insist
from leanwright.commands.formalizing.user import User
from leanwright.errors import BadInput
from leanwright.literature.claims import Claim, listing, marked_claims, selected
from leanwright.literature.reading import Text, Unreadable, read_source
from leanwright.models import Models, prompt

PART_CHARACTERS = 40_000


class FoundClaims(BaseModel):
    claims: list[Claim]


@dataclass(frozen=True)
class Request:
    topic: str | None = None
    source: str | None = None
    """With a topic too, it is only context."""
    claim_select: str | None = None

    def read(self, user: User) -> Text:
        try:
            return read_source(self.source) if self.source else Text("")
        except Unreadable as unreadable:
            if excerpt := user.ask(f"{unreadable}\nPaste an excerpt, on one line"):
                return Text(excerpt)
            raise

    def claims(self, text: Text, models: Models) -> list[Claim]:
        """In document order. A model is asked for them only if the text marks none."""
        if self.topic:
            return [Claim(title="Claim", text=self.topic)]
        claims = marked_claims(text)
        if not claims:
            model = models.require(
                f"{self.source} marks no theorem or lemma, so finding its claims"
            )
            for at in range(0, len(text.content), PART_CHARACTERS):
                asked = prompt("drafting/claims", text=text.content[at : at + PART_CHARACTERS])
                claims += insist(model, FoundClaims, asked).claims
        if not claims:
            raise BadInput(f"no claim was found in {self.source}; give an excerpt that states one")
        return selected(claims, self.claim_select)


def picked(claims: list[Claim], user: User) -> Claim | None:
    if len(claims) == 1:
        return claims[0]
    numbers = [str(number) for number in range(1, len(claims) + 1)]
    answer = user.choose(f"{listing(claims)}\nWhich claim", numbers, unattended="")
    return claims[int(answer) - 1] if answer else None
