name: A stored run
data:
  files: null
  league: null
  columns: {}
  known_before: []
  ignore: []
  aliases: {}
  date_order: null
  timezone: null
  encoding: null
  odds_format: decimal
  quotes: null
  leagues: null
  join: []
  synthetic:
    type: synthetic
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
  odds: bet365
  markets:
  - 1x2
  lines: null
  side: null
  lay_spread: null
  commission: null
  haircut: 0.0
  leagues:
  - SYN1
  seasons: 2016-2018
  warmup: 2
  matchday: round
  at: early
  max_age: 24h
  closing: sharpest
  bankroll: 1000.0
  reset: never
  histories: 20
  all_bets: false
features: {}
models:
  goals:
    type: dixon-coles
    features: []
    select: null
    window: 1900
    refit: matchday
    pool: league
    distribution: dixon-coles
    decay: 0.002
    weight: null
    spread: null
    target: goals
    xg_share: 0.5
    uncertainty: false
committees: {}
strategies:
  value:
    odds: null
    markets:
    - 1x2
    - totals
    lines: null
    side: null
    lay_spread: null
    commission: null
    haircut: null
    at: null
    forecast: goals
    pick:
      type: value
      features: []
      min_odds: 1.0
      max_odds: null
      min_edge: 0.0
      outcomes: best
    where: null
    params: {}
    stake:
      type: kelly
      features: []
      fraction: 1.0
    limits:
      max_bet: null
      max_exposure: 1.0
      min_stake: 2.0
      max_stake: 20.0
      max_win: null
  layer:
    odds: null
    markets: null
    lines: null
    side: lay
    lay_spread: 0.02
    commission: null
    haircut: null
    at: null
    forecast: null
    pick:
      type: favourite
      features: []
      min_odds: 1.0
      max_odds: null
    where: null
    params: {}
    stake:
      type: flat
      features: []
      amount: 10.0
    limits:
      max_bet: null
      max_exposure: 1.0
      min_stake: 0.01
      max_stake: 1000000000000.0
      max_win: null
sweep: {}
choose: null
