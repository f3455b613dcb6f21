name: A stored sweep
data:
  files: null
  leagues: null
  league: null
  columns: {}
  aliases: {}
  date_order: null
  odds_format: decimal
  known_before: []
  synthetic:
    leagues: 1
    seasons: 4
    seed: 1
    teams: 4
    start: 2015
    margin: 1.0
    error: 1.0
    edge: 0.0
    truth: false
plugins: []
betting:
  odds: null
  markets:
  - 1x2
  commission: 0.0
  haircut: 0.0
  leagues: null
  seasons: null
  warmup: 2
  matchday: round
  at: early
  closing: sharpest
  bankroll: 1000.0
  reset: never
features: {}
models:
  prices:
    type: market
    odds: pinnacle
    devig: power
committees: {}
strategies:
  value:
    odds: best
    markets: null
    commission: 0.02
    haircut: null
    forecast: prices
    pick:
      type: value
      min_odds: 1.0
      max_odds: null
      min_edge: 0.0
      outcomes: best
    stake:
      type: kelly
      fraction: 0.5
    limits:
      max_bet: null
      max_exposure: 1.0
      min_stake: 0.01
      max_stake: 1000000000000.0
sweep:
  strategies.value.pick.min_edge:
  - -0.02
  - 0
  betting.matchday:
  - round
  - date
