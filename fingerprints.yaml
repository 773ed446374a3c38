code:
  download: b81bb3a1f33104cd
  prepare: 1321e99b46ee6bed
  validate: c0fd357f0338ee2d
  extract: 3b060604c3c73808
  finetune: bcd2675c409c1f10
  extract_tuned: f7352188313ffa9a
  train_ecc: c411a9b78ab86316
  train_cm: 4a59417089250eff
  train_fusion: c0b9c3f901d73e68
  mine_rules: adf8e025047c50d3
  refine_crf: 7f5cb96c9e459e21
  evaluate: 3a34042ce76611a7
  select: 9e7d05264649fc18
  report: db65394868c24fbe
sources:
  demo: 427ed4628b358f88
labels:
  demo: ebe53cf3ec0013d2
extractors:
  densenet: none
  fast: none
networks:
  densenet: none
