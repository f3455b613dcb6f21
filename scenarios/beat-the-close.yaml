name: The closing-line model beside two published rules
# Every league in the data is pooled; the more leagues and earlier seasons, the better the model.
# The sharpest price is Pinnacle's until July 2025, then the exchange's or the average. For other seasons:
#   simulator run beat-the-close --set betting.seasons=2025
betting:
  seasons: 2019-2024
  warmup: 0
  odds: best
  bankroll: 10000
models:
  closing-line: {type: closing-line}
  sharpest: {type: market, odds: sharpest}
strategies:
  closing-line: &model
    forecast: closing-line
    pick: {type: value, min_edge: 0.02, max_odds: 10, outcomes: all}
    stake: {type: flat, amount: 1}
  buchdahl: &buchdahl {<<: *model, forecast: sharpest}
  kaunitz: &kaunitz
    pick: {type: consensus, margin: 0.05, max_odds: 10}
    stake: {type: flat, amount: 1}
  closing-line-totals: {<<: *model, markets: [totals]}
  buchdahl-totals: {<<: *buchdahl, markets: [totals]}
  kaunitz-totals: {<<: *kaunitz, markets: [totals]}
  closing-line-handicap: {<<: *model, markets: [handicap]}
  buchdahl-handicap: {<<: *buchdahl, markets: [handicap]}
  kaunitz-handicap: {<<: *kaunitz, markets: [handicap]}
