"""Which installed toolchain elan means by a pin. Given any other name, elan would download it."""

import re

OFFICIAL = "leanprover/lean4"
CHANNELS = {
    "stable": r"v\d+\.\d+\.\d+",
    "beta": r"v\d+\.\d+\.\d+-rc\d+",
    "nightly": r"nightly-[\d-]+",
}


def installed_name(pin: str, listing: str) -> str | None:
    """`listing` is the output of `elan toolchain list`. A channel means its newest release."""
    names = [line.split()[0] for line in listing.splitlines() if line.strip()]
    origin, _, release = pin.rpartition(":")
    if not origin and ("/" in pin or pin.startswith(".")):
        return pin  # a folder
    origin = origin or OFFICIAL
    if release.startswith("nightly") and not origin.endswith("-nightly"):
        origin += "-nightly"
    pattern = CHANNELS.get(release) or re.escape("v" * release[:1].isdigit() + release)
    releases = [name for name in names if re.fullmatch(f"{re.escape(origin)}:{pattern}", name)]
    # A linked toolchain has a bare name, and an older elan keeps a channel under its own.
    spelled = (name for name in (release, f"{origin}:{release}") if name in names)
    return next(spelled, None) or max(releases, key=_numbers, default=None)


def _numbers(name: str) -> list[int]:
    return [int(number) for number in re.findall(r"\d+", name)]
