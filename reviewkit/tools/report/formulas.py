"""TeX as MathML that fits a phone. Browsers break no line in a formula, so it comes in parts."""

from collections.abc import Iterable
from itertools import groupby
from xml.etree.ElementTree import Element, fromstring, tostring

from latex2mathml.converter import convert

BREAK_BEFORE = set("=≈≤≥<>∝←→+−")
BRACKETS = {"(": 1, "[": 1, "{": 1, ")": -1, "]": -1, "}": -1}  # How each changes the depth.
SCRIPTED, STACKED = ("msub", "msup", "msubsup"), ("mfrac", "munder", "mover", "munderover")
# Rough widths in ems: a character, a named space, the gaps round a sign, and a fraction's margins.
CHARACTER, THIN_SPACE, SIGN_GAPS, STACK_MARGINS = 0.6, 0.2, 0.7, 0.5
SCRIPT_SIZE = 0.75  # A subscript or superscript, as a share of the text's size.


def formula(tex: str, block: bool) -> str:
    """A line breaks first between equations that share it, and only then inside one."""
    tex = tex.replace(r"\log ", r"\log\, ")  # TeX leaves a gap there, and MathML does not.
    [row] = fromstring(convert(tex, xmlns="", display="block" if block else "inline"))
    if not block:
        return "<wbr>".join(math(part, block) for part in parts(row))
    equations = (parts(elements) for is_gap, elements in groupby(row, is_wide_space) if not is_gap)
    spans = ("".join(math(part, block) for part in equation) for equation in equations)
    return f'<span class="formula"><span>{"</span><span>".join(spans)}</span></span>'


def is_wide_space(element: Element) -> bool:
    return element.tag == "mspace" and ems(element) >= 1


def parts(elements: Iterable[Element]) -> list[list[Element]]:
    """Cut before each sign that stands between two terms, outside all brackets."""
    found: list[list[Element]] = [[]]
    depth = 0
    for element in elements:
        sign = element.text or ""
        depth += BRACKETS.get(sign, 0)
        follows_a_term = found[-1] and found[-1][-1].text not in BREAK_BEFORE
        if sign in BREAK_BEFORE and follows_a_term and not depth:
            element.set("form", "infix")  # Or a leading sign is drawn without its gaps.
            found.append([])
        found[-1].append(element)
    return found


def math(part: list[Element], block: bool) -> str:
    """One part, with its width in `--ems`, so that the page can shrink it to fit the screen."""
    element = Element("math", displaystyle=str(block).lower())
    element.extend(part)
    element.set("style", f"--ems:{ems(element):.1f}")
    return tostring(element, "unicode", short_empty_elements=False)


def ems(element: Element) -> float:
    """Roughly how wide it is drawn."""
    widths = list(map(ems, element))
    if element.tag == "mspace":
        width = element.get("width", "")
        return float(width[:-2]) if width.endswith("em") else THIN_SPACE
    if element.tag in SCRIPTED:
        return widths[0] + SCRIPT_SIZE * max(widths[1:])
    if element.tag in (*STACKED, "mtable"):
        return STACK_MARGINS + max(widths, default=0)
    spaces = SIGN_GAPS if element.text in BREAK_BEFORE or element.tag in ("mtd", "msqrt") else 0
    return sum(widths) + CHARACTER * len(element.text or "") + spaces
