name: A stored run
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
    teams: 8
    start: 2015
    margin: 1.0
    error: 1.0
    edge: 0.0
    truth: false
plugins: []
betting:
  odds: bet365
  markets:
  - 1x2
  - totals
  - handicap
  commission: 0.0
  haircut: 0.0
  leagues:
  - SYN1
  seasons: 2018-2018
  warmup: 2
  matchday: round
  at: early
  closing: sharpest
  bankroll: 1000.0
  reset: never
features: {}
models:
  goals:
    type: poisson
    features: []
    select: null
    window: 1900
    refit: matchday
    pool: league
    decay: 0.002
    spread: 0.25
  fuzzy:
    type: tsk
    features:
    - table
    - form
    - shots
    - ratings
    - strength
    - motivation
    select:
      by:
        type: info-gain
        discretise: mdl
        inconsistency: 0.05
      top: 2
    window: 1900
    refit: matchday
    pool: league
    target: goal-difference
    partition: subtractive
    membership: gaussian
    radius: null
    squash: 1.5
    sets: 2
    ridge: null
    epochs: 20
    step: 0.1
    validation: 0.2
    patience: 5
    order: 1
committees:
  panel:
    members:
    - goals
    - fuzzy
    fusion:
      type: log-pool
      shrinkage: 20.0
    window: 15000
    refit: matchday
    pool: all
strategies:
  kelly:
    odds: null
    markets: null
    commission: null
    haircut: null
    forecast: panel
    pick:
      type: value
      min_odds: 1.0
      max_odds: null
      min_edge: 0.1
      outcomes: best
    stake:
      type: kelly
      fraction: 0.1
    limits:
      max_bet: 0.02
      max_exposure: 1.0
      min_stake: 6.0
      max_stake: 1000000000000.0
  draws:
    odds: null
    markets: null
    commission: null
    haircut: null
    forecast: null
    pick:
      type: draw
      min_odds: 1.0
      max_odds: null
      selection: draw
    stake:
      type: flat
      amount: 10.0
    limits:
      max_bet: null
      max_exposure: 1.0
      min_stake: 0.01
      max_stake: 1000000000000.0
sweep: {}
