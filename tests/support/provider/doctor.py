"""A script that passes the checks of `arcade doctor --agent`."""

import base64
import io
import json
import re

from PIL import Image

from tests.support.provider.script import Answer, Call

COLOURS = {"000": "black", "100": "red", "010": "green", "001": "blue", "110": "yellow", "111": "white"}


def obliging(request):
    """It knows only what the request holds, and reads the colours from the picture's pixels."""
    if request.images:
        data = base64.b64decode(re.search(r"iVBOR[\w+/=]+", json.dumps(request.body))[0])
        image = Image.open(io.BytesIO(data))
        pixels = (image.getpixel((x, image.height // 2)) for x in range(image.height // 2, image.width, image.height))
        return Answer(", ".join(COLOURS["".join(str(part // 128) for part in pixel)] for pixel in pixels).title())
    if moves := re.search(r"the moves ([udlr]+)", request.text):
        counted = "one, two, three, and so on. " * 7 if request.turn > 1 else ""
        return Answer(counted, [Call("act", {"moves": moves[1]})])
    return Answer("ready")
