// The shapes in docs/developing/protocol.md, for the type checker. No page loads this file.

/**
 * @typedef {string} Card A rank and a suit, such as "7H".
 * @typedef {(Card | null)[]} Places
 * @typedef {"waiting" | "countdown" | "playing" | "paused" | "between" | "over" | "closed"} Phase
 * @typedef {{x: number, y: number}} Point
 */

/**
 * @typedef {{rounds: number, same_rank: boolean, jokers: boolean}} Rules
 * @typedef {Rules & {all_six: boolean, decider: boolean, handicap: number, level: string | null}} Terms
 */

/**
 * What it takes to render a table.
 * @typedef {object} Position
 * @property {Phase} phase
 * @property {number} seat The seat rendered at the bottom.
 * @property {number} match
 * @property {number} round
 * @property {Rules} rules
 * @property {number[]} score
 * @property {number[]} series
 * @property {number[] | null} [record] Each seat's wins and the draws, over all the pair's tables.
 * @property {number} flips
 * @property {Places} piles
 * @property {number[]} depths
 * @property {number[]} sides
 * @property {Places} hand
 * @property {Places[]} [hands] Both hands in seat order, to render them face up.
 * @property {number[]} left
 * @property {boolean[]} asked
 */

/**
 * @typedef {object} Round
 * @property {number} winner
 * @property {"cards" | "claim"} how
 * @property {number[]} left
 * @property {number} ms
 * @property {number | null} closest_ms
 */

/**
 * @typedef {object} Live
 * @property {"state"} type
 * @property {number} version
 * @property {number} clock
 * @property {number | null} until
 * @property {boolean[]} here
 * @property {boolean[]} ready
 * @property {(number | null)[]} links
 * @property {number[]} held
 * @property {number} window
 * @property {{seat: number, prize: "round" | "match", at: number} | null} claim
 * @property {Round[]} rounds
 * @property {{winner: number | null, how: string} | null} result
 * @property {(string | null)[]} goes_on
 * @property {Terms} terms
 * @property {boolean[]} rematch
 * @property {boolean} one_match
 * @property {number | null} ends_at
 * @property {number} watchers
 * @property {{ms: number, flip_penalty: number} | null} solo
 * @property {(Terms | null)[]} proposals
 * @property {(number | null)[]} signing_up
 * @property {({emote: string, at: number} | null)[]} reactions
 * @property {boolean[]} ready_next
 * @property {boolean[]} holding
 * @property {(number | null)[]} away_left
 * @property {"idle" | "staff" | "player" | "account_gone" | null} closed_by
 * @property {"left" | "removed" | "break" | "no_show" | "paused" | "ended" | "time_up"
 *   | "called_off" | null} close_reason
 */

/**
 * @typedef {Position & Live} State
 * @typedef {{winner: number, ms: number, pile: number, at: number}} Race
 * @typedef {Omit<State, "seat" | "hand" | "goes_on"> & {seat: null, race: Race | null}} PublicState
 * @typedef {{type: "refused", card: Card, why: string, by_ms?: number, early_ms?: number}} Refusal
 * @typedef {{type: string, [field: string]: unknown}} Command
 * @typedef {"connecting" | "open" | "lost" | "blocked" | "unreachable" | "limited" | "taken"
 *   | "moving" | "signed-out" | "banned" | "barred"} Link
 */

/**
 * Texts that a kind of game has in place of a match's.
 * @typedef {Partial<Record<"terms" | "roundStart" | "flip" | "holding" | "offline" | "closed", string>>} Wording
 */

export {};
