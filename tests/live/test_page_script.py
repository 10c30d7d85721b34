"""The page script on small pages: what it reads, what each action does, what it refuses and what it masks."""

import json
import re

import pytest
import pytest_asyncio

from arcade.live.browser import tree
from arcade.live.browser.actions import action_of, parse_page_actions
from arcade.live.browser.chromium import Chromium
from arcade.live.browser.script import PageScript
from arcade.live.world import Acted
from arcade.quotas import OPERATOR
from arcade.settings import Settings
from puzzles.core.world import IllegalMove

pytestmark = pytest.mark.asyncio(loop_scope="module")

HOME = "http://shop.invalid/"
CARD = "4242 4242 4242 4242"
PERSON = "the person must fill this in"


class Tab:
    """One page of 400 by 300 CSS pixels, at scale 2."""

    async def open(self):
        self._html = ""
        self.browser = await Chromium(Settings(), OPERATOR).new_page(width=400, height=300, scale=2, serve=self._serve)
        self.js = self.browser.page.evaluate

    def _serve(self, url):
        html = f"<!doctype html><script>log = []</script>{self._html}" if url.startswith(HOME) else "Another site"
        return html.encode(), "text/html; charset=utf-8"

    async def show(self, html, *, masks=False, query=""):
        self._html = html
        await self.browser.page.mouse.move(399, 299)
        await self.browser.page.goto(HOME + query)
        self.script = await PageScript.install(self.browser.cdp, scale=2, masks=masks)
        return await self.read()

    async def read(self):
        """The lines of the tree, without their positions."""
        self.reading = await self.script.read()
        return [re.sub(r" @[\d,]+( \d+x\d+)?$", "", line) for line in tree.present(self.reading)[0].split("\n")[1:]][
            : len(self.reading.nodes)
        ]

    async def do(self, moves):
        for move in parse_page_actions(moves):
            acted = await self.script.act(action_of(move))
            await self.read()
        return acted

    async def refusal(self, move):
        with pytest.raises(IllegalMove) as refused:
            await self.script.act(action_of(move))
        return str(refused.value)

    async def is_masked(self, selector):
        """Whether the middle of an element is painted over."""
        box = await self.browser.page.locator(selector).bounding_box()
        x, y = 2 * box["x"] + box["width"], 2 * box["y"] + box["height"]
        return any(left <= x <= left + wide and top <= y <= top + high for left, top, wide, high in self.reading.masked)


@pytest_asyncio.fixture(scope="module", loop_scope="module")
async def tab(chromium):
    tab = Tab()
    await tab.open()
    yield tab
    await tab.browser.close()


# Reading


async def test_the_tree_has_roles_names_values_and_states(tab):
    assert await tab.show("""
        <h1>Order</h1><p>Some <b>bold</b> words and <a href=/x>a link</a>.</p>
        <label>Name <input value=Ada required></label><label><input type=checkbox checked>Gift</label>
        <select aria-label=Size><option>S<option selected>M</select><input type=password value=abc>
        <button disabled>Pay</button><details><summary>More</summary>Folded</details>
        <div style="height: 20px; overflow: auto">Top<p style="margin-top: 90px">Below</div>""") == [
        'e1 heading "Order"',
        'text "Some bold words and"',
        'e2 link "a link"',
        'text "."',
        'e3 textbox "Name" = "Ada" [required]',
        'e4 checkbox "Gift" [checked]',
        'e5 combobox "Size" = "M"',
        ' option "S"',
        ' option "M"',
        'e6 textbox = "•••"',
        'e7 button "Pay" [disabled]',
        "e8 group",
        ' e9 button "More" [collapsed]',
        "e10 region [scrolls down]",
        ' text "Top"',
        ' e11 text "Below" [out of view]',
    ]


async def test_things_with_no_role_have_references_and_positions(tab):
    lines = await tab.show("""<body style="margin: 0">
        <div style="width: 40px; height: 20px; background: red"></div>
        <span style="cursor: pointer">Open</span><div draggable=true>Card</div><canvas height=20></canvas>
        <svg width=60 height=60><circle cx=20 cy=20 r=9 /></svg>
        <label><input type=checkbox hidden checked>Styled</label>""")
    assert lines == [
        "e1 box",
        'e2 clickable "Open"',
        'e3 draggable "Card"',
        "e4 canvas",
        "e5 svg",
        " e6 circle",
        'e7 checkbox "Styled" [checked]',
    ]
    assert "e1 box @40,20 80x40" in tree.present(tab.reading)[0]


