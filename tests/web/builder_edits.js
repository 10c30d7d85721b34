/** Draws every form of these scenarios, and makes every kind of edit to the last, with the builder's own modules. */
async ([sources, manor]) => {
  const names = ["api", "draft", "json", "forms", "fields", "references", "additions", "labels"];
  const modules = await Promise.all(names.map((name) => import(`/static/builder/${name}.js`)));
  const builder = Object.assign({}, ...modules);
  const format = await builder.getFormat();
  const open = (text) => new builder.Draft(format, text);
  const edited = (text, work) => {
    const draft = open(text);
    draft.edit(() => work(draft));
    return draft.text;
  };

  const editable = new Set();
  const exported = [...sources, manor].map((text) => {
    const draft = open(text);
    for (const part of new Set(draft.parts().map((one) => builder.subjectAt(draft, draft.placeOf(one))))) {
      const form = document.createElement("div");
      form.append(...builder.formOf(draft, part).filter(Boolean));
      for (const [node, key] of [...form.querySelectorAll(".bound")].map((field) => builder.bindings.get(field)))
        editable.add(`${draft.kindOf(node)}.${key}`);
    }
    return builder.indented(draft.root);
  });
  // A table is edited through its parts, and a lock is put on a thing in that thing's form.
  const isWhole = (spec) => !spec.refers && /"\$ref"/.test(JSON.stringify(spec));
  const uneditable = Object.entries({ Scenario: format.file_schema, ...format.file_schema.$defs })
    .flatMap(([kind, { properties }]) => Object.keys(properties).flatMap((key) => (isWhole(properties[key]) ? [] : `${kind}.${key}`)))
    .filter((field) => !editable.has(field) && field !== "Lock.on");

  const whole = open(manor);
  const places = whole.parts().map((part) => whole.placeOf(part)).filter((place) => place.length === 2 && place[0] !== "theory");
  const each = (some, work) =>
    Object.fromEntries(some.map((place) => [place.join("."), edited(manor, (draft) => work(draft, draft.along(place).at(-1)))]));
  const added = {
    things: (draft) => Object.keys(builder.NEW_THINGS).map((kind) => builder.addThing(draft, kind)),
    rooms: (draft) => builder.addDoor(draft, builder.addRoom(draft, [-1, 0], draft.room)),
    // Each door is locked while the room behind it is shown. The second was drawn from that side.
    locks(draft) {
      const [start, far, other] = [draft.room, ...[1, 2].map((row) => builder.addRoom(draft, [row, 0], draft.room))];
      const [, first, second] = draft.parts("Exit");
      second.set("in", draft.idOf(other)).set("to", draft.idOf(start));
      draft.room = far;
      builder.addKeyLock(draft, first, builder.addKey(draft, first));
      draft.room = other;
      builder.addCodeLock(draft, second);
    },
    uses: (draft) => [1, 2, 3].map(() => [builder.addUse(draft), builder.addCombination(draft)]),
    story: (draft) => [builder.addObjective(draft), builder.addSecret(draft), builder.addClue(draft)],
    container: (draft) => builder.makeContainer(draft, draft.parts("Object")[0]),
    mystery(draft) {
      const theory = builder.addMystery(draft);
      const who = theory.get("who");
      builder.fixAnswer(draft, theory.get("why"), "win-bet");
      builder.addOption(draft, who);
      builder.rewordOption(draft, who, "butler", "Madame Zoë");
      builder.removeOption(draft, who, "gardener");
    },
  };
  return {
    exported: exported.slice(0, -1),
    uneditable,
    renamed: each(places.filter(([table]) => !/uses|combinations/.test(table)), (draft, part) => builder.rename(draft, part, "Open the 1st")),
    deleted: each(places, builder.remove),
    added: Object.fromEntries(Object.entries(added).map(([name, work]) => [name, edited(format.starter, work)])),
  };
};
