name: The best committee that sees no price
# Prices are only bet at: no model has them as an input or a target. Expect good forecasts, and no profit.
# The first two models pool every league in the data. xG is used wherever the data has it:
#   simulator run no-odds --set 'data.join=[{files: understat}]'
betting:
  seasons: 2019-2024
  odds: best
  bankroll: 10000
models:
  ridge:
    type: sklearn
    estimator: sklearn.linear_model.Ridge
    params: {alpha: 30}
    target: blend  # half goals and half xG, in the matches that have xG
    features: [strength_diff, home_edge, title_race_diff, upper_race_diff, relegation_fight_diff, motivation_diff,
               elo_diff, "*_slow_diff", "*_fast_diff", goals_slow_total, league_goals]
    pool: all
    window: 60000
    refit: season
  logistic:  # the last four inputs tell how likely a draw is
    type: logistic
    features: [strength_diff, home_edge, title_race_diff, upper_race_diff, relegation_fight_diff, motivation_diff,
               elo_diff, mismatch, goals_slow_total, league_goals, league_draws]
    pool: all
    window: 60000
    refit: season
  fuzzy:  # one for each league, refitted on every matchday
    type: tsk
    target: blend
    features: [strength_diff, elo_diff, shots_on_target_slow_diff, motivation_diff]
committees:
  panel: {members: [ridge, logistic, fuzzy], fusion: mean}
strategies:
  value:
    forecast: panel
    pick: {type: value, min_edge: 0.02, max_odds: 10, outcomes: all}
    stake: {type: flat, amount: 1}
