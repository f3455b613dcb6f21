name: Ten folk systems
# An invented league. For real ones: simulator run systems --data football-data
data:
  synthetic: {leagues: 4, seasons: 10, seed: 1}
betting:
  bankroll: 10000
features:
  calendar: {divisions: [[SYN1, SYN2], [SYN3, SYN4]]}
strategies:
  bounce-back:                # home underdogs who have lost their last two
    where: selection == "home" and 3 <= odds <= 5 and team_losing_streak >= n
    params: {n: 2}
  hot-hand:                   # a team that has won its last four
    where: team_winning_streak >= 4
  bankers:                    # very short favourites
    where: odds <= 1.35
  due-a-win:                  # a home team with no win in six
    where: selection == "home" and team_winless_streak >= 6
  promoted-early:             # newly promoted teams at home, before the league has their measure
    where: selection == "home" and team_promoted and round <= 10
  bogey-team:                 # an outsider that won two of the last three meetings
    where: team_h2h_wins >= 2 and odds > opponent_odds
  even-draws:                 # the draw between evenly matched teams that score little
    where: selection == "draw" and abs(home_odds - away_odds) < 0.6 and max(home_over_share, away_over_share) <= 0.4
  must-win:                   # a relegation fighter against a team with nothing to play for
    where: team_relegation_fight > 0.3 and opponent_motivation < 0.1
  goal-fest:                  # over 2.5 goals when both teams' matches have been full of them
    where: selection == "over" and min(home_over_share, away_over_share) >= 0.6
    markets: totals
  lay-the-draw:               # when both teams score freely
    where: selection == "draw" and min(home_form_goals_for, away_form_goals_for) >= 1.5
    side: lay
    lay_spread: 0.02
sweep:
  strategies.bounce-back.params.n: [1, 2, 3, 4]