async def test_nothing_hidden_reaches_the_tree(tab):
    twice = '<div style="{0}">answer</div><button>Go<i style="{0}">answer</i></button>'
    hiding = ["display: none", "visibility: hidden", "opacity: 0", "font-size: 0", "color: transparent"]
    hiding += ["display: block; height: 0; overflow: hidden", "color: red; background: red"]
    await tab.show(
        "".join(map(twice.format, hiding))
        + """<input type=hidden value=answer><p id=answer class=answer data-x=answer>Shown</p><!-- answer -->
        <template>answer</template><select><option>A<option hidden>answer</select>"""
    )
    assert "Shown" in tab.reading.model_dump_json()
    assert "answer" not in tab.reading.model_dump_json()
    assert (await tab.do("click e1")).narration == 'Clicked the button "Go".'


async def test_shadow_roots_and_frames_are_read_and_acted_in(tab):
    assert await tab.show("""
        <div><template shadowrootmode=open><button onclick="log.push(1)"><slot></slot></button></template>In</div>
        <iframe style="margin: 30px; border: 9px solid" srcdoc="<input aria-label=Inner>"></iframe>""") == [
        'e1 button "In"',
        "e2 frame",
        ' e3 textbox "Inner"',
    ]
    await tab.do('click e1; type e3 "deep"')
    assert await tab.js("[log, frames[0].document.querySelector('input').value]") == [[1], "deep"]


async def test_a_large_page_is_bounded_with_what_is_in_view_first(tab):
    await tab.show("".join(f"<p><a href=/>Row {row}</a></p>" for row in range(8000)) + f"<p>{'word ' * 9000}")
    await tab.js("document.links[7000].scrollIntoView()")
    await tab.read()
    assert "Row 7000" in [node.name for node in tab.reading.nodes if node.box]
    assert tab.reading.omitted > 7000
    assert "lines were left out" in tree.present(tab.reading)[0]
    await tab.do("scroll down 999999")
    assert len(tab.reading.nodes[-1].name) == tree.MAX_NODE_TEXT


async def test_no_page_makes_a_reading_that_is_refused(tab):
    await tab.show(
        f"""<title>{"t" * 9000}</title>{"<div role=group>" * 60}<input type=range min=-1e300 max=1e300 aria-label=x>
        <input value="{"😀" * 3000}"><p role="made up!">a</p>
        {"<p style='position: absolute; top: 0'>4242424242424242;</p>" * 600}
        <script>document.querySelector("p").append("\\ud800\\0")</script>""",
        masks=True,
    )
    assert (len(tab.reading.nodes), len(tab.reading.masked)) == (tree.MAX_NODES, tree.MAX_MASKS)


async def test_references_last_and_are_never_given_twice(tab):
    await tab.show("<button onclick=\"this.outerHTML = '<button>New</button>'\">Old</button><button>Kept</button>")
    await tab.do("click e1")
    assert await tab.read() == ['e3 button "New"', 'e2 button "Kept"']
    script = await PageScript.install(tab.browser.cdp, scale=2, masks=False)
    await script.call("configure", {"scale": 2, "masks": False, "firstRef": 4})
    assert [node.ref for node in (await script.read()).nodes] == ["e4", "e5"]
    assert await script.call("plan", action_of("click e2")) == {"refusal": "e2 was on an earlier page"}


async def test_settling_waits_for_changes_and_animations_but_not_for_ever(tab):
    await tab.show("<p>Still</p>")
    await tab.js("void (fading = document.body.animate({opacity: [1, 0.5]}, 300))")
    assert await tab.script.call("settle", {"quietMs": 20, "limitMs": 60_000})
    assert await tab.js("fading.playState") == "finished"
    await tab.js("void document.body.animate({opacity: [1, 0.5]}, 1e9)")
    assert not await tab.script.call("settle", {"quietMs": 20, "limitMs": 100})


# Acting


async def test_the_pointer_acts_by_reference_or_by_point(tab):
    await tab.show("""<body style="margin: 0"><button style="width: 100px; height: 50px">Go</button>
        <script>for (const type of ["mouseover", "click", "dblclick"])
        document.querySelector("button").addEventListener(type, e => log.push([type, e.x, e.y, e.isTrusted].join()))
        </script>""")
    assert await tab.do("hover e1") == Acted('Hovered over the button "Go".', ((100, 50),))
    assert await tab.do("click 20,30") == Acted('Clicked the button "Go" at 20,30.', ((20, 30),))
    await tab.do("double_click e1")
    clicks = ["click,10,15,true", "click,50,25,true", "click,50,25,true", "dblclick,50,25,true"]
    assert await tab.js("log") == ["mouseover,50,25,true", *clicks]


