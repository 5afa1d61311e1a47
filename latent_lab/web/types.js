/**
 * The shapes of what Python sends. Marks and panels mirror the dataclasses in latent_lab/stage.
 *
 * @typedef {{kind: "Array", shape: number[], data: Float32Array | Uint8Array}} Grid
 * @typedef {{kind: string, [field: string]: any}} Part A scene, panel, mark or track.
 * @typedef {{kind: string, name: string, label: string, [detail: string]: any}} Control
 * @typedef {{url: string, rate: number, seconds: number}} Sound
 * @typedef {[number, number]} Pair
 *
 * @typedef {object} Answer
 * @property {Part | null} scene
 * @property {string} problem Why there is no scene.
 * @property {Control[]} controls
 * @property {Record<string, string>} state The values that Python accepted.
 * @property {string[]} names Every name that the page reads.
 * @property {string[]} sampleNames What a new sample forgets.
 * @property {boolean} awaitsRelease The page left work undone until the hand lets go.
 * @property {string[]} ignored What made no sense in the link.
 * @property {number} serial Which request this answers; 0 for the link.
 * @property {boolean} private
 * @property {Sound | null} download
 *
 * @typedef {object} View Draws one panel.
 * @property {HTMLElement} root
 * @property {(panel: Part) => void | Promise<void>} paint
 * @property {() => void} destroy
 *
 * @typedef {object} Component What Streamlit hands to a module.
 * @property {any} data
 * @property {HTMLElement} parentElement
 * @property {(name: string, value: unknown) => void} setStateValue
 */
export {};
