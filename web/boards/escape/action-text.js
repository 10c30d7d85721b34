/** Actions and their results, in the scenario's own names. */

/** @type {Record<string, string>} */
const PLAIN = {
  search: "You find nothing.",
  take: "Taken.",
  open: "It opens.",
  close: "Closed.",
  unlock: "It unlocks.",
  enter: "It unlocks.",
  escape: "You are out.",
};

/** An id can be any word, `constructor` too. @template T @param {Record<string, T>} table @param {string} id */
export const lookup = (table, id) => (Object.hasOwn(table, id) ? table[id] : undefined);

/** @param {EscapeScene} scene @param {string} id */
const nameOf = ({ things, rooms, clues }, id) =>
  (lookup(things, id) ?? lookup(rooms, id) ?? lookup(clues, id))?.name ?? id;

/** As it reads within a sentence. @param {EscapeScene} scene @param {string} id */
export const mention = (scene, id) => nameOf(scene, id).replace(/^(The|An?) /, (article) => article.toLowerCase());

/** @param {EscapeScene} scene @param {Thing["where"]} where */
export const thingsAt = ({ things }, where) => Object.entries(things).filter(([, thing]) => thing.where === where);

/** @param {string} word */
export const capitalize = (word) => word.charAt(0).toUpperCase() + word.slice(1);

/** Only ids with a hyphen, since any other may be meant as a word. @param {EscapeScene} scene @param {string} text */
export const withNames = (scene, text) => text.replace(/[a-z0-9]+(-[a-z0-9]+)+/g, (id) => mention(scene, id));

/** @param {EscapeScene} scene before or after it @param {string} move */
export function nameAction(scene, move) {
  const [verb, first, link, second] = move.split(" ");
  if (verb === "theory") return "Put forward a theory";
  if (move === "look") return "Look around";
  // A refused move is as its player wrote it, which may be anything.
  if (!/^[a-z]+( [\w-]+( (on|with|about) [\w-]+| [\w-]+)?)?$/.test(move)) return withNames(scene, move);
  if (verb === "go" && first) return `Go ${lookup(scene.things, first) ? "through" : "to"} ${mention(scene, first)}`;
  if (verb === "talk") {
    const line = lookup(lookup(scene.things, first)?.lines ?? {}, second);
    return line ? `To ${mention(scene, first)}: “${line.say}”` : `Talk to ${mention(scene, first)}`;
  }
  const words = [
    verb === "enter" ? first : first && mention(scene, first),
    second ? link : link && mention(scene, link),
    second && mention(scene, second),
  ];
  return [capitalize(verb), ...words].filter(Boolean).join(" ");
}

/** The action that led to a scene. @param {EscapeScene} scene @returns {MoveDescription | undefined} */
export function describeLast(scene) {
  if (!scene.last) return undefined;
  const { move, text, found, old_names = {} } = scene.last;
  const renamed = Object.entries(old_names).map(([id, name]) => [id, { ...scene.things[id], name }]);
  const before = { ...scene, things: { ...scene.things, ...Object.fromEntries(renamed) } };
  const [verb] = move.split(" ");
  const looking = ["go", "look"].includes(verb);
  const plain = scene.escaped ? PLAIN.escape : looking ? scene.rooms[scene.room].text : (PLAIN[verb] ?? "Done.");
  // What is visible on entering a room does not count as found.
  const things = looking ? [] : found.filter((id) => lookup(scene.things, id));
  const clues = found.filter((id) => lookup(scene.clues, id));
  return {
    action: verb === "go" && !scene.escaped ? `Go to ${mention(scene, scene.room)}` : nameAction(before, move),
    outcome: text || plain,
    finds: [...things.map((id) => `Found: ${nameOf(scene, id)}`), ...clues.map((id) => `Clue: ${nameOf(scene, id)}`)],
  };
}

/** With names for the action's ids, and no advice on what to type. @param {EscapeScene} scene @param {string} move @param {string} reason */
export function explainRefusal(scene, move, reason) {
  const [verb, first, , second] = move.split(" ");
  const ids = verb === "theory" ? [] : verb === "enter" ? [second] : [first, second];
  const [kind, ...why] = reason.split(". Write: ")[0].split(": ");
  // In one pass, since a name may hold a word that is an id.
  const named = why.join(": ").replace(/[\w-]+/g, (word, at, all) => {
    const isSubject = at === 0 && all.startsWith(`${word} is `);
    const isRoom = all.slice(0, at).endsWith(" is in ");
    return ids.includes(word) || isSubject || isRoom || word.includes("-") ? mention(scene, word) : word;
  });
  return `${capitalize(kind === "nothing to do" ? named : [kind, named].filter(Boolean).join(": "))}.`;
}

/** The thing in the room that an action is done to. @param {EscapeScene} scene @param {string} move */
export function subjectOf(scene, move) {
  const [verb, first, link, second] = move.split(" ");
  if (verb === "go" && first === "to") return link;
  const exits = thingsAt(scene, "here").filter(([, { ends, lock }]) => ends && !lock);
  if (verb === "escape") return exits.find(([, { ends }]) => ends?.length === 1)?.[0];
  if (verb === "go" && lookup(scene.rooms, first)) return exits.find(([, { rooms }]) => rooms.includes(first))?.[0];
  return verb === "use" || verb === "enter" ? second : first;
}

/** @param {Thing} thing */
export function stateOf({ lock, open, where }) {
  if (lock) return lock === "code" ? "locked by a code" : "locked";
  return where === "carried" ? "carried" : open === undefined ? "" : open ? "open" : "closed";
}
