// Each outcome's chance, given some picks. It knows only the simulated seasons, and no rule.

// With fewer seasons that have every pick, their own noise is worse than the approximation.
const LEAST_FOR_EVERY_PICK = 1000;
// In that, a pick narrows the seasons if so many are left, and it moves the outcome by so many standard errors.
const [LEAST_SEASONS, CLEAR_MOVE] = [400, 8];
// A shift is shrunk by so many times its variance. Otherwise the noise of many picks would make a rare outcome likely.
const NOISE = 2;

// Rows of bits, one for each season: each game's home wins, each one's ties, and each outcome.
export async function unpacked(data) {
  const bytes = Uint8Array.from(atob(data.bits), (letter) => letter.charCodeAt(0));
  const whole = await new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"))).arrayBuffer();
  const words = data.seasons / 32;
  return (row) => new Int32Array(whole, 4 * words * row, words);
}

function shared(first, second) {
  let count = 0;
  for (let at = 0; at < first.length; at++) {
    let bits = first[at] & second[at];
    bits -= (bits >>> 1) & 0x55555555;
    bits = (bits & 0x33333333) + ((bits >>> 2) & 0x33333333);
    count += Math.imul((bits + (bits >>> 4)) & 0x0f0f0f0f, 0x01010101) >>> 24;
  }
  return count;
}

function narrow(kept, seasons) {
  for (let at = 0; at < kept.length; at++) kept[at] &= seasons[at];
}

// The seasons in which a game has one result.
export function seasonsWith(way, number, { games }, row) {
  const [home, tie] = [row(number), row(games.length + number)];
  return way === "h" ? home : way === "d" ? tie : home.map((bits, at) => ~(bits | tie[at]));
}

const logOdds = (count, total) => Math.log((count + 0.5) / (total - count + 0.5));

const shifted = (chance, shift) => chance / (chance + (1 - chance) * Math.exp(-shift));
const sum = (figures) => figures.reduce((total, figure) => total + figure, 0);

// Makes approximate chances agree: those for the same places add up to them, and none passes one that it needs.
function reconciled(chances, { pools, needs }) {
  for (const [places, members] of pools) {
    let shift = 0;
    for (let step = 4; step > 0.001; step /= 2) shift += sum(members.map((at) => shifted(chances[at], shift))) > places ? -step : step;
    for (const at of members) chances[at] = shifted(chances[at], shift);
  }
  return needs.map((needed, at) => Math.min(chances[at], ...needed.map((other) => chances[other])));
}

// Returns how many seasons have every pick, each outcome's chance, and whether those are approximate.
export function given(picks, outcomes, data) {
  const total = data.seasons;
  const every = new Int32Array(total / 32).fill(-1);
  const [sizes, fitting] = [picks.map((seasons) => shared(seasons, seasons)), every.slice()];
  picks.forEach((seasons) => narrow(fitting, seasons));
  const left = shared(fitting, fitting);

  // The picks that move it most narrow the seasons. Each of the others shifts its log-odds as it would alone.
  function approximately(outcome) {
    const before = logOdds(shared(outcome, outcome), total);
    const moves = picks.map((seasons, at) => {
      const [count, size] = [shared(seasons, outcome), sizes[at]];
      const error = Math.sqrt((1 / (count + 0.5) + 1 / (size - count + 0.5)) * (1 - size / total));
      return [seasons, size && logOdds(count, size) - before, error];
    });
    const kept = every.slice();
    let shift = 0;
    for (const [seasons, move, error] of moves.sort((a, b) => Math.abs(b[1]) - Math.abs(a[1]))) {
      if (Math.abs(move) > CLEAR_MOVE * error && shared(kept, seasons) >= LEAST_SEASONS) narrow(kept, seasons);
      else if (move ** 2 > NOISE * error ** 2) shift += move - (NOISE * error ** 2) / move;
    }
    return shifted(shared(kept, outcome) / shared(kept, kept), shift);
  }

  const isApproximate = left < Math.min(LEAST_FOR_EVERY_PICK, total);
  const chances = isApproximate ? reconciled(outcomes.map(approximately), data) : outcomes.map((outcome) => shared(fitting, outcome) / left);
  return { left, isApproximate, chances };
}