async def test_a_click_scrolls_to_its_target_and_around_what_covers_part_of_it(tab):
    await tab.show("""<div style="position: fixed; inset: 60% 0 0; background: red"></div>
        <button style="margin: 900px 0" onclick="log.push('far')">Far</button>""")
    await tab.do("click e2")
    assert await tab.js("log") == ["far"]


@pytest.mark.parametrize(
    ("field", "text", "value"),
    [
        ("<input value=old>", "Añ 日本 😀 <&>\t~", None),
        ("<input value=old>", "", None),
        ("<input value=old>", "long " * 100, None),
        ("<input type=email value=a@b.c>", "x@y.z", None),
        ("<input type=number value=1>", "-2.5", None),
        ("<textarea>old</textarea>", "two\nlines", None),
        ("<div contenteditable>old <b>text</b></div>", "new", None),
        ("<input type=date>", "2024-02-29", None),
        ("<input type=date>", "2/9/2024", "2024-02-09"),
        ("<input type=time>", "12:05 AM", "00:05"),
        ("<input type=range>", "70", None),
        ("<input type=color>", "#FF8800", "#ff8800"),
    ],
)
async def test_typing_replaces_what_a_field_holds(tab, field, text, value):
    await tab.show(f"<body oninput='log.push(1)'>{field}")
    await tab.do(f"type e1 {json.dumps(text)}")
    assert tab.reading.nodes[0].value == (value or text)
    assert await tab.js("log")


async def test_typing_with_no_target_goes_on_at_the_focus_key_by_key(tab):
    await tab.show("<input onkeydown='log.push([event.key, event.keyCode, event.shiftKey])'>")
    await tab.do('type e1 "a"; type "B."')
    assert tab.reading.nodes[0].value == "aB."
    assert await tab.js("log") == [["a", 65, False], ["B", 66, True], [".", 190, False]]


async def test_typing_that_presses_enter_says_so(tab):
    await tab.show("<input aria-label=Sum><textarea aria-label=Chat></textarea>")
    assert (await tab.do('type e1 "5\\n"')).narration.endswith('"Sum", then Enter.')
    assert (await tab.do('type e2 "a\\nb"')).narration.endswith('"Chat", with Enter between lines.')


async def test_keys_and_chords_are_read_leniently(tab):
    await tab.show("<form onsubmit='log.push(1); return false'><input value=abc><input><button>Go</button></form>")
    await tab.do('click e2; press ctrl+A; press Cmd+x; press Control+v; press TAB; press "Ctrl-V"; press Shift+left')
    await tab.do('press "+"; press space; press Shift+a; press e2 end; press Backspace; press return')
    assert [node.value for node in tab.reading.nodes[1:3]] == ["ab", "ab+ A"]
    assert await tab.js("log") == [1]


async def test_select_chooses_one_option_or_several(tab):
    await tab.show("""<body onchange="log.push([...event.target.selectedOptions].map(option => option.text))">
        <select><option>Red<option>Dark blue</select><select multiple><option selected>A<option>B<option>C</select>""")
    await tab.do('select e1 "dark BLUE"; select e2 "B" "C"')
    assert await tab.js("log") == [["Dark blue"], ["B", "C"]]


async def test_scroll_moves_the_page_or_one_part(tab):
    await tab.show("""<html style="scroll-behavior: smooth"><body style="height: 2000px">
        <div style="height: 50px; overflow: auto"><p style="height: 500px; width: 900px">Inner</p></div>""")
    await tab.do("scroll e1 down 60; scroll e1 right 20; scroll down; scroll up 80")
    assert await tab.js("(part => [part.scrollTop, part.scrollLeft, scrollY])(document.querySelector('div'))") == [
        30,
        10,
        200,
    ]


