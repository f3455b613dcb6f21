name: Fuzzy networks against support vector regression, on ranked inputs
data:
  leagues: [E0, I1, SP1, F1]  # all four have shots from 2005/06
betting:
  seasons: 2008-2012
  odds: bet365
  bankroll: 10000
models:
  tsk-gain: &tsk
    type: tsk
    order: 0
    features: &inputs
      - "*points_per_game*"
      - "*form_points*"
      - "*goals_*_per_game*"
      - "*form_goals_*"
      - "*shots*_for*"
      - "*shots*_against*"
    select: &gain {by: info-gain, top: 6}
    window: 1140  # three seasons
  tsk-ratio: {<<: *tsk, select: &ratio {by: gain-ratio, top: 6}}
  tsk-chi: {<<: *tsk, select: &chi {by: chi-squared, top: 6}}
  epsilon-gain: &epsilon {type: epsilon-svr, C: range, features: *inputs, select: *gain, window: 1140}
  epsilon-ratio: {<<: *epsilon, select: *ratio}
  epsilon-chi: {<<: *epsilon, select: *chi}
  nu-gain: &nu {<<: *epsilon, type: nu-svr}
  nu-ratio: {<<: *nu, select: *ratio}
  nu-chi: {<<: *nu, select: *chi}
committees:
  fuzzy: {members: [tsk-gain, tsk-ratio, tsk-chi], fusion: mean}
  svr: {members: [epsilon-gain, epsilon-ratio, epsilon-chi, nu-gain, nu-ratio, nu-chi], fusion: mean}
  both: {members: [fuzzy, svr], fusion: mean}
strategies:
  tsk-gain: &backed {forecast: tsk-gain, pick: most-likely, stake: &stake {type: flat, amount: 1}}
  tsk-ratio: {<<: *backed, forecast: tsk-ratio}
  tsk-chi: {<<: *backed, forecast: tsk-chi}
  epsilon-gain: {<<: *backed, forecast: epsilon-gain}
  epsilon-ratio: {<<: *backed, forecast: epsilon-ratio}
  epsilon-chi: {<<: *backed, forecast: epsilon-chi}
  nu-gain: {<<: *backed, forecast: nu-gain}
  nu-ratio: {<<: *backed, forecast: nu-ratio}
  nu-chi: {<<: *backed, forecast: nu-chi}
  fuzzy: {<<: *backed, forecast: fuzzy}
  svr: {<<: *backed, forecast: svr}
  both: {<<: *backed, forecast: both}
  both-value: {<<: *backed, forecast: both, pick: {type: value, min_edge: 0.05}}
  favourites: {pick: favourite, stake: *stake}
