"""Fills the templates of web pages. Every value is escaped, unless it is `Markup`."""

from base64 import b64encode
from functools import cache
from hashlib import sha256

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup

from workbench.files.shipped import resource
from workbench.version import VERSION


def data_address(content: bytes, media_type: str) -> str:
    """Return an address that holds the content itself, which is the only kind that a page may load."""
    return f"data:{media_type};base64,{b64encode(content).decode()}"


def _shipped(name: str) -> Markup:
    """Return one of the product's own style sheets or scripts, as it stands."""
    return Markup(resource(f"templates/{name}").read_text(encoding="utf-8"))


def _fingerprint(script: str) -> str:
    return f"sha256-{b64encode(sha256(script.encode()).digest()).decode()}"


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=FileSystemLoader(resource("templates")),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.globals |= {"shipped": _shipped, "version": VERSION}
    environment.filters["fingerprint"] = _fingerprint
    return environment


def render_page(template: str, *, title: str, script: str = "", **values: object) -> bytes:
    """Return the file of a page whose template extends `base.html`. Only the shipped `script` may run."""
    page = _environment().get_template(template)
    text = page.render(title=title, script=script and _shipped(script), **values)
    return text.encode(errors="replace")
