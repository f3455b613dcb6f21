name: Demo
data:
  synthetic: {leagues: 1, seasons: 7, seed: 1}
betting:
  bankroll: 1000
models:
  fuzzy: {type: tsk}
  epsilon-svr: {type: epsilon-svr}
  nu-svr: {type: nu-svr}
committees:
  panel: {members: [fuzzy, epsilon-svr, nu-svr], fusion: log-pool}
strategies:
  flat-value:
    forecast: panel
    pick: {type: value, min_edge: 0.05}
    stake: {type: flat, amount: 2}
  quarter-kelly:
    forecast: panel
    pick: {type: value, min_edge: 0.05}
    stake: {type: kelly, fraction: 0.25}
    limits: {max_bet: 0.02, max_exposure: 0.2}
  best-price:
    forecast: panel
    pick: {type: value, min_edge: 0.05, max_odds: 5}
    stake: {type: percent, fraction: 0.005}
    odds: best
  favourites:
    pick: favourite
    stake: {type: flat, amount: 2}
  random:
    pick: random
    stake: {type: flat, amount: 2}
sweep:
  strategies.quarter-kelly.pick.min_edge: [0, 0.02, 0.05, 0.1]
  strategies.quarter-kelly.stake.fraction: [0.1, 0.25, 0.5]
