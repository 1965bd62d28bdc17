// The energy of a replay's dynamic bodies in each frame, in joules. Springs and rotors are left out.

import { Quaternion, Vector3 } from "three";

/**
 * Kinetic energy is Σ (m v² + ω · I ω) / 2. Potential energy is -g · Σ m x, for the centres of mass
 * x, and so is zero at the origin.
 * @param {import("./replay.js").Replay} replay
 */
export function energiesOf(replay) {
  const { gravities, lengthUnit } = replay.header;
  const [vector, center, gravity] = [new Vector3(), new Vector3(), new Vector3()];
  const [rotation, axes] = [new Quaternion(), new Quaternion()];
  /** Each body's kinetic energy and m x. Only those that change are worked out again. */
  const terms = new Float64Array(4 * replay.bodyCount);
  /** @type {{kinetic: number[], potential: number[]}} */
  const energies = { kinetic: [], potential: [] };
  /** @type {Set<number>} */
  const dynamic = new Set();

  /** @param {number} body */
  function renewTerms(body) {
    const dynamics = replay.kind(body)?.dynamics;
    if (!dynamics) return void dynamic.delete(body);
    dynamic.add(body);
    const { mass, moments } = dynamics;
    axes.fromArray(dynamics.axes).premultiply(replay.rotation(body, rotation)).invert();
    const { x, y, z } = replay.angularVelocity(body, vector).applyQuaternion(axes);
    const spinning = moments[0] * x * x + moments[1] * y * y + moments[2] * z * z;
    terms[4 * body] = (mass * replay.linearVelocity(body, vector).lengthSq() + spinning) / 2;
    center.fromArray(dynamics.center).applyQuaternion(rotation).add(replay.position(body, vector));
    center.multiplyScalar(mass * dynamics.gravityScale).toArray(terms, 4 * body + 1);
  }

  let next = 0;
  replay.track.scan((changed) => {
    if (gravities[next]?.frame === replay.frame) gravity.fromArray(gravities[next++].value);
    for (const body of changed) renewTerms(body);
    // Summed anew, since a running sum would keep the rounding of a body that has blown up.
    let [kinetic, potential] = [0, 0];
    for (const body of dynamic) {
      kinetic += terms[4 * body];
      potential -= gravity.dot(vector.fromArray(terms, 4 * body + 1));
    }
    energies.kinetic.push(kinetic / lengthUnit ** 2);
    energies.potential.push(potential / lengthUnit ** 2);
  });
  return energies;
}
