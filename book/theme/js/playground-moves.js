// Follows the playground's graph. It only carries numbers from place to place, as each edge says.
// `book/builder/src/playground/graph.rs` describes the data.
"use strict";

/**
 * @typedef {"finished" | "refused" | "discarded" | "evicted"} JobFate
 *
 * @typedef {object} PoolEdge
 * @property {number} to
 * @property {number[]} jobs
 * @property {number[]} workers
 * @property {[number, JobFate][]} gone
 * @property {string} story
 *
 * @typedef {object} PoolState
 * @property {number} busy
 * @property {number} idle
 * @property {number} queued
 * @property {"running" | "blocked" | null} caller
 * @property {Record<string, PoolEdge | undefined>} edges
 */

/** One moment of play: a state, and the numbers of its jobs and workers. It never changes. */
class PoolMoment {
    /** @type {PoolMoment | null} */
    previous = null;
    /** @type {number[]} The workers' jobs, then the caller's, then the queue. */
    jobs = [];
    /** @type {number[]} The busy ones, then the idle ones. */
    workers = [];
    /** @type {Record<JobFate, number[]>} */
    gone = { finished: [], refused: [], discarded: [], evicted: [] };
    nextJob = 1;
    nextWorker = 0;
    story = "A new pool has no workers.";

    /**
     * @param {PoolState[]} states
     * @param {number} at
     */
    constructor(states, at = 0) {
        this.states = states;
        this.state = states[at];
    }

    get queue() {
        return this.jobs.slice(this.jobs.length - this.state.queued);
    }

    /**
     * The moment after `move`, or this one if the graph has no such move here.
     * @param {string} move
     * @returns {PoolMoment}
     */
    after(move) {
        const edge = this.state.edges[move];
        if (!edge) return this;
        const jobs = [...this.jobs, this.nextJob];
        const workers = [...this.workers, this.nextWorker];

        const next = new PoolMoment(this.states, edge.to);
        next.previous = this;
        next.jobs = edge.jobs.map((place) => jobs[place]);
        next.workers = edge.workers.map((place) => workers[place]);
        next.nextJob = this.nextJob + Number(move === "submit");
        next.nextWorker = this.nextWorker + Number(next.workers.includes(this.nextWorker));
        next.gone = { ...this.gone };
        for (const [place, fate] of edge.gone) next.gone[fate] = [...next.gone[fate], jobs[place]];
        next.story = edge.story.replace(/\{([jw])(\d+)\}/g, (_, kind, place) =>
            String((kind === "j" ? jobs : workers)[place]));
        return next;
    }
}
