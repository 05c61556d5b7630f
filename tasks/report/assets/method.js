// What the numbers mean, and how well they have fitted.

async function methodPage({ league, data, season }) {
  const [details, outlook] = await Promise.all([season.details, data.outlook].map(load));
  const terms = (entries) => el("dl", {}, entries.map(({ title, means }) => [el("dt", {}, title), el("dd", {}, means)]));
  const others = [
    { title: "Move", means: "Places gained or lost since a week before." },
    { title: "Trend", means: "Strength over the last ten weeks." },
    { title: "Set", means: "Shown while no chain of games links all the teams. Ratings compare only within a set." },
  ];
  const shares = { tickformat: ".0%" };
  const dots = (bins, x, y, name, color) => ({
    x: bins.map((bin) => bin[x]), y: bins.map((bin) => bin[y]), text: bins.map((bin) => `${bin.games} games`),
    name, mode: "markers", marker: { color, size: 9 },
  });
  const factor = details.correlation_factor;
  const widest = 1.1 * Math.max(...details.curve.map((bin) => bin.gap));
  const gaps = Array.from({ length: 51 }, (_, at) => (widest * at) / 50);
  const calibration = (outlook?.calibration ?? []).filter((bin) => bin.games >= 10);

  return [
    el("h1", {}, "How the ratings work"),
    soft("They use only final scores, dates and sites. Each season's rankings start from nothing; forecasts also remember earlier seasons."),
    el("div", { class: "halves" },
      section("Rankings", terms([...Object.values(RANKINGS).map((one) => ({ ...one, means: `${one.means} By ${CREDITS[one.method]}.` })), ...others])),
      section("Ratings", terms(Object.values(RATINGS).filter((one) => one.kind !== "rank"))),
      factor != null && section(`From points to odds: ${league.title}, ${season.season}`,
        soft(`Each point of Point Rating multiplied a team's odds by ${factor.toFixed(3)}, the Correlation Factor.`),
        chart("Win rate by gap in Point Rating", (colour) => ({
          traces: [
            { x: gaps, y: gaps.map((gap) => 1 / (1 + factor ** -gap)), name: "Fitted", mode: "lines", line: { color: colour("accent") } },
            dots(details.curve, "gap", "won", "Real games", colour("second")),
          ],
          x: { title: { text: "Gap in Point Rating" } }, y: { ...shares, title: { text: "Better team won" } },
        }))),
      calibration.length > 0 && section("Do the forecasts mean what they say?",
        soft("Every past game, forecast from earlier days alone. Honest chances lie on the line."),
        chart("Home wins by forecast chance", (colour) => ({
          traces: [
            { x: [0, 1], y: [0, 1], name: "Perfect", mode: "lines", line: { color: colour("accent") }, hoverinfo: "skip" },
            dots(calibration, "stated", "happened", "Real games", colour("second")),
          ],
          x: { ...shares, title: { text: "Forecast chance of a home win" } }, y: { ...shares, title: { text: "Home team won" } },
        })))),
    section("Credit", el("p", {}, credit(league)),
      el("p", {}, "The formula for Winning Propensity, the score-blind ranking and the forecasts are those of rams-ratings.")),
  ];
}

const credit = (league) => [
  "Point Rating, Correlation Factor and Winning Propensity are from ", el("a", { href: "https://ramsrating.com" }, "RAMS"),
  ". Strength and the win-loss and predictive rankings are the work of ", el("a", { href: "http://www.dolphinsim.com" }, "Andy Dolphin"), ".",
  league.sources.map((one) => ` Scores: ${one.credit}. ${one.terms}.${one.notice ? ` ${one.notice}` : ""}`),
];
