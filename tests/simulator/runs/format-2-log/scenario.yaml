log:
  files:
  - <DataFrame>
  league: null
  columns: {}
  known_before: []
  ignore: []
  aliases: {}
  date_order: null
  timezone: null
  encoding: null
  odds_format: null
  quotes: null
  commission: null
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
betting:
  bankroll: 1000.0
  closing: sharpest
  matchday: round
  reset: never
