/**
 * A run that is played on this page. Commands, a person's or a browser agent's, wait in a queue and go to the service one call at a
 * time. The board is only ever what the journal says, so another client's move arrives the same way as one's own.
 */

import { sendJson } from "../api/client.js";
import { asOwner } from "../api/owner-tokens.js";
import { poll } from "../api/poll.js";
import { getJournal } from "../api/runs.js";
import { firstFrame } from "../boards/board.js";
import { UnreachableError } from "../lib/errors.js";
import { joinMoves, LEAD } from "../lib/format.js";
import { onUnmount, screenSignal } from "../lib/lifecycle.js";
import { savedState, saveState } from "../lib/page-state.js";
import { Timeline } from "../run/timeline.js";

/** How often a waiting game asks for other clients' moves, in milliseconds. */
const POLL = 1500;
const STALE_BOARD = "The board was changed from somewhere else first, so nothing was done.";
/** A person at this page makes none of these. @type {RunEvent["type"][]} */
const AGENT_EVENTS = ["checkpoint", "branch_started", "helper_started"];

export class Game {
  /** The one on the screen. @type {Game | undefined} */
  static inView;
  /** The frames from the start to the present board, without those that were undone. @type {Frame[]} */
  frames;
  /** @type {Timeline | undefined} */
  timeline;
  rewinds = 0;
  /** Whether an agent has joined. */
  shared = false;
  /** By revision. @type {Position[]} */
  #positions;
  /** @type {Command[]} */
  #queue = [];
  #busy = false;
  /** The revision before a restart, which one undo brings back. @type {number | undefined} */
  #beforeRestart;
  /** The latest refusal, so that a key held against a wall does not fill the journal. */
  #refused = "";
  /** How often others have changed the board. A command that was queued before the latest change is stale. */
  #externalChanges = 0;
  #start;
  #screen = screenSignal();
  /** @type {GameListener} */
  listener = {
    changed() {},
    onEvents() {},
    async settled() {},
    refused() {},
    failed() {},
    dragFor: undefined,
  };

  /** @param {GameStart} start */
  constructor(start) {
    this.#start = start;
    this.id = start.run;
    this.frames = [firstFrame(start.scene, 0)];
    this.#positions = [{ frame: this.frames[0], revision: 0 }];
    for (const event of start.events ?? []) this.#take(event);
  }

  get scene() {
    return this.frames[this.frames.length - 1].scene;
  }

  get finish() {
    return this.timeline?.finish?.event;
  }

  get canUndo() {
    return this.frames.length > 1 || this.#beforeRestart !== undefined;
  }

