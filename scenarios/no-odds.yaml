name: The best committee that sees no price
# Every league in the data is pooled; the more leagues, the better the forecasts.
betting:
  seasons: 2019-2024
  odds: best
  bankroll: 10000
models:
  ridge: &pooled
    type: sklearn
    estimator: sklearn.linear_model.Ridge
    params: {alpha: 300}
    features: [elo_diff, pi_diff, pi_venue_diff, "*_slow_diff", "*_fast_diff", "*_lasting_diff", "*doubt*_diff",
               "*points_per_game_diff", position_diff, league_home_advantage]
    pool: all
    window: 60000
    refit: season
  logistic:
    type: logistic
    params: {C: 0.003}
    features: [elo_diff, pi_diff, pi_venue_diff, "*_slow_diff", "*_fast_diff", "*_lasting_diff", "*doubt*_diff",
               "*points_per_game_diff", position_diff, "league_*", mismatch, "*_slow_total", "*_lasting_total", home_played]
    pool: all
    window: 60000
    refit: season
  trees:
    type: gradient-boosting
    params: {max_iter: 200, learning_rate: 0.04, max_depth: 3, min_samples_leaf: 200, max_features: 0.3, max_bins: 63}
    features: [elo_diff, pi_diff, pi_venue_diff, "*_slow_diff", "*_fast_diff", "*_lasting_diff", "*_position",
               "league_*", "*_slow_total", home_played]
    pool: all
    window: 60000
  goals: {type: dixon-coles}
  eps: {type: tsk}
committees:
  panel: {members: [ridge, logistic, trees, goals], fusion: log-pool, window: 15000}
  st: {members: [ridge, logistic, trees, goals], fusion: stacking, window: 15000}
  all: {members: [ridge, logistic, trees, goals, eps], fusion: log-pool, window: 15000}
  two: {members: [ridge, logistic], fusion: mean}
strategies:
  value:
    forecast: panel
    pick: {type: value, min_edge: 0.02, max_odds: 10, outcomes: all}
    stake: {type: flat, amount: 1}