async def test_a_drag_follows_its_path_with_the_button_held(tab):
    await tab.show("""<script>for (const type of ["pointerdown", "pointermove", "pointerup"])
        addEventListener(type, e => log.push([type, e.x, e.y, e.buttons]))</script>""")
    acted = await tab.do("drag 20,20 220,20 220,120")
    log = await tab.js("log")
    assert acted.path == ((20, 20), (220, 20), (220, 120))
    assert log.index(["pointerdown", 10, 10, 1]) < log.index(["pointermove", 110, 10, 1])
    assert log[-1] == ["pointerup", 110, 60, 0]


async def test_html_drag_and_drop_carries_its_data_and_clicks_nothing(tab):
    await tab.show("""<body onclick="log.push('click')">
        <p draggable=true ondragstart="event.dataTransfer.setData('text', 'card')" ondragend="log.push('end')">Card</p>
        <p ondragover="return false" ondrop="log.push(event.dataTransfer.getData('text'))">Done</p><p>Elsewhere</p>""")
    await tab.do("drag e1 e3; drag e1 e2")
    assert await tab.js("log") == ["end", "card", "end"]


# Refusing

REFUSING = """<body style="height: 3000px" oninput="log.push(1)" onmousedown="log.push(1)" onkeydown="log.push(1)">
    <button id=gone>Gone</button><button id=shy>Shy</button><button disabled>Off</button><input readonly>
    <select><option>Red<option disabled>Blue</select><input type=date><input type=file><input>
    <div style="position: absolute; top: 2000px"><button>Under</button>
    <div role=dialog aria-label=Cookies style="position: absolute; inset: 0; background: red"></div></div>"""


@pytest.mark.parametrize(
    ("move", "reason"),
    [
        ("click e99", "e99 was never given as a reference"),
        ("click e1", "e1 was removed from the page"),
        ("click e2", "e2 is hidden now"),
        ("click e3", 'the button "Off" is disabled'),
        ("click e9", 'e9 is covered by the dialog "Cookies"'),
        ("click 800,10", "800,10 is outside the screenshot, which is 800 by 600 pixels"),
        ("drag e10 5,-1", "5,-1 is outside the screenshot"),
        ("drag e8 e10", "e10 is out of view"),
        ('type e4 "a"', "is read-only"),
        ('type e10 "a"', "is not a text field"),
        ('type "a"', "no field has the focus"),
        ('type e6 "2023-02-30"', "takes a value such as 2024-12-31"),
        ('type e8 "a\\nb"', "takes one line"),
        ('select e5 "Green"', 'has no option "Green". It has "Red", "Blue"'),
        ('select e5 "Blue"', 'the option "Blue" is disabled'),
        ('select e5 "Red" "Red"', "takes one option"),
        ('select e8 "Red"', "is not a list"),
        ("click e5", 'Write: select e5 "An option"'),
        ("click e7", "only a person can choose"),
        ("press Banana", '"Banana" is no key'),
        ('press "F5"', '"F5" is no key'),
        ("press Control+w", "shortcut of the browser"),
        ("press Alt+ArrowLeft", "shortcut of the browser"),
        ("press e8 Control+v", "nothing has been copied on this page"),
        ("press Control+c", "no text is selected"),
        ("scroll left", "nothing can scroll further left"),
    ],
)
async def test_a_refusal_gives_its_reason_and_changes_nothing(tab, move, reason):
    await tab.show(REFUSING)
    await tab.js("gone.remove(); shy.hidden = true; scrollTo(0, 3)")
    before = await tab.read()
    assert reason in await tab.refusal(move)
    assert await tab.js("[scrollY, log]") == [3, []]
    assert await tab.read() == before


# Masking


@pytest.mark.parametrize(
    "field",
    [
        "<input type=password VALUE>",
        "<input autocomplete='billing cc-csc' VALUE>",
        "<input autocomplete=one-time-code VALUE>",
        "<input name=cardNumber VALUE>",
        "<input id=card_cvv VALUE>",
        "<input placeholder='MM / YY' VALUE>",
        "<label>Security code <input VALUE></label>",
        "<span>Expiry</span> <input VALUE>",
        "<input style='-webkit-text-security: disc' VALUE>",
        "<input name=newpassword1 VALUE>",
        "<input name=user_login_pass VALUE>",
        "<input name=cvv2 VALUE>",
        "<input aria-label=Contraseña VALUE>",
        "<input aria-label='Numéro de carte' VALUE>",
        "<input aria-label='Mot de passe' VALUE>",
        "<input aria-label=Kartenprüfnummer VALUE>",
    ],
)
async def test_a_secret_field_is_masked_and_closed(tab, field):
    await tab.show(field.replace("VALUE", "value=7391"), masks=True)
    node = tab.reading.nodes[-1]
    assert (node.value, node.states) == ("[masked]", ["masked"])
    assert await tab.is_masked("input")
    await tab.do(f"click {node.ref}")
    typing = [f'type {node.ref} "1"', 'type "1"', 'press "1"', "press Backspace"]
    for move in (*typing, "press Control+c", "press Control+v", f"drag {node.ref} 700,500", f"drag 700,500 {node.ref}"):
        assert PERSON in await tab.refusal(move)
    await tab.do("press Tab")


