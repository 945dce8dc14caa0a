"""Printing results."""


def heading(text: str) -> None:
    print(f"\n{text}\n{'-' * len(text)}", flush=True)


def figure(label: str, value: str) -> None:
    print(f"{label:<67} {value}", flush=True)


def against(label: str, value: float, *, at_least: float = 0, at_most: float = 0) -> None:
    if not at_least and not at_most:
        return figure(label, f"{value:.2f}")
    met = value >= at_least if at_least else value <= at_most
    target = f"at least {at_least:g}" if at_least else f"at most {at_most:g}"
    return figure(label, f"{value:.2f}  ({target}: {'met' if met else 'MISSED'})")