  get #revision() {
    return this.#positions.length - 1;
  }

  /** Settles once the command has been carried out, refused or dropped. @param {Omit<Command, "seen" | "done">} command */
  command(command) {
    return new Promise((done) => {
      this.#queue.push({ ...command, seen: this.#externalChanges, done: () => done(undefined) });
      this.#work();
    });
  }

  /**
   * Gives an agent's call its turn at the run, and settles once its effect is on the board, or cannot be `shown`.
   * @template T
   * @param {(run: string) => Promise<T>} call
   * @returns {Promise<{answer: T, shown: boolean}>}
   */
  runAgentCall(call) {
    const turn = async () => {
      const answer = await call(await this.#begin());
      this.shared = true;
      const shown = await this.#sync();
      this.listener.onEvents();
      await this.listener.settled();
      return { answer, shown };
    };
    return new Promise((resolve, reject) =>
      this.command({ kind: "agent_call", turn: () => turn().then(resolve, reject) }),
    );
  }

  /** The board as an agent reads it, once the moves that are waiting have been played. @returns {Promise<string>} */
  read() {
    const turn = async () => (this.finish ? "" : (await this.#call("observe", { observe: true })).text);
    return new Promise((resolve, reject) =>
      this.command({ kind: "agent_call", turn: () => turn().then(resolve, reject) }),
    );
  }

  /** Polls for other clients' events until the run ends, except while the tab is hidden. */
  async watch() {
    Game.inView = this;
    onUnmount(() => {
      Game.inView = undefined;
    });
    await poll(async () => {
      if (this.id && !document.hidden && !this.#busy) await this.command({ kind: "sync" });
      return this.finish;
    }, POLL);
  }

  async #work() {
    if (this.#busy) return;
    this.#busy = true;
    while (this.#queue.length) {
      const [first] = this.#queue;
      try {
        if (first.turn) {
          await first.turn();
          this.#settle(1);
        } else if (this.finish) this.#settle(1);
        else if (first.kind !== "sync" && first.seen < this.#externalChanges) {
          this.listener.failed(new Error(STALE_BOARD));
          this.#settle(1);
        } else if (first.kind === "play") await this.#play();
        else {
          await this.#execute(first.kind);
          this.#settle(1);
        }
      } catch (error) {
        // The call may have got through all the same. What was queued behind it was meant for a board now in doubt.
        const unreachable = error instanceof UnreachableError;
        // An outage is shown before the sync, so that a move which did get through clears it.
        if (unreachable) this.listener.failed(error);
        await this.#sync();
        if (!this.finish && !unreachable) this.listener.failed(error);
        for (const command of this.#queue.splice(0)) {
          if (command.turn) this.#queue.push(command);
          else command.done();
        }
      }
    }
    this.#busy = false;
  }

  /** @param {number} commands */
  #settle(commands) {
    for (const command of this.#queue.splice(0, commands)) command.done();
  }

  /** @param {Command["kind"]} kind */
  async #execute(kind) {
    const [from, { previous }] = [this.#revision, this.#positions[this.#revision]];
    if (kind === "sync") await this.#sync();
    else if (kind === "give_up") await this.#call("give_up", { reason: "The player gave up." });
    else if (kind === "restart" && previous) {
      saveState("restart", from);
      await this.#rewind(0);
    } else if (kind === "undo" && this.canUndo) {
      await this.#rewind(previous?.revision ?? this.#beforeRestart);
    }
  }

  /** @param {number | undefined} revision */
  async #rewind(revision) {
    const from = this.#revision;
    const { ok, text } = await this.#call("rewind", { revision, from_revision: from });
    if (!ok) throw new Error(this.#revision > from ? STALE_BOARD : text);
  }

  /** Sends all the moves that are waiting as one batch. A refusal drops only the rest of its own gesture. */
  async #play() {
    const { dragFor } = this.listener;
    const other = this.#queue.findIndex(({ kind }, i) => kind !== "play" || (dragFor && i > 0));
    const batch = this.#queue.slice(0, other < 0 ? undefined : other);
    const moves = batch.flatMap((command) => command.moves ?? []);
    const revision = this.#revision;
    if (this.#refused === `${revision} ${moves[0]}`) return this.#settle(1);

    const [from_x, from_y, to_x, to_y] = dragFor?.(this.scene, moves[0]) ?? [];
    const [tool, what] = dragFor ? ["drag", { from_x, from_y, to_x, to_y }] : ["act", { moves: joinMoves(moves) }];
    const carried = batch.every((command) => command.carried);
    const { ok, text } = await this.#call(tool, { ...what, revision }, carried);
    if (ok || this.finish) return this.#settle(batch.length);

    const last = this.timeline?.playedEvents.at(-1)?.event;
    let applied = this.#revision - revision;
    if (last?.type !== "rejected" || (applied >= moves.length && !text.includes(last.reason))) {
      throw new Error(applied ? STALE_BOARD : text);
    }
    // A typed text can hold more than one move.
    const move = moves[applied] ?? last.move;
    this.#refused = `${this.#revision} ${move}`;
    this.listener.refused(move, last.reason);
    const refusedAt = batch.findIndex((command) => {
      applied -= command.moves?.length ?? 0;
      return applied < 0;
    });
    this.#settle(refusedAt + 1 || batch.length);
  }

  /** The run's id, once it has one. */
  async #begin() {
    if (this.id) return this.id;
    this.id = await this.#start.begin();
    if (!this.#screen.aborted) history.replaceState(null, "", `/play/${this.id}`);
    return this.id;
  }

  /** @param {string} tool @param {object} body @returns {Promise<{ok: boolean, text: string}>} */
  async #call(tool, body, carried = false) {
    const id = await this.#begin();
    const answer = await sendJson(`/runs/${id}/tools/${tool}`, { by: "person", observe: false, ...body }, asOwner(id));
    await this.#catchUp(id, carried, answer.revision);
    return answer;
  }

  /** Says whether the board is up to date. */
  async #sync() {
    try {
      if (this.id && !this.finish) await this.#catchUp(this.id, false, this.#revision);
      return true;
    } catch {
      return false;
    }
  }

  /** @param {string} id @param {boolean} carried @param {number} expected the revision, unless others have moved */
  async #catchUp(id, carried, expected) {
    const [events, before] = [await getJournal(id, this.timeline?.timedEvents.length), this.#revision];
    for (const event of events) this.#take(event);
    if (this.#revision > expected) this.#externalChanges++;
    if (events.length) this.listener.onEvents();
    if (this.#revision > before || this.finish || events[0]?.seq === 1) this.listener.changed(carried);
  }

  /** @param {RunEvent} event */
  #take(event) {
    if (event.type === "run_started") this.timeline = new Timeline(event);
    else this.timeline?.add(event);
    const byAgent = event.type === "moved" ? event.by === "agent" : AGENT_EVENTS.includes(event.type);
    this.shared ||= byAgent || !!this.timeline?.start.agent_name;
    if (!this.timeline || event.branch !== LEAD) return;
    if (event.type === "moved") {
      const { scene } = this.timeline.lead.revisions[event.revision];
      const { move, by, solved } = event;
      const frame = { ...firstFrame(scene, 0), move, by, sinceRewind: this.frames.length, solved };
      this.#positions.push({ frame, revision: event.revision, previous: this.#positions[this.#revision] });
      this.frames.push(frame);
      this.#beforeRestart = undefined;
    } else if (event.type === "rewound") {
      const [left, reached] = [this.#positions[this.#revision], this.#positions[event.to]];
      // After only one move, the journal cannot tell a restart from an undo.
      const restarted = !reached.previous && (left.previous?.previous || savedState("restart") === this.#revision);
      this.#beforeRestart = restarted ? this.#revision : undefined;
      this.#positions.push(reached);
      this.rewinds++;
      this.frames = [];
      for (let at = this.#positions.at(-1); at; at = at.previous) this.frames.push(at.frame);
      this.frames.reverse();
    }
  }
}
