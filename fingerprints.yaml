code:
  download: d64b669b33c14762
  prepare: 64538bd3f17570d4
  validate: 0d7cd47483c8d073
  extract: 12222f30f17f929f
  finetune: df216e487860785e
  extract_tuned: 89c24f6c101d3f9e
  train_ecc: ebcc790df3571eb1
  train_cm: 21887744d4bbb63a
  train_fusion: 3395c94d1ec36dc1
  train: ffb4768c8e3c0e7f
  mine_rules: ef5ea9cc18ae947a
  refine_crf: 1c5ee7fb9450326c
  evaluate: 559988eafac7221f
  select: 0543ee138ed0b381
  report: 7638b3e394408168
methods:
  fusion: 4d26de9145e9d765
  ecc: 12afccdc9a53a318
  svm: 81bd3141c74680bb
device: auto
sources:
  demo: 427ed4628b358f88
labels:
  demo: ecb7572a82e62bda
extractors:
  densenet: adaa9776f5ae40d1
  fast: 77c279e59ae26b28
networks:
  densenet: adaa9776f5ae40d1
