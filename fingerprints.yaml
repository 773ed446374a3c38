code:
  download: 039943d5692c1113
  prepare: 514dc06eb8a5d610
  validate: 70431e988516dd49
  extract: ddb29beb5f4f11b4
  finetune: 5073f70211442bf8
  extract_tuned: ffa4085af375f353
  train_ecc: cb2fa98ab43a596d
  train_cm: 0e6d66898954a0cb
  train_fusion: 47dfd572ba208040
  mine_rules: 70de5bf11b96fcc1
  refine_crf: f5bc845b71ae1daf
  evaluate: 5f843d5c49d0c643
  select: ea0ca424fc05548a
  report: 49a8fd963b13cdf1
sources:
  demo: 427ed4628b358f88
labels:
  demo: ebe53cf3ec0013d2
extractors:
  densenet: none
  fast: none
networks:
  densenet: none
