name: Every model on the Premier League
data:
  leagues: [E0, E1]
betting:
  leagues: [E0]
  seasons: 2019-2023
models:
  base-rates: base-rates
  market: market
  elo: elo
  pi-ratings: pi-ratings
  poisson: poisson
  dixon-coles: dixon-coles
  tsk: tsk
  mamdani: mamdani
  epsilon-svr: epsilon-svr
  nu-svr: nu-svr
  svc: svc
  knn: knn
  nearest-mean: nearest-mean
  mahalanobis: mahalanobis
  quadratic-bayes: quadratic-bayes
  parzen: parzen
  perceptron: perceptron
  least-squares: least-squares
  generalized-linear: generalized-linear
  mlp: mlp
  logistic: logistic
  gradient-boosting: gradient-boosting
  tsk-ranked: {type: tsk, select: {by: info-gain, top: 6}}
committees:
  majority-vote: {members: &members [tsk, epsilon-svr, nu-svr, dixon-coles], fusion: majority-vote}
  weighted-vote: {members: *members, fusion: weighted-vote}
  mean: {members: *members, fusion: mean}
  log-pool: {members: *members, fusion: log-pool}
  decision-templates: {members: *members, fusion: decision-templates}
  dempster-shafer: {members: *members, fusion: dempster-shafer}
  fuzzy-integral: {members: *members, fusion: fuzzy-integral}
  stacking: {members: *members, fusion: stacking}
strategies:
  value: {forecast: log-pool, pick: {type: value, min_edge: 0.05}, stake: &stake {type: flat, amount: 2}}
  most-likely: {forecast: log-pool, pick: most-likely, stake: *stake}
  threshold: {forecast: tsk, pick: {type: threshold, home: 0.5, away: -0.5, draw: [-0.1, 0.1]}, stake: *stake}
  agreement: {forecast: log-pool, pick: agreement, stake: *stake}