@pytest.mark.parametrize(
    "boxes",
    [
        "<label for=a>Card number</label><p><input id=a BOX><input BOX><input BOX><input BOX>",
        "<p><span><input autocomplete=one-time-code BOX></span><span><input BOX></span><span><input BOX></span>",
        "<fieldset><legend>Security code</legend><p>" + "<input aria-label=Digit BOX>" * 3,
        "<p>" + "<input BOX>" * 4,
    ],
)
async def test_a_secret_that_is_split_over_boxes_is_masked_in_each(tab, boxes):
    await tab.show(
        "<p><input aria-label=Age size=2 value=36></p>" + boxes.replace("BOX", "size=2 value=4242"), masks=True
    )
    age, *values = [node.value for node in tab.reading.nodes if node.role == "textbox"]
    assert (age, set(values)) == ("36", {"[masked]"})
    assert await tab.is_masked("input >> nth=-1")


async def test_a_key_aimed_elsewhere_never_lands_in_a_secret_field(tab):
    await tab.show("<body style='margin: 0'><label for=secret>Password</label><p>Text</p><input id=secret>", masks=True)
    await tab.do('click e2; press e1 "x"; press 10,10 "y"')
    assert await tab.js("secret.value") == ""


async def test_ordinary_fields_and_numbers_are_not_masked(tab):
    html = "<input name=passenger value=Ada><input name=shipping value=12345><p>Order 4242 4242 4242 4241"
    html += "<p><input placeholder='Search for a day pass'><input aria-label='PIN code' autocomplete=postal-code>"
    html += "<p>" + "<input size=2 value=12>" * 3
    assert await tab.show(html) == await tab.show(html, masks=True)
    assert not tab.reading.masked


async def test_a_password_stays_masked_when_it_is_shown_echoed_or_cleared(tab):
    await tab.show("<input type=password><p><span></span></p><button></button><input id=other>", masks=True)
    await tab.js("document.querySelector('input').type = 'text'")
    await tab.browser.page.locator("input").first.fill("h&nter 2é")
    await tab.js("""() => {
        const field = document.querySelector("input"), secret = field.value;
        document.querySelector("span").innerHTML = [...secret].map(letter => `<b>${letter}</b>`).join("");
        document.title = document.querySelector("button").ariaLabel = other.value = `Is ${secret}`;
        history.replaceState(null, "", `?${new URLSearchParams({ q: secret })}`);
        field.value = "";
    }""")
    lines = await tab.read()
    assert (tab.reading.title, tab.reading.address) == ("Is [masked]", f"{HOME}?q=[masked]")
    assert lines[0] == "e1 textbox [focused, masked]"
    assert not re.search("nter|é", tab.reading.model_dump_json())
    assert await tab.is_masked("b >> nth=3")
    assert await tab.is_masked("#other")
    assert (await tab.do("click e2")).narration == 'Clicked the button "Is [masked]".'
    await tab.do("press Control+a")
    assert PERSON in await tab.refusal("press Control+c")


async def test_text_that_only_resembles_a_secret_is_not_masked(tab):
    fields = {"current-password": "admin", "cc-csc": "120", "cc-exp-year": "2027", "cc-name": "Ada King"}
    html = "".join(f"<p><input autocomplete={kind} value='{value}'>" for kind, value in fields.items())
    await tab.show(f"{html}<p>Ada King pays $120.00 for badminton in 2027. Code 120, as admin.", masks=True)
    assert tab.reading.nodes[-1].name == "Ada King pays $120.00 for badminton in 2027. Code [masked], as [masked]."


