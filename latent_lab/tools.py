"""The HTML of the menu bar's tools: projector view, Share and the list of keys."""

KEYS = {
    "Page Down": "In the projector view: predict, reveal, next experiment",
    "Page Up": "The same, backwards",
    "Esc": "Back to the picture",
    "F": "Projector view on or off",
    ". and ,": "Step forwards and back",
    "P": "Play or pause",
    "R": "Reset",
    "N": "New sample",
    "S": "Share the link and its QR code",
    "Tab, arrows": "Pick a handle or a 3-D picture, and move it (Shift: faster)",
    "?": "This list",
}


def _button(tool: str, text: str, key: str = "") -> str:
    shortcut = f' aria-keyshortcuts="{key}"' if key else ""
    return f'<button type="button" data-tool="{tool}"{shortcut}><span>{text}</span></button>'


def _dialog(name: str, title: str, body: str, beside: str = "") -> str:
    return (
        f'<dialog class="{name}" aria-label="{title}"><div>{beside}<section><h2>{title}</h2>'
        f"{body}{_button('close', 'Close')}</section></div></dialog>"
    )


TOOL_BUTTONS = (
    _button("share", "Share", "S")
    + _button("keys", "Keys", "?")
    + _button("projector", "Projector", "F")
)
DIALOGS = _dialog(
    "share",
    "Share this picture",
    '<textarea readonly rows="5" aria-label="Link"></textarea><p class="advice"></p>',
    beside='<img alt="The link as a QR code" hidden>',
) + _dialog(
    "keys",
    "Keys",
    f"<dl>{''.join(f'<dt>{key}</dt><dd>{use}</dd>' for key, use in KEYS.items())}</dl>",
)
