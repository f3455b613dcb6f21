name: Goals markets, lays and the time to bet, in a synthetic league
data:
  synthetic: {leagues: 1, seasons: 5, seed: 1}
betting:
  at: 24h
  odds: betfair-exchange
  commission: 0.02
models:
  goals: {type: dixon-coles}
strategies:
  lay-the-draw: {pick: draw, side: lay, stake: {type: flat, amount: 2}}
  back-or-lay:
    side: both
    markets: [1x2, double-chance, draw-no-bet]
    pick: {type: value, min_edge: 0.05}
    stake: {type: joint-kelly, fraction: 0.02}
  every-line:
    markets: [totals, home-totals, away-totals]
    lines: all
    pick: {type: value, min_edge: 0.15}
    stake: {type: flat, amount: 0.5}
  my-accounts:
    odds: [bet365, william-hill, betfair-exchange]
    markets: [btts, correct-score]
    pick: {type: value, min_edge: 0.1}
    stake: {type: flat, amount: 2}
    limits: {max_win: 50}
sweep:
  betting.at: [2d, 6h, 30m]
