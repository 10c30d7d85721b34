// The parts of Chrome's extension API that this extension uses.

type ChromeEvent<Arguments extends unknown[]> = {
  addListener(listener: (...values: Arguments) => unknown): void;
  removeListener(listener: (...values: Arguments) => unknown): void;
};
type ChromePort = {
  name: string;
  postMessage(message: string): void;
  disconnect(): void;
  onMessage: ChromeEvent<[string]>;
  onDisconnect: ChromeEvent<[]>;
};
type ChromeTab = { id: number };
type ChromeDebuggee = { tabId?: number };
type ChromeStorage<Items> = {
  get(key: keyof Items): Promise<Partial<Items>>;
  set(items: Items): Promise<void>;
  clear(): Promise<void>;
};

declare const chrome: {
  debugger: {
    attach(target: ChromeDebuggee, version: string): Promise<void>;
    detach(target: ChromeDebuggee): Promise<void>;
    getTargets(): Promise<{ tabId?: number; title: string; url: string }[]>;
    sendCommand(target: ChromeDebuggee, method: string, params?: object): Promise<unknown>;
    onEvent: ChromeEvent<[ChromeDebuggee, string, unknown]>;
    onDetach: ChromeEvent<[ChromeDebuggee, "target_closed" | "canceled_by_user"]>;
  };
  declarativeNetRequest: {
    updateSessionRules(change: { removeRuleIds: number[]; addRules?: object[] }): Promise<void>;
  };
  runtime: { connect(options: { name: string }): ChromePort; onConnect: ChromeEvent<[ChromePort]> };
  sidePanel: { setPanelBehavior(behavior: { openPanelOnActionClick: boolean }): Promise<void> };
  storage: { local: ChromeStorage<{ pairing: TabPairing }>; session: ChromeStorage<{ account: TabAccount }> };
  tabs: {
    query(filter: { active?: boolean; currentWindow?: boolean }): Promise<ChromeTab[]>;
    remove(tabId: number): Promise<void>;
    onActivated: ChromeEvent<[]>;
    onCreated: ChromeEvent<[ChromeTab]>;
    onUpdated: ChromeEvent<[]>;
  };
};
