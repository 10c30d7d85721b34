/** The builder's requests. Every rule and check is the service's. */

import { request, sendFileBody } from "../api/client.js";

export const FAMILY = "escape";
const ROUTE = `/builder/${FAMILY}`;

/** @returns {Promise<DraftFormat>} */
export const getFormat = () => request(ROUTE);

/** @param {string} level @returns {Promise<string>} */
export const getSource = async (level) => (await request(`${ROUTE}/source?${new URLSearchParams({ level })}`)).text;

/** @param {File} file @returns {Promise<string>} */
export const readFile = async (file) => (await sendFileBody(`${ROUTE}/read`, file)).text;

/** @param {string} text @returns {Promise<DraftCheck>} */
export const checkDraft = (text) => sendFileBody(`${ROUTE}/check`, new File([text], "draft.json"));
