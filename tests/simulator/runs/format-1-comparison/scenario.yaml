runs:
  early:
    name: c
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
      odds: bet365
      markets:
      - 1x2
      commission: 0.0
      haircut: 0.0
      leagues:
      - SYN1
      seasons: 2016-2018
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
        odds: sharpest
        devig: power
    committees: {}
    strategies:
      home:
        odds: null
        markets: null
        commission: null
        haircut: null
        forecast: null
        pick:
          type: home
          min_odds: 1.0
          max_odds: null
          selection: home
        stake:
          type: flat
          amount: 10.0
        limits:
          max_bet: null
          max_exposure: 1.0
          min_stake: 0.01
          max_stake: 1000000000000.0
    sweep: {}
  close:
    name: c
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
      odds: bet365
      markets:
      - 1x2
      commission: 0.0
      haircut: 0.0
      leagues:
      - SYN1
      seasons: 2016-2018
      warmup: 2
      matchday: round
      at: close
      closing: sharpest
      bankroll: 1000.0
      reset: never
    features: {}
    models:
      prices:
        type: market
        odds: sharpest
        devig: power
    committees: {}
    strategies:
      home:
        odds: null
        markets: null
        commission: null
        haircut: null
        forecast: null
        pick:
          type: home
          min_odds: 1.0
          max_odds: null
          selection: home
        stake:
          type: flat
          amount: 10.0
        limits:
          max_bet: null
          max_exposure: 1.0
          min_stake: 0.01
          max_stake: 1000000000000.0
    sweep: {}
