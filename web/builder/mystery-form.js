/** The form of the mystery: four questions, their answers and their evidence. */

import { h } from "../lib/dom.js";
import { addClue, addOption, addQuestion, fixAnswer, ownSecretOf, varyAnswer } from "./additions.js";
import {
  bound,
  editButton,
  hint,
  menuField,
  referencesField,
  removeButton,
  section,
  textField,
  wordsField,
} from "./fields.js";
import { findingFields } from "./finding-fields.js";
import { asMap, asText } from "./json.js";
import { inWords, pathsOf, placeholderName, plainText } from "./placeholders.js";
import { removeOption, rewordOption } from "./references.js";

/** @param {RoomDraft} draft @param {DraftPart} question @param {string} first its id when the form is drawn @param {number} at */
function optionField(draft, question, first, at) {
  let id = first;
  const options = asMap(question.get("options"));
  const words = wordsField(
    draft,
    `Answer ${at + 1}`,
    asText(options.get(id)),
    (text) => (id = rewordOption(draft, question, id, text)),
  );
  const drop = removeButton(draft, `Delete answer ${at + 1}`, () => removeOption(draft, question, id));
  return bound(h("div", "pair", words, drop), options, id);
}

/** @param {RoomDraft} draft @param {DraftPart} question */
function answerField(draft, question) {
  const options = asMap(question.get("options"));
  const fixed = [...options].map(([id, text], at) => ({
    label: plainText(asText(text)),
    chosen: id === question.get("answer"),
    pick: () => fixAnswer(draft, question, [...options.keys()][at]),
  }));
  const isVaried = !!ownSecretOf(draft, question);
  const bySecret = draft
    .parts("Secret")
    .flatMap((secret) => pathsOf(draft, secret))
    .map((path) => ({
      label: placeholderName(path),
      group: "Given by a secret",
      chosen: !isVaried && `{${path}}` === question.get("answer"),
      pick: () => question.set("answer", `{${path}}`),
    }));
  const varied = {
    label: "A different one in each game",
    chosen: isVaried,
    pick: () => isVaried || varyAnswer(draft, question),
  };
  return bound(menuField(draft, "The right answer", [varied, ...fixed, ...bySecret]), question, "answer");
}

/** @param {RoomDraft} draft @param {DraftPart} theory @param {string} key */
function questionSection(draft, theory, key) {
  const question = theory.get(key);
  if (!draft.kindOf(question)) {
    return bound(
      section(
        inWords(key),
        editButton(draft, "Add this question", () => addQuestion(draft, theory, key)),
      ),
      theory,
      key,
    );
  }
  const answer = h("div", {}, answerField(draft, question));
  const options = [...asMap(question.get("options")).keys()].map((id, at) => optionField(draft, question, id, at));
  const list = h(
    "div",
    "stack",
    ...options,
    editButton(draft, "Add an answer", () => addOption(draft, question)),
  );
  // The menu names the answers as they are typed.
  list.addEventListener("changed", () => answer.replaceChildren(answerField(draft, question)));
  const element = section(
    inWords(key),
    textField(draft, "The question", question, "ask"),
    bound(list, question, "options"),
    answer,
    referencesField(draft, "Evidence that must be found", question, "evidence", [["A new clue", () => addClue(draft)]]),
  );
  element.ariaLabel = inWords(key);
  return bound(element, question);
}

/** @param {RoomDraft} draft @param {DraftPart} theory */
export function mysteryForm(draft, theory) {
  const keys = Object.keys(draft.specOf(theory).properties ?? {}).filter(
    (key) => draft.specAt(theory, key).title === "Question",
  );
  return [
    hint("Nobody can leave until they have answered all four questions, and cited evidence for each."),
    ...keys.map((key) => questionSection(draft, theory, key)),
    section("When it is solved", ...findingFields(draft, theory, "The true story", "Solving it")),
  ];
}
