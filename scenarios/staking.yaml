name: Every stake rule on one forecast, in a synthetic league
data:
  synthetic: {leagues: 6, seasons: 6, seed: 1}
betting:
  odds: best
  bankroll: 1000
models:
  sharp: {type: market, odds: sharpest}
strategies:
  flat: {pick: &pick {type: value, min_edge: 0.02}, stake: {type: flat, amount: 10}}
  percent: {pick: *pick, stake: {type: percent, fraction: 0.01}}
  to-win: {pick: *pick, stake: {type: to-win, amount: 20}}
  quarter-kelly: {pick: *pick, stake: {type: kelly, fraction: 0.25}}
  kelly: {pick: *pick, stake: kelly}
  joint-kelly: {pick: *pick, stake: joint-kelly}
  drawdown-kelly: {pick: *pick, stake: {type: drawdown-kelly, alpha: 0.7, beta: 0.1}}
  max-sharpe: {pick: *pick, stake: {type: max-sharpe, fraction: 0.03}}
  martingale: {pick: *pick, stake: {type: martingale, amount: 5}}
  fibonacci: {pick: *pick, stake: {type: fibonacci, amount: 5}}
