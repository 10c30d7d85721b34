/** Says the narrator's line: aloud if the viewer asks for it, and otherwise to a screen reader. */

import { h, set, write } from "../lib/dom.js";
import { icon } from "../lib/icons.js";
import { onUnmount, onWindow } from "../lib/lifecycle.js";

/** Milliseconds for which a line must stand while nothing plays. One that is scrubbed past is never said. */
const REST = 400;

/** The sentences are English. A voice that is not local sends them to the browser's maker. */
function bestVoice() {
  const rank = (/** @type {SpeechSynthesisVoice} */ voice) => 2 * Number(voice.localService) + Number(voice.default);
  const voices = window.speechSynthesis?.getVoices() ?? [];
  return voices.filter(({ lang }) => /^en/i.test(lang)).sort((a, b) => rank(b) - rank(a))[0];
}

/**
 * Nothing is ever queued: when one sentence ends, the next is whatever line stands by then.
 * @param {Playback} playback
 * @param {() => string} sentence what there is to say now, if anything
 * @param {boolean} [finishes] whether a pause lets the sentence end, as where the playback pauses by itself
 */
export function drawVoice(playback, sentence, finishes = false) {
  const label = h("span", {}, "Speak");
  const toggle = h("button", { class: "speak", "aria-pressed": "false" }, icon("speaker"), label);
  const status = h("span", { class: "visually-hidden", "aria-live": "polite" });
  let [on, wasPlaying, timer] = [false, playback.playing, 0];
  /** The last sentence that was said, and the one that stands. */
  let [said, standing] = ["", sentence()];
  /** Held here, since a browser may otherwise collect it, and never report its end. @type {SpeechSynthesisUtterance | undefined} */
  let utterance;

  const hush = () => {
    if (utterance) speechSynthesis.cancel();
    utterance = undefined;
  };
  const speak = () => {
    if (!on || utterance || !standing || standing === said) return;
    const [own, voice] = [new SpeechSynthesisUtterance(standing), bestVoice()];
    [utterance, said] = [Object.assign(own, { voice, lang: voice?.lang ?? "en" }), standing];
    own.onend = () => {
      if (utterance !== own) return;
      utterance = undefined;
      if (playback.playing || finishes) speak();
    };
    own.onerror = ({ error }) => {
      if (utterance !== own) return;
      utterance = undefined;
      if (error === "interrupted" || error === "canceled") return;
      turn(false);
      write(label, "The voice failed");
      toggle.classList.add("bad");
    };
    speechSynthesis.speak(own);
  };
  /** @param {boolean} wanted */
  const turn = (wanted) => {
    [on, said] = [wanted, ""];
    set(toggle, { class: "speak", "aria-pressed": String(on) });
    write(label, "Speak");
    hush();
    speak();
  };
  const offer = () => {
    const voice = bestVoice();
    const whose = voice?.localService ? "this device’s voice" : "your browser’s online voice, which is sent each line";
    set(toggle, { hidden: !voice, title: `Read the narration aloud, with ${whose}` });
  };
  const rested = () => {
    if (playback.playing && !playback.atEnd) return;
    if (on) speak();
    else write(status, standing);
  };

  let { cursor } = playback;
  playback.watch(() => {
    const [now, { playing }] = [sentence(), playback];
    const [changed, paused] = [now !== standing, wasPlaying && !playing];
    const jumped = playback.cursor < cursor || (changed && !wasPlaying && !playing);
    [standing, wasPlaying, cursor] = [now, playing, playback.cursor];
    if (jumped || (paused && !finishes)) hush();
    // A batch of moves lies between two lines that read the same.
    if (!now) said = "";
    if (paused && !changed && !finishes) said = now;
    if (playing) speak();
    clearTimeout(timer);
    timer = setTimeout(rested, REST);
  });

  toggle.onclick = () => turn(!on);
  offer();
  window.speechSynthesis?.addEventListener("voiceschanged", offer);
  onWindow("pagehide", () => turn(false));
  onUnmount(() => turn(false));
  return [toggle, status];
}
