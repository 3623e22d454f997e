// The workbench on a stored match's page. The address follows the round, so that it can be shared.

import { withQuery } from "./query.js";
import { Workbench } from "./workbench.js";

const root = document.querySelector("[data-workbench]");
const { explanationUrl, replayUrl, rounds, round, seat } = root.dataset;
const workbench = new Workbench(root, (round) => history.replaceState(history.state, "", withQuery(location.href, { round })));
const requests = {
  report: (seat) => ({ url: withQuery(explanationUrl, { seat }) }),
  round: (round) => ({ url: withQuery(replayUrl, { round }) }),
};

await workbench.open(requests, Number(rounds), Number(round), Number(seat));
if (location.hash === "#why") workbench.parts.why.scrollIntoView();
