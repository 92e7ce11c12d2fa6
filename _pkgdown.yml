template:
  bootstrap: 5

reference:
  - title: Growth mixtures
    contents: has_concept("mixture")
  - title: Disease progression
    contents: has_concept("progression")
  - title: Mixed membership trajectories
    contents: has_concept("membership")
  - title: Dementia, death and dropout
    contents: has_concept("events")
  - title: For every fit
    contents: has_concept("shared")

articles:
  - title: Guides
    navbar: ~
    contents: [cogtraj, scores, events, trials, switching, data-and-computing, speed]
  - title: The three papers
    navbar: The three papers
    contents: [growth-mixtures, disease-progression, mixed-membership]
  - title: Methods and validation
    navbar: Methods and validation
    contents: [methods-mixture, methods-outcomes, methods-progression, methods-membership,
      methods-scores, methods-events]
