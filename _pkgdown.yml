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
  - title: The three analyses
    navbar: ~
    contents: [growth-mixtures, disease-progression, mixed-membership]
  - title: Using the package
    navbar: Using the package
    contents: [switching, data-and-computing, speed]
  - title: Methods and validation
    navbar: Methods and validation
    contents: [methods-mixture, methods-outcomes, methods-progression,
               methods-membership, methods-scores,
      methods-events]
