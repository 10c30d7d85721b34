// MiniWoB++'s own globals, and the harness's.

declare var core: {
  getUtterance(): string | { utterance: string };
  startEpisodeReal(): void;
  canvasDrawClick(event: Event): void;
};
declare var WOB_DONE_GLOBAL: boolean;
/** Without the penalty for time. */
declare var WOB_RAW_REWARD_GLOBAL: number;

/** `reward` is null until the task ends. */
type TaskStatus = Promise<{ goal: string; reward: number | null }>;

declare var arcadeTask: {
  start(seed: number | string, limitMs: number): TaskStatus;
  /** Lets time pass while the page has timers that are soon due, for at most `limitMs`. */
  settle(limitMs: number): TaskStatus;
  wait(ms: number): TaskStatus;
};