async def test_a_short_secret_is_masked_after_an_escape_or_comma_and_when_it_was_split(tab):
    boxes = "".join(f"<input size=1 autocomplete=one-time-code value={digit}>" for digit in "481516")
    await tab.show(
        f"""<p><input type=password value=hunter2><p><label>Expiry <input></label><input placeholder=CVC value=737>
        <p>{boxes}<p>p%3Dhunter2 \\nhunter2 12/27,737 481516""",
        masks=True,
    )
    assert tab.reading.nodes[-1].name == "p%3D[masked] \\n[masked] 12/27,[masked] [masked]"


async def test_short_fields_with_names_of_their_own_are_no_part_of_a_secret(tab):
    await tab.show(
        "".join(f"<input size=2 aria-label={name} value=100>" for name in ("Qty", "Price", "Expiry")), masks=True
    )
    assert [node.value for node in tab.reading.nodes] == ["100", "100", "[masked]"]


@pytest.mark.parametrize(
    "row",
    [
        "<p>NAME BUTTON</p>",
        "<div class=row><div class=cell>NAME</div><div class=cell><button>Edit</button>BUTTON</div></div>" * 2,
        "<article>" + "Words. " * 90 + "<div class=card>NAME<p>BUTTON</p></div>" * 2,
        "<li><a href=/>NAME</a> BUTTON",
    ],
    ids=["paragraph", "cells", "cards", "link"],
)
async def test_an_actions_subject_changes_with_its_row_but_not_with_a_clock(tab, row):
    await tab.show(row.replace("NAME", "<b>Spam</b> <i>0:09</i>").replace("BUTTON", "<button>Delete</button>"))
    button = next(node for node in tab.reading.nodes if node.name == "Delete")
    path = (await tab.script.call("plan", action_of(f"click {button.ref}")))["path"]
    before = await tab.script.call("subject", path)
    assert before["row"].startswith("Spam")
    for part, text, is_same in (("i", "0:10", True), ("b", "Sham", False)):
        await tab.js(f"document.querySelector('{part}').textContent = '{text}'")
        assert ((await tab.script.call("subject", path))["identity"] == before["identity"]) == is_same


async def test_a_tools_answer_is_masked_by_its_keys(tab):
    await tab.show("", masks=True)
    answer = '{"password": "a \\" b", "cvc":321, "name": "Ada"}'
    assert await tab.script.call("mask", [answer]) == ['{"password": "[masked]", "cvc":"[masked]", "name": "Ada"}']


async def test_a_frame_is_painted_over_only_where_it_shows(tab):
    frame = "<iframe src='http://pay.invalid/' style='position: fixed; inset: 0; width: 100%; height: 100%; {}'>"
    await tab.show(frame.format("visibility: hidden"), masks=True)
    assert not tab.reading.masked
    dialog = "<div role=dialog style='position: fixed; inset: 30%; z-index: 1; background: {}'>Sure?</div>"
    corner = "<b style='position: fixed; bottom: 0'>Under</b>"
    for background, order, is_masked in (("white", 0, False), ("#fff8", 0, True), ("white", 2, True)):
        await tab.show(corner + dialog.format(background) + frame.format(f"z-index: {order}"), masks=True)
        assert (await tab.is_masked("[role=dialog]"), await tab.is_masked("b")) == (is_masked, True)


async def test_a_card_number_is_masked_wherever_it_is(tab):
    groups = "".join(f"<td>{group}" for group in CARD.split())
    await tab.show(
        f"""<p>Paid with <b>{CARD}</b> today</p><table><tr>{groups}</table><textarea>Use {CARD}</textarea>
        <select><option>{CARD}</select><a href=/><i>{CARD[:9]}</i><i>{CARD[9:]}</i></a>""",
        masks=True,
        query=f"?n={CARD.replace(' ', '+')}&password=swordfish&page=2",
    )
    assert "4242" not in tab.reading.model_dump_json()
    assert tab.reading.nodes[0].name == "Paid with [masked] today"
    assert tab.reading.address == f"{HOME}?n=[masked]&password=[masked]&page=2"
    for selector in ("b", "td >> nth=2", "textarea", "select", "i >> nth=1"):
        assert await tab.is_masked(selector), selector


async def test_a_frame_of_another_site_is_masked_and_closed(tab):
    assert await tab.show("<iframe src='http://pay.invalid/'></iframe>", masks=True) == ["e1 frame [masked]"]
    assert await tab.is_masked("iframe")
    assert PERSON in await tab.refusal("click 100,100")
    await tab.js("document.querySelector('iframe').focus()")
    for move in ('type "1"', "press Enter"):
        assert PERSON in await tab.refusal(move)
